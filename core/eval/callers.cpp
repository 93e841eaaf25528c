#include "core/eval/callers.h"

#include <algorithm>
#include <filesystem>

#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/project.h"
#include "core/eval/kernels/survey.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace {

// A file that cannot be read says nothing.
void with_file(const std::string& source, const std::string& folder, const FrontEndOptions& options,
               const std::function<void(eval::Interpreter&, eval::Module&)>& work) {
    eval::on_own_stack([&] {
        eval::Interpreter in(options);
        try {
            eval::Module& file = *in.create(eval::Module{
                .tree = syntax::parse_file(decode_source(source).text), .folder = folder, .is_main = true});
            eval::Frame top{.environment = &file.globals, .module = &file};
            const eval::Temporarily<eval::Frame*> entered(in.frame, &top);
            work(in, file);
        } catch (const UserError&) {
            return;
        }
    });
}

Settings values_in_file(const std::string& path, const FrontEndOptions& options, ModuleFiles& seen) {
    const FrontEndOptions own{.folder = eval::import_root_of(options.folder),
                              .arch = options.arch,
                              .progress = options.progress,
                              .unsaved_modules = options.unsaved_modules};
    const auto is_wanted = [&](const eval::Function& function) {
        std::error_code error;
        return function.node->text == options.kernel &&
               std::filesystem::equivalent(function.module->folder, options.folder, error);
    };
    ModuleFiles read;
    Settings values;
    const std::string source = read_module(path, options.unsaved_modules, read).value_or("");
    with_file(source, std::filesystem::path(path).parent_path(), own,
              [&](eval::Interpreter& in, eval::Module& file) {
                  eval::survey_caller(in, file, is_wanted);
                  values = eval::settings_of_call(in, is_wanted);
                  read.merge(in.module_files);
              });
    if (!values.empty() || !options.caller.empty()) {
        seen.merge(read);
    }
    return values;
}

}  // namespace

Settings values_from_project(const FrontEndOptions& options, ModuleFiles& seen) {
    if (!options.caller.empty()) {
        return values_in_file(options.caller, options, seen);
    }
    for (const std::string& path :
         options.folder.empty() ? std::vector<std::string>{} : eval::possible_callers(options)) {
        if (Settings values = values_in_file(path, options, seen); !values.empty()) {
            return values;
        }
    }
    return {};
}

std::vector<LaunchedKernel> launched_kernels(const std::string& source, const FrontEndOptions& options) {
    std::vector<LaunchedKernel> launched;
    const auto add = [&](const eval::Function* kernel) {
        const auto place = kernel != nullptr && kernel->is_kernel
                               ? imported_place({.imported = {.file = kernel->module->file}})
                               : std::nullopt;
        if (place && std::ranges::none_of(launched, [&](const LaunchedKernel& known) {
                return known.path == place->path && known.name == kernel->node->text;
            })) {
            launched.push_back({place->path, kernel->node->text, kernel->node->span.line});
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
