// `compare`: our code for a kernel beside that of the user's installed TileLang.
#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/diagnostic_text.h"
#include "app/cli/files.h"
#include "app/cli/report_text.h"
#include "app/cli/result_files.h"
#include "app/cli/running.h"
#include "core/driver/open_values.h"
#include "core/run/tilelang_comparison.h"

namespace warpglass::cli {
namespace {

Json comparison_to_json(const TileLangComparison& compared) {
    Json theirs = outcome_to_json(compared.theirs.diagnostics);
    for (Json& found : theirs["diagnostics"]) {
        if (!compared.their_file.empty() && found["line"] != 0) {
            found["file"] = compared.their_file;
        }
    }
    theirs["compiler"] = compared.call.compiler;
    theirs["launches"] = Json::array();
    for (size_t index = 0; index < compared.call.launches.size(); ++index) {
        theirs["launches"].push_back(
            {{"ptx", compared.call.ptx_file(index)}, {"launch", compared.call.launch_file(index)}});
    }
    theirs["run"] = run_to_json(compared.theirs);
    theirs["lines"] = Json::array();
    for (const LineInstructions& row : compared.lines) {
        theirs["lines"].push_back({{"line", row.line}, {"ours", row.ours}, {"theirs", row.theirs}});
    }
    return theirs;
}

// One compiler under the other, since an opcode can be half as wide as a terminal.
std::string instructions_text(const TileLangComparison& compared, const Painter& paint) {
    std::vector<Row> rows{{paint("line", Ink::faint), paint("operation", Ink::faint),
                           paint("compiler", Ink::faint), paint("instructions", Ink::faint)}};
    for (const LineInstructions& line : compared.lines) {
        const size_t first = rows.size();
        const auto add = [&](const char* compiler, const std::vector<std::string>& instructions, Ink ink) {
            for (size_t index = 0; index < instructions.size(); ++index) {
                rows.push_back({"", "", index == 0 ? compiler : "", paint(instructions[index], ink)});
            }
        };
        add("warpglass", line.ours, Ink::cyan);
        add("TileLang", line.theirs, Ink::plain);
        rows.at(first)[0] = line.line > 0 ? std::to_string(line.line) : "-";
        rows.at(first)[1] = paint(line.operations);
    }
    return rows.size() == 1 ? "" : table(rows, 0b1) + '\n';
}

Row outcome_row(const std::string& compiler, const RunReport& run, const Painter& paint) {
    const auto fault = std::ranges::find(run.diagnostics, Severity::error, &Diagnostic::severity);
    if (fault != run.diagnostics.end()) {
        return {paint(compiler), paint(name_of(fault->code), Ink::red)};
    }
    const Verdict verdict = run.judgement.verdict;
    const bool matches = verdict == Verdict::exact || verdict == Verdict::within_tolerance;
    return {paint(compiler),
            paint(name_of(verdict), matches ? Ink::green : Ink::yellow) + "  " +
                paint(matches ? "no fault, and it matches the source" : render(run.judgement.reason))};
}

void print_comparison(const Options& options, const Report& report, const TileLangComparison& compared) {
    const Painter paint = output_painter();
    for (const Diagnostic& found : compared.theirs.diagnostics) {
        const bool is_elsewhere = found.span.line > 0 && !compared.their_file.empty();
        std::error_code ignored;
        const bool is_there = is_elsewhere && std::filesystem::is_regular_file(compared.their_file, ignored);
        const std::string other = is_there ? read_source(compared.their_file) : "";
        print_error(error_painter()("In the code of " + compared.call.compiler + ":", Ink::bold) + '\n' +
                    diagnostic_text(found, is_elsewhere ? compared.their_file : options.files[0],
                                    is_elsewhere ? other : report.text, error_painter()));
    }
    const bool is_quiet = report.diagnostics.empty() && compared.theirs.diagnostics.empty();
    std::vector<Row> outcomes{outcome_row("warpglass", compared.ours, paint),
                              outcome_row(compared.call.compiler, compared.theirs, paint)};
    for (size_t index = 0; index < compared.call.launches.size(); ++index) {
        outcomes.push_back(
            {paint(index == 0 ? "its PTX" : "", Ink::faint), paint(compared.call.ptx_file(index))});
    }
    print_output((is_quiet ? "" : "\n") + heading_text(report, paint) + '\n' +
                 instructions_text(compared, paint) + table(outcomes));
}

// The tensors that each launch starts from go in DIR/before, DIR/before-2 and so on.
void protect_inputs(const Options& options, const Report& report) {
    if (options.output_folder.empty()) {
        return;
    }
    std::error_code error;
    for (const auto& stage : std::filesystem::directory_iterator(options.output_folder, error)) {
        if (stage.path().filename().string().starts_with("before")) {
            for (const auto& file : std::filesystem::directory_iterator(stage, error)) {
                check_result_path(file.path(), options, report);
            }
        }
    }
}

}  // namespace

Status compare_command(const Options& options) {
    Report report = compile_file(options.files[0], options.compile);
    std::optional<TileLangComparison> compared;
    try {
        if (report.ok()) {
            if (options.compile.assumes_values && !options.compile.strict && options.input_files.empty()) {
                assume_launch_values(report, Severity::warning);
            }
            protect_inputs(options, report);
            RunOptions running = run_options_from(options);
            running.inputs = read_inputs_for(report, options);
            compared =
                compare_with_tilelang(report, {options.files[0] == "-" ? "" : options.files[0],
                                               options.python, options.output_folder, std::move(running)});
            std::ranges::copy(compared->ours.diagnostics, std::back_inserter(report.diagnostics));
        }
    } catch (const UserError& error) {
        report.diagnostics.push_back(error.diagnostic());
    }
    const Status status = std::max(status_of(report.diagnostics),
                                   compared ? status_of(compared->theirs.diagnostics) : Status::fine);
    if (options.json) {
        Json reply = reply_for(report, options);
        if (compared) {
            reply["ok"] = status == Status::fine;
            reply["run"] = run_to_json(compared->ours);
            reply["tilelang"] = comparison_to_json(*compared);
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        if (compared) {
            print_comparison(options, report, *compared);
        }
    }
    return status;
}

}  // namespace warpglass::cli
