#include "core/xray/examine.h"

#include <algorithm>
#include <filesystem>

#include "core/ir/walk.h"
#include "core/ptx/launch_draft.h"
#include "core/run/line_instructions.h"
#include "core/syntax/source.h"
#include "core/xray/block_trace.h"

namespace warpglass::xray {
namespace {

// "A, B -> tile"
std::string operands_on(int line, const TracedBlock& block) {
    std::array<std::vector<std::string>, 2> sides;
    for (const TracedBuffer& buffer : block.buffers) {
        for (const AccessTrace& access : buffer.accesses) {
            if (access.span.line == line) {
                add_once(sides.at(access.kind == AccessKind::read ? 0 : 1), buffer.buffer->name);
            }
        }
    }
    for (const TracedOperand& operand : block.operands) {
        if (operand.span.line == line && !operand.values.empty() && operand.values.front().source.tensor) {
            add_once(sides[0], operand.values.front().source.tensor->name);
        }
    }
    return join(sides[0]) + (sides[1].empty() ? "" : sides[0].empty() ? "-> " : " -> ") + join(sides[1]);
}

std::vector<PathStep> path_of(const ptx::Translation& translation, const TracedBlock& block) {
    std::map<int, PathStep> steps;
    std::map<int, std::vector<std::string>> operations;
    for (size_t at = 0; at < translation.statements.size(); ++at) {
        const ptx::Statement* const statement = translation.statements[at];
        if (const std::string_view name = statement != nullptr ? family_of_opcode(statement->opcode) : "";
            !name.empty()) {
            const Span span = translation.program.operations[at].span;
            add_once(steps.try_emplace(span.line, PathStep{span}).first->second.instructions,
                     statement->opcode);
            add_once(operations[span.line], std::string(name));
        }
    }
    std::vector<PathStep> path;
    for (auto& [line, step] : steps) {
        step.operation = join(operations[line]);
        step.operands = operands_on(line, block);
        // The shape and the dtypes of a tcgen05.mma are in a register.
        for (const TracedOperand& operand : block.operands) {
            if (operand.span.line == line && operand.row->family == Family::tcgen05_mma) {
                add_once(step.details, say("Its descriptor asks for {0} × {1} × {2} of {3} and {4}.",
                                           operand.row->m, operand.row->n, operand.row->k,
                                           name_of(operand.row->a.dtype), name_of(operand.row->b.dtype)));
            }
        }
        path.push_back(std::move(step));
    }
    return path;
}

tile::Program signature_of(const ForeignCode& code) {
    const machine::Program& program = code.translation->program;
    tile::Program signature{.name = program.kernel->name};
    for (size_t index = 0; index < code.kernel.launch.tensors.size(); ++index) {
        signature.tensors.push_back(program.arrays[program.flat->tensors[index]].buffer);
    }
    tile::Kernel& kernel = signature.kernels.emplace_back();
    kernel.span = program.kernel->span;
    kernel.threads = program.kernel->threads;
    kernel.thread_index = make_index("thread", kernel.threads);
    for (size_t axis = 0; axis < program.grid.size(); ++axis) {
        kernel.grid.at(axis) = integer(program.grid.at(axis));
        kernel.block_indices.at(axis) = make_index(std::string{'b', "xyz"[axis]}, program.grid.at(axis));
    }
    return signature;
}

class Examiner {
public:
    Examiner(const CompileOptions& options, Report& report, Foreign& foreign)
        : options_(options), report_(report), foreign_(foreign) {}

    void examine(const std::string& source) {
        ForeignKernel& kernel = code_->kernel;
        kernel = {.path = options_.file, .text = source, .arch = options_.arch};
        foreign_.source_path = options_.file;
        foreign_.launch_path = options_.launch.empty() ? launch_beside(options_.file) : options_.launch;
        report_.text = source.size() <= max_source_bytes ? decode_source(source).text : source;
        const std::optional<std::string> launch =
            read_module(foreign_.launch_path, options_.unsaved_modules, report_.modules);
        foreign_.ptx = ptx_of(kernel, {.progress = options_.progress});
        code_->module = parse_ptx_of(kernel, foreign_.ptx);
        report_.arch = find_arch(code_->module.target).value_or(options_.arch);
        if (!launch) {
            report_.diagnostics.push_back(missing_launch(foreign_.launch_path));
            foreign_.draft_launch = draft_for_first_kernel();
        }
        try {
            kernel.launch =
                read_launch(launch.value_or(foreign_.draft_launch), foreign_.launch_path, options_.kernel);
            translate();
        } catch (const UserError&) {
            if (launch) {
                throw;
            }
            return;
        }
        if (launch) {
            trace();
        }
        report_.path = path_of(*code_->translation, foreign_.first_block);
    }

private:
    std::string draft_for_first_kernel() const {
        const auto found = std::ranges::find_if(code_->module.functions, [&](const ptx::Function& function) {
            return function.is_kernel &&
                   (options_.kernel.empty() || ptx::source_name(function.name) == options_.kernel);
        });
        return found != code_->module.functions.end() ? ptx::draft_launch(code_->module, *found) : "";
    }

    // Without its source, the PTX stands for it.
    void read_source(const ptx::Function& function) {
        const std::string path = file_of_spans(code_->kernel, code_->module, function);
        if (path == options_.file) {
            return;
        }
        try {
            if (const auto bytes = read_module(path, {}, report_.modules)) {
                report_.text = decode_source(*bytes).text;
                foreign_.source_path = path;
                return;
            }
        } catch (const UserError&) {  // NOLINT(bugprone-empty-catch): the note below tells of it
        }
        code_->kernel.has_source = false;
        code_->module.files.clear();
        report_.text = foreign_.ptx;
        report_.diagnostics.push_back(
            {Severity::note,
             Code::usage,
             {},
             say("The source, `{0}`, cannot be read, so all lines are those of the PTX.", path)});
    }

    void translate() {
        const ptx::Function& function = ptx::find_kernel(code_->module, code_->kernel.launch);
        report_.kernel = ptx::source_name(function.name);
        read_source(function);
        code_->translation = ptx::translate(code_->module, function, code_->kernel.launch);
        const ptx::Translation& made = *code_->translation;
        report_.kernels = {{report_.kernel, made.kernel.span}};
        foreign_.source_lines.resize(std::ranges::count(foreign_.ptx, '\n') + 1);
        for (size_t at = 0; at < made.statements.size(); ++at) {
            if (made.statements[at] != nullptr) {
                foreign_.source_lines.at(made.statements[at]->span.line - 1) =
                    made.program.operations[at].span.line;
            }
        }
    }

    void trace() {
        std::vector<Diagnostic> faults;
        foreign_.first_block = trace_block(*code_, {}, options_.progress, &faults);
        foreign_.trace_block = [code = code_](const std::array<int64_t, 3>& block) {
            return trace_block(*code, block, {});
        };
        foreign_.code = code_;
        report_.program = signature_of(*code_);
        // As errors they would keep the kernel from the debugger, and other inputs may not meet them.
        for (Diagnostic& found : faults) {
            found.severity = options_.strict ? Severity::error : Severity::warning;
            report_.diagnostics.push_back(std::move(found));
        }
        if (foreign_.first_block.is_cut) {
            report_.diagnostics.push_back({Severity::note, Code::partial, code_->translation->kernel.span,
                                           say("The first block is long, so the layouts show only its start. "
                                               "Use smaller sizes to see all.")});
        }
    }

    const CompileOptions& options_;
    Report& report_;
    Foreign& foreign_;
    std::shared_ptr<ForeignCode> code_ = std::make_shared<ForeignCode>();
};

}  // namespace

std::string launch_beside(const std::string& file) {
    return std::filesystem::path(file).replace_extension(".json");
}

void drop_foreseen(std::vector<Diagnostic>& diagnostics, const RunReport& run) {
    std::erase_if(diagnostics, [&](const Diagnostic& early) {
        return early.severity == Severity::warning &&
               std::ranges::any_of(run.diagnostics, [&](const Diagnostic& found) {
                   return found.code == early.code && found.span == early.span;
               });
    });
}

Diagnostic missing_launch(const std::string& path) {
    return {.code = Code::usage,
            .message = say("The kernel has no launch, which gives its grid, tensors and arguments. Write "
                           "`{0}`, or have `capture` record it.",
                           path)};
}

Report compile_or_examine(const std::string& source, const CompileOptions& options) {
    if (!is_foreign_file(options.file)) {
        return compile(source, options);
    }
    const auto foreign = std::make_shared<Foreign>();
    Report report{.arch = options.arch, .foreign = foreign};
    try {
        Examiner(options, report, *foreign).examine(source);
    } catch (const UserError& error) {
        report.diagnostics.push_back(error.diagnostic());
    } catch (const std::bad_alloc&) {
        report.diagnostics.push_back(
            {.code = Code::limit, .message = say("The run is out of memory. Use smaller sizes.")});
    } catch (const InternalError& error) {
        report.diagnostics.push_back(
            {.message = say("This is a fault of ours; please report it with the file and the command: {0}.",
                            std::string_view(error.what()))});
    }
    return report;
}

}  // namespace warpglass::xray
