// `share`: the kernel as one HTML page.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/result_files.h"
#include "app/cli/running.h"
#include "app/cli/terminal.h"
#include "core/share/page.h"

namespace warpglass::cli {

// A kernel that is at fault still gets its page: that is the one to attach to a bug report.
Status share_command(const Options& options) {
    const std::string& file = options.files[0];
    const bool to_file = !options.output_file.empty() && options.output_file != "-";
    if (!to_file && (options.json || output_is_terminal())) {
        refuse(Code::usage, {}, say("Name the page to write: add `-o page.html`."));
    }
    const RunOptions run_options = run_options_from(options);
    Report report =
        compile_file(file, options.no_run ? options.compile : compile_options_from(options, run_options));
    if (to_file) {
        check_result_path(options.output_file, options, report);
    }
    const size_t compile_diagnostics = report.diagnostics.size();
    const std::optional<RunReport> run =
        report.ok() && !options.no_run ? run_with_files(report, run_options, options) : std::nullopt;
    const Status status = status_of(report.diagnostics);
    Json reply = reply_for(report, options);
    if (!options.json) {
        print_diagnostics(file, report, options);
    }
    if (status != Status::usage) {
        report.diagnostics.resize(run ? compile_diagnostics
                                      : report.diagnostics.size());  // the run has its own
        const std::string page =
            share::page_of(report, run ? &*run : nullptr,
                           {.file_name = file == "-" ? "kernel.py" : file, .progress = run_options.progress});
        if (!to_file) {
            print_output(page);
            return status;
        }
        write_result(options.output_file, page, options, report);
        reply["page"] = {{"file", options.output_file}, {"bytes", page.size()}};
        if (!options.json) {
            print_output(fmt::format("Wrote {} ({} KiB).\n", output_painter()(options.output_file),
                                     (page.size() + 1023) / 1024));
        }
    }
    if (options.json) {
        if (run) {
            reply["run"] = run_to_json(*run);
        }
        print_json(reply);
    }
    return status;
}

}  // namespace warpglass::cli
