#include "core/eval/callers.h"

#include <algorithm>
#include <filesystem>

#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/survey.h"
#include "core/eval/project_files.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace {

// Nothing unless it is imported.
std::optional<std::string> file_of(const eval::Function& function) {
    const std::optional<FileSpan> place = imported_place({.imported = {.file = function.module->file}});
    return place ? std::optional(place->path) : std::nullopt;
}

// A file that cannot be read says nothing.
void with_file(const std::string& source, const std::string& folder, const FrontEndOptions& options,
               const std::function<void(eval::Interpreter&, eval::Module&)>& work) {
    eval::on_own_stack([&] {
        eval::Interpreter in(options);
        try {
            eval::Module& file = *in.create(eval::Module{
                .tree = syntax::shared_tree(decode_source(source).text), .folder = folder, .is_main = true});
            eval::Frame top{.environment = &file.globals, .module = &file};
            const eval::Temporarily<eval::Frame*> entered(in.frame, &top);
            work(in, file);
        } catch (const UserError&) {
            return;
        }
    });
}

std::optional<Settings> values_in_file(const std::string& path, const FrontEndOptions& options,
                                       ModuleFiles& seen) {
    int64_t spare_bytes = int64_t{256} << 10;
    const FrontEndOptions own{.folder = import_root_of(options.folder),
                              .arch = options.arch,
                              .progress = options.progress,
                              .unsaved_modules = options.unsaved_modules};
    const auto is_wanted = [&](const eval::Function& function) {
        std::error_code error;
        const std::optional<std::string> file = file_of(function);
        return function.node->text == options.kernel && file &&
               std::filesystem::equivalent(*file, options.file, error);
    };
    ModuleFiles read;
    std::optional<Settings> values;
    const std::string source = read_module(path, options.unsaved_modules, read).value_or("");
    with_file(source, std::filesystem::path(path).parent_path(), own,
              [&](eval::Interpreter& in, eval::Module& file) {
                  // A model's file imports much of its library, and a kernel should show within a second.
                  in.may_import = [&](const std::string& bytes) {
                      spare_bytes -= std::ssize(bytes);
                      return spare_bytes >= 0 || bytes.find(options.kernel) != std::string::npos;
                  };
                  eval::survey_caller(in, file, is_wanted);
                  values = eval::settings_of_call(in, is_wanted);
                  read.merge(in.module_files);
              });
    if (values || !options.caller.empty()) {
        seen.merge(read);
    }
    return values;
}

// The few nearest files that spell a call of the kernel: in its folder, then in its project, or else its
// package.
std::vector<std::string> possible_callers(const FrontEndOptions& options) {
    constexpr size_t most_callers = 6;
    std::vector<std::string> callers;
    const auto consider = [&](const std::string& path) {
        ModuleFiles unwatched;
        const auto is_same = [&](const std::string& other) {
            std::error_code error;
            return std::filesystem::equivalent(path, other, error);
        };
        const std::string text = read_module(path, options.unsaved_modules, unwatched).value_or("");
        if ((text.find(options.kernel + "(") != std::string::npos ||
             text.find(options.kernel + " as ") != std::string::npos) &&
            !is_same(options.file) && std::ranges::none_of(callers, is_same)) {
            callers.push_back(path);
        }
        return callers.size() < most_callers;
    };
    for_each_python_file(options.folder, false, options.progress, consider);
    std::string root = project_root_of(options.folder);
    if (const std::filesystem::path above = import_root_of(options.folder); root.empty()) {
        const std::filesystem::path inner = std::filesystem::path(options.folder).lexically_relative(above);
        root = inner.empty() || inner == "." ? "" : above / *inner.begin();
    }
    if (!root.empty() && callers.size() < most_callers) {
        for_each_python_file(root, true, options.progress, consider);
    }
    return callers;
}

}  // namespace

ProjectCall call_in_project(const FrontEndOptions& options, ModuleFiles& seen) {
    if (!options.caller.empty()) {
        const std::optional<Settings> values = values_in_file(options.caller, options, seen);
        return values ? ProjectCall{options.caller, *values} : ProjectCall{};
    }
    for (const std::string& path :
         options.file.empty() ? std::vector<std::string>{} : possible_callers(options)) {
        Settings values = values_in_file(path, options, seen).value_or(Settings{});
        std::erase_if(values, [](const auto& entry) { return entry.second.empty(); });
        if (!values.empty()) {
            return {path, values};
        }
    }
    return {};
}

std::vector<LaunchedKernel> launched_kernels(const std::string& source, const FrontEndOptions& options) {
    std::vector<LaunchedKernel> launched;
    const auto add = [&](const eval::Function* kernel) {
        const auto path = kernel != nullptr && kernel->is_kernel ? file_of(*kernel) : std::nullopt;
        if (path && std::ranges::none_of(launched, [&](const LaunchedKernel& known) {
                return known.path == *path && known.name == kernel->node->text;
            })) {
            launched.push_back({*path, kernel->node->text, kernel->node->span.line});
        }
    };
    with_file(source, options.folder, options, [&](eval::Interpreter& in, eval::Module& file) {
        if (!file.tree->errors.empty() ||
            std::ranges::any_of(file.tree->statements, [](const syntax::Node* statement) {
                return statement->kind == syntax::NodeKind::function && eval::builds_a_kernel(*statement);
            })) {
            return;
        }
        eval::survey_caller(in, file, [](const eval::Function&) { return false; });
        if (!in.kernels.empty()) {
            return;
        }
        for (const eval::KernelCall& call : in.kernel_calls) {
            add(call.function);
        }
        for (const syntax::Node& node : file.tree->nodes) {
            if (const auto bound = file.globals.names.find(node.text);
                node.kind == syntax::NodeKind::name && bound != file.globals.names.end()) {
                add(bound->second.value.as<eval::Function>());
            }
        }
    });
    return launched;
}

}  // namespace warpglass
