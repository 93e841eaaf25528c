#include "core/eval/front_end.h"

#include <algorithm>
#include <new>

#include "core/eval/configurations.h"
#include "core/eval/kernels/guesses.h"
#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/parameters.h"
#include "core/eval/kernels/trace.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace {

using eval::Function;
using eval::Interpreter;

constexpr Span start_of_file{1, 1, 1, 2};

Function* wanted_kernel(const Interpreter& in) {
    for (Function* kernel : in.kernels) {
        if (kernel->node->text == in.options.kernel) {
            return kernel;
        }
    }
    if (!in.options.kernel.empty()) {
        return nullptr;
    }
    for (const eval::KernelCall& call : in.kernel_calls) {
        if (std::find(in.kernels.begin(), in.kernels.end(), call.function) != in.kernels.end()) {
            return call.function;
        }
    }
    return in.kernels.size() == 1 ? in.kernels[0] : nullptr;
}

[[noreturn]] void refuse_choice(const Interpreter& in, const eval::Module& file) {
    // A kernel whose definition failed is not listed, and its error says why.
    for (const syntax::Node* statement : file.tree->statements) {
        const auto bound = statement->kind == syntax::NodeKind::function
                               ? file.globals.names.find(statement->text)
                               : file.globals.names.end();
        const auto* opaque =
            bound != file.globals.names.end() ? bound->second.value.as<eval::Opaque>() : nullptr;
        if (opaque != nullptr && opaque->cause &&
            (in.options.kernel.empty() ? in.kernels.empty() && eval::builds_a_kernel(*statement)
                                       : in.options.kernel == statement->text)) {
            throw UserError(*opaque->cause);
        }
    }
    std::vector<std::string> names;
    for (const Function* kernel : in.kernels) {
        names.push_back(kernel->node->text);
    }
    if (names.empty()) {
        refuse(Code::unsupported, start_of_file,
               say("This file has no kernel. Write a top-level function that holds `with T.Kernel(...)`."));
    }
    refuse(Code::usage, {},
           in.options.kernel.empty()
               ? say("The file has several kernels and calls none. Choose one with `--kernel`: {0}.",
                     join(names))
               : say("The file has no kernel `{0}`. It has {1}.", in.options.kernel, join(names)));
}

void refuse_missing(const Function& kernel, const std::vector<std::string>& names) {
    if (!names.empty()) {
        refuse(Code::missing_parameter, eval::header_of(*kernel.node),
               say("`{0}` needs a value for {1}. Set each with `--set`, or add the comment `# warpglass: "
                   "{2}=...` to the file.",
                   kernel.node->text, join(names), join(names, "=... ")));
    }
}

tile::Program build_program(Interpreter& in, Function& kernel, const std::string& text) {
    // A launcher's call stands for the file's own.
    const eval::KernelCall* call = in.options.caller.empty() ? eval::first_call_of(in, kernel) : nullptr;
    if (call != nullptr) {
        for (const auto& [name, binding] : call->globals) {
            kernel.module->globals.names[name] = binding;
        }
    }
    std::optional<tile::Program> program;
    try {
        program = eval::trace_program(in, kernel, call);
    } catch (const UserError& error) {
        if (error.diagnostic().code != Code::usage) {
            in.parameters->refuse_unknown_settings(kernel.node->text, text, false);
        }
        if (error.diagnostic().code != Code::usage &&
            (error.diagnostic().code != Code::missing_parameter || in.parameters->missing().size() > 1)) {
            refuse_missing(kernel, in.parameters->missing());
        }
        throw;
    }
    in.parameters->take_recipes(*program);
    in.parameters->refuse_unknown_settings(kernel.node->text, text, true);
    refuse_missing(kernel, in.parameters->missing());
    in.parameters->warn_of_unused_comments(*program);
    return std::move(*program);
}

void read_file(Interpreter& in, const std::string& source, FrontEndResult& result) {
    result.text = decode_source(source).text;
    eval::Module& file = *in.create(
        eval::Module{.tree = syntax::shared_tree(result.text), .folder = in.options.folder, .is_main = true});
    eval::Frame top{.environment = &file.globals, .module = &file};
    const eval::Temporarily<eval::Frame*> entered(in.frame, &top);
    in.parameters->file = &file;
    in.parameters->read_comments(*file.tree);
    eval::survey_file(in, file);
    result.kernels = eval::list_kernels(in);
    Function* kernel = wanted_kernel(in);
    result.kernel = kernel != nullptr ? kernel->node->text : in.options.kernel;
    if (!file.tree->errors.empty()) {
        throw UserError(file.tree->errors.front());
    }
    if (kernel == nullptr) {
        refuse_choice(in, file);
    }
    result.program = build_program(in, *kernel, result.text);
}

void add_guesses(const Interpreter& in, const std::string& kernel) {
    const auto chosen =
        std::ranges::find_if(in.kernels, [&](const Function* each) { return each->node->text == kernel; });
    for (Parameter& parameter : in.parameters->chosen) {
        if (parameter.source == ParameterSource::missing && parameter.guess.values.empty() &&
            chosen != in.kernels.end()) {
            parameter.guess = eval::guess_for(parameter.name, *(*chosen)->node, *(*chosen)->module->tree);
        }
    }
}

}  // namespace

std::vector<Settings> list_configurations(const std::string& source, const FrontEndOptions& options) {
    std::vector<Settings> listed;
    eval::on_own_stack([&] {
        Interpreter in(options);
        try {
            FrontEndResult unused;
            read_file(in, source, unused);
        } catch (const UserError&) {  // NOLINT(bugprone-empty-catch): they are known before the body runs
        }
        for (const eval::NamedValues& configuration : in.parameters->configurations) {
            Settings& settings = listed.emplace_back();
            for (const auto& [name, value] : configuration) {
                if (eval::is_literal(value)) {
                    settings.emplace(name, eval::repr(value));
                }
            }
        }
    });
    return listed;
}

FrontEndResult run_front_end(const std::string& source, const FrontEndOptions& options) {
    FrontEndResult result;
    try {
        eval::on_own_stack([&] {
            Interpreter in(options);
            try {
                read_file(in, source, result);
            } catch (const UserError& error) {
                in.diagnostics.insert(in.diagnostics.begin(), error.diagnostic());
            }
            add_guesses(in, result.kernel);
            result.lacks_tensor_memory = in.lacks_tensor_memory;
            result.modules = std::move(in.module_files);
            result.parameters = std::move(in.parameters->chosen);
            result.scalar_values = std::move(in.parameters->scalar_values);
            result.diagnostics = std::move(in.diagnostics);
        });
    } catch (const std::bad_alloc&) {
        result.program.reset();
        result.diagnostics = {
            {Severity::error, Code::limit, start_of_file,
             say("There is not enough memory to read this file. Move the kernel to a file of its own.")}};
    }
    return result;
}

}  // namespace warpglass
