#include "app/cli/foreign_command.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/cli/diagnostic_text.h"
#include "app/cli/files.h"
#include "app/cli/report_text.h"
#include "app/cli/result_files.h"
#include "app/cli/running.h"
#include "core/formula/foreign_expectation.h"
#include "core/lower/rule_names.h"
#include "core/run/tensor_files.h"
#include "core/syntax/source.h"
#include "core/types/npy.h"
#include "core/xray/examine.h"

namespace warpglass::cli {
namespace {

std::vector<std::string> prepare_results(const Options& options, const ptx::Launch& launch) {
    std::vector<std::string> paths;
    if (options.output_folder.empty()) {
        return paths;
    }
    make_folder(options.output_folder);
    Options with_values = options;
    for (const ptx::TensorSpec& tensor : launch.tensors) {
        if (!tensor.values.empty()) {
            with_values.input_files.emplace(tensor.name, tensor.values);
        }
    }
    for (const ptx::TensorSpec& tensor : launch.tensors) {
        const std::string& path =
            paths.emplace_back(std::filesystem::path(options.output_folder) / (tensor.name + ".npy"));
        check_result_path(path, with_values, Report());
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
            check_rewritable(path);
        }
    }
    return paths;
}

Json foreign_reply(const Options& options, const ForeignRun& result) {
    Json reply = outcome_to_json(result.run.diagnostics);
    for (Json& found : reply["diagnostics"]) {
        if (result.file == options.files[0] || found["line"] == 0) {
            continue;
        }
        found["file"] = result.file;
        for (size_t other = 0; found.contains("related") && other < found["related"].size(); ++other) {
            found["related"][other]["file"] = result.file;
        }
    }
    if (!result.kernel.empty()) {
        reply["kernel"] = result.kernel;
        reply["arch"] = result.target;
    }
    if (result.run.ok() || !result.run.tensors.empty()) {
        reply["run"] = run_to_json(result.run);
        if (options.run.repeats > 1) {
            reply["run"]["runs"] = options.run.repeats;
            reply["run"]["differing_runs"] = result.run.differing_runs;
        }
    }
    return reply;
}

// The PTX names its source, which may be gone, or be no plain file.
std::string quotable_text(const std::string& path) {
    try {
        std::error_code ignored;
        return std::filesystem::is_regular_file(path, ignored) ? decode_source(read_source(path)).text : "";
    } catch (const UserError&) {
        return "";
    }
}

void print_foreign_run(const Options& options, const ForeignRun& result) {
    const RunReport& run = result.run;
    const std::string source = run.diagnostics.empty() ? "" : quotable_text(result.file);
    for (const Diagnostic& found : run.diagnostics) {
        print_error(diagnostic_text(found, found.span.line > 0 ? result.file : options.files[0], source,
                                    error_painter()));
    }
    if (run.ok() || run.blocks_run > 0) {
        const Painter paint = output_painter();
        print_output((run.diagnostics.empty() ? "" : "\n") + paint(result.kernel, Ink::bold) + " for " +
                     paint(result.target, Ink::bold) + "\n\n" +
                     run_text(run, Report(), options.run.repeats, paint));
    }
}

}  // namespace

bool names_foreign_kernel(const Options& options) {
    return !options.compile.launch.empty() ||
           (options.files.size() == 1 && is_foreign_file(options.files[0]));
}

void check_foreign_options(const Options& options) {
    const std::string& file = options.files[0];
    if (!is_foreign_file(file)) {
        refuse(Code::usage, {}, say("`--launch` is for a `.ptx` or a `.cu` file, which `{0}` is not.", file));
    }
    constexpr std::array commands{Command::check, Command::layout, Command::estimate, Command::run,
                                  Command::debug};
    if (std::ranges::count(commands, options.command) == 0) {
        refuse(Code::usage, {},
               say("This command is for TileLang. PTX and CUDA take `check`, `layout`, `estimate`, `run` and "
                   "`debug`."));
    }
    const bool on_gpu = options.run.on == Place::gpu || options.run.repeats > 1;
    const std::initializer_list<std::pair<const char*, bool>> idle{
        {"--set", !options.compile.settings.empty()},
        {"--fixes", options.tries_fixes},
        {"--shrink", options.shrinks},
        {"--each", !options.each.empty()},
        {"--awkward", options.tries_awkward_sizes},
        {"--dump", options.compile.keep_passes},
        {"--seed", options.run.seed != 0},
        {"--without", std::ranges::any_of(rule_names,
                                          [&](const RuleName& rule) {
                                              return options.compile.rules.*rule.is_on != Rules().*rule.is_on;
                                          })},
        {"--arch", options.arch && file.ends_with(".ptx")}};
    for (const auto& [name, is_given] : idle) {
        if (is_given) {
            refuse(Code::usage, {}, say("`{0}` has no effect on `{1}`. Leave it out.", name, file));
        }
    }
    if (options.run.blocks && (on_gpu || !options.expected_files.empty() || !options.formula.empty())) {
        refuse(Code::usage, {},
               say("A GPU, `--expect` and `--against` need all blocks. Leave out `--blocks`."));
    }
    if (!options.run.via.empty() && !on_gpu) {
        refuse(Code::usage, {},
               say("`{0}` has no effect without `{1}`. Add that, or leave it out.", "--via", "--on gpu"));
    }
}

Status run_foreign_command(const Options& options) {
    const std::string& file = options.files[0];
    const std::string text = read_source(file);
    const std::string path =
        options.compile.launch.empty() ? xray::launch_beside(file) : options.compile.launch;
    if (std::error_code ignored; options.compile.launch.empty() && !std::filesystem::exists(path, ignored)) {
        throw UserError(xray::missing_launch(path));
    }
    const ForeignKernel kernel{file, text, read_launch(read_source(path), path, options.compile.kernel),
                               options.arch};
    const ptx::Launch& launch = kernel.launch;
    const auto dtype_of = [&](const std::string& name) {
        return std::optional(launch.tensors[tensor_number(launch, name)].dtype);
    };
    RunOptions running = run_options_from(options);
    for (const auto& [name, source] : options.input_files) {
        running.inputs[name] = read_tensor(source, dtype_of(name));
    }
    const formula::Expectation expectation = read_expectation(options, dtype_of);
    const std::vector<std::string> paths = prepare_results(options, launch);

    ForeignRun result = run_foreign(kernel, running);
    formula::check_foreign(kernel, running, expectation, result.run);
    for (size_t index = 0; index < std::min(paths.size(), result.run.tensors.size()); ++index) {
        write_npy(paths[index], result.run.tensors[index]);
    }
    if (options.json) {
        print_json(foreign_reply(options, result));
    } else {
        print_foreign_run(options, result);
    }
    return status_of(result.run.diagnostics);
}

}  // namespace warpglass::cli
