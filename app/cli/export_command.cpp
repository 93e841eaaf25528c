// `export`: the kernel as a file that needs no warpglass.
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/result_files.h"
#include "app/cli/terminal.h"
#include "core/export/export.h"

namespace warpglass::cli {
namespace {

ExportForm form_of(const Options& options) {
    const std::optional<ExportForm> form = options.export_form.empty()
                                               ? export_form_for_file(options.output_file)
                                               : find_export_form(options.export_form);
    if (!form) {
        refuse(Code::usage, {},
               say("Choose `--to cu` or `--to python`, or end the name after `-o` in .cu or .py."));
    }
    return *form;
}

}  // namespace

Status export_command(const Options& options) {
    const ExportForm form = form_of(options);
    const bool to_file = !options.output_file.empty() && options.output_file != "-";
    Report report = compile_file(options.files[0], options.compile);
    if (to_file) {
        check_result_path(options.output_file, options, report);
    }
    ExportedKernel exported;
    try {
        exported = report.ok() ? export_kernel(report, form) : exported;
    } catch (const UserError& error) {
        report.diagnostics.push_back(error.diagnostic());
    }
    if (report.ok() && to_file) {
        write_result(options.output_file, exported.text, options, report);
    }
    if (options.json) {
        Json reply = reply_for(report, options);
        if (report.ok()) {
            reply["export"] = {{"to", name_of(form)}, {"function", exported.function}};
            reply["export"][to_file ? "file" : "code"] = to_file ? options.output_file : exported.text;
            reply["export"]["files"] = Json::array({options.files[0]});
            for (const auto& [path, hash] : report.modules) {
                reply["export"]["files"].push_back(path);
            }
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        if (report.ok()) {
            const Message done = say("Wrote {0}, for {1}. Call `{2}`.", options.output_file,
                                     name_of(report.arch), exported.function);
            print_output(to_file ? render(done) + '\n' : exported.text);
        }
    }
    return status_of(report.diagnostics);
}

}  // namespace warpglass::cli
