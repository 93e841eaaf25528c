// `run` and `bench`.
#include <nlohmann/json.hpp>

#include <filesystem>
#include "app/cli/commands.h"
#include "app/cli/files.h"
#include "app/cli/report_text.h"
#include "app/cli/result_files.h"
#include "app/cli/running.h"
#include "core/debug/repair.h"
#include "core/device/worker.h"
#include "core/driver/open_values.h"
#include "core/formula/expectation.h"
#include "core/formula/sizes.h"
#include "core/run/remote_run.h"
#include "core/run/tensor_files.h"
#include "core/run/tensor_roles.h"

namespace warpglass::cli {
namespace {

// All the parameters, with the sizes that are the smallest to fail as this report did.
std::optional<Settings> smallest_failure(const Report& report, const Options& options,
                                         const CompileOptions& compiling, const RunOptions& running) {
    const auto failure = std::ranges::find(report.diagnostics, Severity::error, &Diagnostic::severity);
    if (!options.shrinks || status_of(report.diagnostics) != Status::kernel) {
        return std::nullopt;
    }
    Options quiet = options;
    quiet.output_folder.clear();
    Settings smallest = formula::shrink(report, in_folder_of(options.files[0], compiling), *failure,
                                        [&](const Settings& sizes) {
                                            quiet.compile = compiling;
                                            for (const auto& [name, value] : sizes) {
                                                quiet.compile.settings[name] = value;
                                            }
                                            Report smaller = compile_file(options.files[0], quiet.compile);
                                            if (smaller.ok()) {
                                                run_with_files(smaller, running, quiet);
                                            }
                                            return smaller.diagnostics;
                                        });
    for (const Parameter& parameter : report.parameters) {
        if (options.json && !parameter.value.empty()) {
            smallest.emplace(parameter.name, parameter.value);
        }
    }
    return smallest;
}

}  // namespace

formula::Expectation read_expectation(const Options& options, const DTypeOfTensor& dtype_of) {
    formula::Expectation expectation{.tolerance = options.tolerance};
    for (const auto& [name, source] : options.expected_files) {
        expectation.values[name] = read_tensor(source, dtype_of(name));
    }
    if (!options.formula.empty()) {
        const size_t colon = options.formula.rfind(':');
        if (colon == std::string::npos || colon == 0 || colon + 1 == options.formula.size()) {
            refuse(
                Code::usage, {},
                say("`--against` takes a file and a function, as in `{0}:ref_program`.", options.files[0]));
        }
        const std::string file = options.formula.substr(0, colon);
        expectation.formula = {std::filesystem::absolute(file), read_source(file),
                               options.formula.substr(colon + 1), options.python};
    }
    if (options.tolerance && expectation.empty()) {
        refuse(
            Code::usage, {},
            say("`{0}` has no effect without `{1}`. Add that, or leave it out.", "--tolerance", "--against"));
    }
    return expectation;
}

void refuse_fixed_shapes(const Options& options, const char* option) {
    if (!options.input_files.empty() || !options.expected_files.empty() || options.files[0] == "-") {
        refuse(
            Code::usage, {},
            say("`{0}` changes the sizes, so it needs a named file, and no `--in` or `--expect`.", option));
    }
}

std::map<std::string, Tensor> read_inputs_for(const Report& report, const Options& options) {
    std::map<std::string, Tensor> inputs;
    for (const auto& [name, source] : options.input_files) {
        inputs[name] = read_tensor(source, dtype_of_tensor(report, name));
    }
    return inputs;
}

RunOptions run_options_from(const Options& options) {
    RunOptions run = options.run;
    run.progress = progress_line();
    run.timed = options.command == Command::bench;
    if (run.timed || run.repeats > 1) {
        if (run.on.value_or(Place::gpu) != Place::gpu) {
            refuse(Code::usage, {},
                   say("`{0}` is for a GPU only. Leave out `--on`.", run.timed ? "bench" : "--repeat"));
        }
        run.on = Place::gpu;
    }
    run.needs_results = !options.output_folder.empty();
    return run;
}

CompileOptions compile_options_from(const Options& options, const RunOptions& run) {
    CompileOptions compile = options.compile;
    if (!options.arch && run.on.value_or(Place::gpu) == Place::gpu) {
        // A host that was asked for and cannot be reached is an error.
        const Machine machine =
            run.via.empty() ? find_machine({}, run.progress) : Worker(run.via, run.progress).machine();
        if (machine.gpu) {
            compile.arch = best_arch(*machine.gpu).value_or(compile.arch);
            compile.arch_follows_file = false;
        }
    }
    return compile;
}

std::map<std::string, Tensor> read_inputs(const Options& options) {
    // Standard input can be read only once.
    const bool needs_dtypes = !options.input_files.empty() && options.files[0] != "-";
    return read_inputs_for(needs_dtypes ? compile_file(options.files[0], options.compile) : Report(),
                           options);
}

std::optional<RunReport> run_with_files(Report& report, RunOptions run_options, const Options& options) {
    std::optional<RunReport> run;
    if (options.compile.assumes_values && !options.compile.strict && options.input_files.empty()) {
        assume_launch_values(report, Severity::warning);
    }
    try {
        run_options.inputs = read_inputs_for(report, options);
        if (!options.output_folder.empty()) {
            prepare_output_folder(options, report);
        }
        const formula::Expectation expectation =
            read_expectation(options, [&](const std::string& name) { return dtype_of_tensor(report, name); });
        formula::prepare(report, expectation, run_options);
        const RunOptions as_run = expectation.empty() ? RunOptions() : run_options;
        const bool elsewhere = !run_options.via.empty() && run_options.on.value_or(Place::gpu) != Place::gpu;
        run = elsewhere
                  ? simulate_remotely(report, in_folder_of(options.files[0], options.compile), run_options)
                  : run_kernel(report, std::move(run_options));
        formula::check(report, as_run, expectation, *run);
        for (Diagnostic found : run->diagnostics) {
            if (options.compile.strict && found.severity == Severity::warning) {
                found.severity = Severity::error;
            }
            report.diagnostics.push_back(std::move(found));
        }
        if (!options.output_folder.empty() && status_of(run->diagnostics) <= Status::kernel) {
            write_output_folder(options, report, *run);
        }
    } catch (const UserError& error) {
        report.diagnostics.push_back(error.diagnostic());
    }
    return run;
}

Status run_command(const Options& options) {
    const RunOptions run_options = run_options_from(options);
    if (options.shrinks) {
        refuse_fixed_shapes(options, "--shrink");
    }
    const CompileOptions compiling = compile_options_from(options, run_options);
    Report report = compile_file(options.files[0], compiling);
    const std::optional<RunReport> run =
        report.ok() ? run_with_files(report, run_options, options) : std::nullopt;
    if (status_of(report.diagnostics) == Status::kernel) {
        RunOptions again = run_options;
        again.inputs = read_inputs_for(report, options);
        debug::add_repair(report.diagnostics, report, in_folder_of(options.files[0], compiling), again);
    }
    std::optional<Settings> smallest;
    try {
        smallest = report.program ? smallest_failure(report, options, compiling, run_options) : std::nullopt;
    } catch (const UserError& error) {
        report.diagnostics.push_back(error.diagnostic());
        report.diagnostics.back().severity = Severity::note;
    }
    if (options.json) {
        Json reply = reply_for(report, options);
        if (smallest) {
            reply["smallest"] = settings_to_json(*smallest);
        }
        if (run) {
            reply["run"] = run_to_json(*run);
            if (run_options.repeats > 1) {
                reply["run"]["runs"] = run_options.repeats;
                reply["run"]["differing_runs"] = run->differing_runs;
            }
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        if (run && (run->ok() || run->blocks_run > 0)) {
            const Painter paint = output_painter();
            print_output((report.diagnostics.empty() ? "" : "\n") + heading_text(report, paint) + '\n' +
                         run_text(*run, report, run_options.repeats, paint));
        }
        if (smallest) {
            print_output("\nThe smallest sizes that fail so are " +
                         output_painter()(settings_text(*smallest), Ink::bold) + ".\n");
        }
    }
    return status_of(report.diagnostics);
}

}  // namespace warpglass::cli
