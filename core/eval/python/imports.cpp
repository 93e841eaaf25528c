// Modules: those that we provide, files beside the kernel's, and all the others, which stay opaque.
#include <algorithm>
#include <iterator>
#include <set>

#include "core/eval/embedded.h"
#include "core/eval/kernels/parameters.h"
#include "core/eval/kernels/pass_keys.h"
#include "core/eval/language/language.h"
#include "core/eval/project_files.h"
#include "core/eval/python/assumptions.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass::eval {
namespace {

// A survey that has spent its steps may still define functions and constants.
constexpr int64_t least_survey_steps = 2000;

// A large package imports most of itself, and a kernel needs only the modules near it.
constexpr int deepest_package_import = 2;
constexpr size_t most_package_modules = 128;

bool is_within(std::string_view path, std::string_view package) {
    return path.starts_with(package) && (path.size() == package.size() || path[package.size()] == '.');
}

std::shared_ptr<const syntax::Tree> parse_module(Interpreter& in, const std::string& bytes,
                                                 const std::string& name) {
    Diagnostic error;
    try {
        std::shared_ptr<const syntax::Tree> tree = syntax::shared_tree(decode_source(bytes).text);
        if (tree->errors.empty()) {
            return tree;
        }
        error = tree->errors.front();
    } catch (const UserError& refusal) {
        error = refusal.diagnostic();
    }
    in.fail(Code::syntax,
            say("The module `{0}` has an error on its line {1}: {2}", name, error.span.line, error.message));
}

Value load_module(Interpreter& in, const std::string& file, const std::string& bytes,
                  const std::string& name) {
    if (in.frame->depth >= max_call_depth) {
        in.fail(Code::limit,
                say("Calls are nested more than {0} deep. Look for a recursion that does not end.",
                    max_call_depth));
    }
    Module* module = in.create(
        Module{.tree = parse_module(in, bytes, name),
               .folder = file.find('/') == std::string::npos ? "." : file.substr(0, file.rfind('/')),
               .file = number_of_file(file)});
    in.reserve(module->tree->nodes.size() * sizeof(Node));
    in.modules[file] = refer(module);
    run_module(in, *module, name);
    return refer(module);
}

// In the importing module's folder, in the kernel's, in a package that holds the module, or in the project.
std::vector<std::string> places_of(const Interpreter& in, const std::string& path) {
    if (in.options.folder.empty() || is_within(path, "tilelang") || is_within(path, "torch") ||
        is_within(path, "math")) {
        return {};
    }
    const Module& own = *in.frame->module;
    const bool is_near =
        in.frame->depth <= deepest_package_import && in.modules.size() < most_package_modules;
    return places_of_module(path, own.folder, in.options.folder,
                            own.is_main ? Reach::project
                            : is_near   ? Reach::package
                                        : Reach::folder);
}

std::optional<Value> find_sibling(Interpreter& in, const std::string& path) {
    for (const std::string& file : places_of(in, path)) {
        if (const auto loaded = in.modules.find(file); loaded != in.modules.end()) {
            return loaded->second;
        }
        if (const auto bytes = read_module(file, in.options.unsaved_modules, in.module_files)) {
            if (!in.may_import(*bytes)) {
                return std::nullopt;
            }
            return in.tolerate([&] { return load_module(in, file, *bytes, path); });
        }
    }
    return std::nullopt;
}

std::string submodule_of(const std::string& path, const std::string& name) {
    return path + (path.ends_with('.') ? "" : ".") + name;
}

// An import in a function that is never evaluated, such as a test, still names a file of the user's.
void note_imported_files(Interpreter& in, const syntax::Tree& tree) {
    std::set<std::string> paths;
    for (const Node& node : tree.nodes) {
        if (node.kind == NodeKind::import || node.kind == NodeKind::import_from) {
            for (const Node* alias : node.children) {
                paths.insert(node.kind == NodeKind::import ? alias->text : node.text);
                if (node.kind == NodeKind::import_from) {
                    paths.insert(submodule_of(node.text, alias->text));
                }
            }
        }
    }
    // Python runs the packages above a module too.
    for (const std::string& path : std::set(paths)) {
        for (size_t dot = path.find('.', path.find_first_not_of('.')); dot != std::string::npos;
             dot = path.find('.', dot + 1)) {
            paths.insert(path.substr(0, dot));
        }
    }
    for (const std::string& path : paths) {
        for (const std::string& file : places_of(in, path)) {
            if (!in.module_files.contains(file)) {
                read_module(file, in.options.unsaved_modules, in.module_files);
            }
        }
    }
}

void import_names(Interpreter& in, const Node& statement) {
    const std::string& path = statement.text;
    const Value module = import_module(in, path);
    for (const Node* alias : statement.children) {
        const Temporarily<Assumptions> separately(in.relied_on, in.relied_on);
        if (alias->text != "*") {
            std::optional<Value> member = find_sibling(in, submodule_of(path, alias->text));
            if (!member ||
                (module.kind == Kind::module && module.as<Module>()->globals.names.contains(alias->text))) {
                member = in.tolerate([&] {
                    return module.kind == Kind::module || module.kind == Kind::opaque
                               ? attribute_of(in, module, alias->text)
                               : resolve_import(in, path + "." + alias->text);
                });
            }
            bind_name(in, alias->children[0] != nullptr ? (*alias)[0].text : alias->text, *member);
        } else if (const auto* sibling = module.as<Module>()) {
            for (const auto& [name, binding] : Names(sibling->globals.names)) {
                if (!name.starts_with('_')) {
                    const Temporarily<Assumptions> own(in.relied_on, in.relied_on);
                    rely_on(in, binding.assumptions);
                    bind_name(in, name, binding.value);
                }
            }
        } else {
            in.frame->module->star_imports.push_back(path);
        }
    }
}

// It has no file, so all that it does is put at the user's call.
std::optional<Value> find_in_emitter(Interpreter& in, const std::string& name) {
    const std::string_view text = embedded::mma_emitter_py;
    if (text.find("\ndef " + name + "(") == std::string_view::npos &&
        text.find("\nclass " + name + ":") == std::string_view::npos) {
        return std::nullopt;
    }
    const auto [loaded, is_new] = in.modules.try_emplace("tilelang.cuda.intrinsics");
    if (is_new) {
        loaded->second = in.make(Module{.tree = syntax::shared_tree(text)});
        run_module(in, *loaded->second.as<Module>(), loaded->first);
    }
    return attribute_of(in, loaded->second, name);
}

// TileLang and TVM offer most names under several paths, so the last part decides.
std::optional<Value> find_tilelang_member(Interpreter& in, const std::string& path, const std::string& last) {
    if (path.ends_with(".PassConfigKey." + last)) {
        // One that TileLang lacks is reported where the options are read.
        return in.make(Text{std::string(pass_key_named(last).value_or(last)), last});
    }
    const bool is_tir = path.find(".tir.") != std::string::npos || path.find(".tirx.") != std::string::npos;
    for (const Builtins rows : {tilelang_library(), named_layouts()}) {
        if (const Builtin* row = find_row(rows, (is_tir ? "tir." : "tilelang.") + last)) {
            return value_of_row(in, *row);
        }
    }
    // The emitters for other instructions have the same name, in modules of their own.
    const bool is_of_another_emitter = path.find("_generator.") != std::string::npos &&
                                       path.find(".mma_macro_generator.") == std::string::npos;
    if (const auto member = is_of_another_emitter ? std::nullopt : find_in_emitter(in, last)) {
        return member;
    }
    const bool in_language = is_tir || is_within(path, language_path) || last == "GemmWarpPolicy" ||
                             last == "Layout" || last == "Fragment";
    return in_language ? find_language_member(in, last) : std::nullopt;
}

}  // namespace

Value import_module(Interpreter& in, const std::string& path) {
    const auto sibling = find_sibling(in, path);
    return sibling ? *sibling : resolve_import(in, path);
}

Value resolve_import(Interpreter& in, const std::string& path) {
    const std::string last = path.substr(path.rfind('.') + 1);
    if (is_within(path, "tilelang") || is_within(path, "tvm")) {
        if (last == "language") {
            return in.make(Opaque{.name = std::string(language_path), .is_import = true});
        }
        if (const auto member = find_tilelang_member(in, path, last)) {
            return *member;
        }
    }
    for (const Builtins rows : {standard_library(), context_library(), class_library(), host_library()}) {
        if (const Builtin* row = find_row(rows, path)) {
            return value_of_row(in, *row);
        }
    }
    if (const auto dtype = find_dtype(last); dtype && (path == "torch." + last || path == "numpy." + last)) {
        return dtype_value(*dtype);
    }
    in.reserve(path.size());
    return in.make(Opaque{.name = path, .is_import = true});
}

void execute_import(Interpreter& in, const Node& statement) {
    if (statement.kind == NodeKind::import_from) {
        import_names(in, statement);
        return;
    }
    for (const Node* alias : statement.children) {
        const std::string first = alias->text.substr(0, alias->text.find('.'));
        const bool renamed = alias->children[0] != nullptr;
        bind_name(in, renamed ? (*alias)[0].text : first, import_module(in, renamed ? alias->text : first));
    }
}

std::optional<Value> within_survey_budget(Interpreter& in, const std::function<void()>& work) {
    const int64_t budget = std::max(in.survey_steps_left / 2, least_survey_steps);
    const Temporarily<int64_t> steps(in.steps_left, budget);
    std::optional<Value> failure;
    try {
        work();
    } catch (const UserError& error) {
        failure = in.unknown(error);
    }
    in.survey_steps_left -= budget - std::max<int64_t>(in.steps_left, 0);
    if (in.survey_steps_left < -max_steps) {
        in.fail(Code::limit,
                say("Evaluation takes more than {0} steps. Look for a loop that does not end.", max_steps));
    }
    return failure;
}

void run_module(Interpreter& in, Module& module, const std::string& name) {
    Frame frame{.environment = &module.globals,
                .module = &module,
                .depth = in.frame != nullptr ? in.frame->depth + 1 : 0};
    const Temporarily<Frame*> entered(in.frame, &frame);
    const Temporarily<bool> surveying(in.surveying, true);
    if (&module == in.parameters->file) {
        note_imported_files(in, *module.tree);
    }
    bind_name(in, "__name__", in.text(name));
    for (const Node* statement : module.tree->statements) {
        const Temporarily<Assumptions> afresh(in.relied_on, 0);
        if (const auto failure = within_survey_budget(in, [&] { execute(in, *statement); })) {
            forget_targets(in, *statement, *failure);
        }
        pass_assumptions_to_containers(in, *statement);
    }
}

}  // namespace warpglass::eval
