#include "app/cli/sweep.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/files.h"
#include "app/cli/option_values.h"
#include "app/cli/report_text.h"
#include "app/cli/running.h"
#include "core/driver/open_values.h"
#include "core/formula/sizes.h"

namespace warpglass::cli {
namespace {

void refuse_what_cannot_repeat(const Options& options) {
    if (options.files.size() != 1 || options.files[0] == "-" || is_folder(options.files[0]) ||
        options.sarif) {
        refuse(Code::usage, {}, say("Several values can be tried for one named file, as text or JSON."));
    }
    if (!options.output_folder.empty() || !options.trace_file.empty()) {
        refuse(Code::usage, {},
               say("Each run would replace the last one's results. Leave out `--out` and `--trace`."));
    }
    if (options.tries_awkward_sizes) {
        refuse_fixed_shapes(options, "--awkward");
    }
}

Options with_values(Options options, const Settings& values) {
    for (const auto& [name, value] : values) {
        if (name == "arch") {
            options.arch = options.compile.arch = parse_arch(value);
            options.compile.arch_follows_file = false;
        } else {
            options.compile.settings[name] = value;
        }
    }
    return options;
}

std::vector<Settings> settings_to_try(const Options& options) {
    std::vector<Settings> all;
    for (const Settings& values : formula::combinations(options.each)) {
        const Options one = with_values(options, values);
        Report report = options.tries_awkward_sizes ? compile_file(one.files[0], one.compile) : Report();
        if (!report.ok()) {
            all.push_back(values);
            continue;
        }
        assume_launch_values(report, Severity::note);
        for (const Settings& sizes :
             formula::awkward_sizes(report, in_folder_of(one.files[0], one.compile))) {
            all.push_back(values);
            all.back().insert(sizes.begin(), sizes.end());
        }
    }
    return all;
}

}  // namespace

Status for_each_setting(const Options& options, Status (*command)(const Options&)) {
    if (options.each.empty() && !options.tries_awkward_sizes) {
        return command(options);
    }
    refuse_what_cannot_repeat(options);
    const Painter paint = output_painter();
    Status worst = Status::fine;
    Json replies = Json::array();
    std::vector<Row> rows;
    for (const Settings& values : settings_to_try(options)) {
        Status status = Status::fine;
        Json reply = capture_json([&] {
            try {
                status = command(with_values(options, values));
            } catch (const UserError& error) {
                status = status_of({error.diagnostic()});
                options.json ? print_json(outcome_to_json({error.diagnostic()}))
                             : void(fail(error.diagnostic(), false));
            }
        });
        worst = std::max(worst, status);
        reply["set"] = settings_to_json(values);
        replies.push_back(std::move(reply));
        rows.push_back({status == Status::fine ? paint("ok", Ink::green) : paint("failed", Ink::red),
                        paint(settings_text(values))});
        if (!options.json) {
            print_output("\n");
        }
    }
    if (options.json) {
        print_json({{"ok", worst == Status::fine}, {"diagnostics", Json::array()}, {"each", replies}});
    } else {
        print_output(table(rows));
    }
    return worst;
}

}  // namespace warpglass::cli
