// The commands `estimate` and `profile`.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/report_text.h"
#include "app/cli/result_files.h"
#include "app/cli/running.h"
#include "core/estimate/trace_events.h"
#include "core/profile/profile.h"
#include "core/tune/cures.h"
#include "core/xray/examine.h"

namespace warpglass::cli {
namespace {

using estimate::Estimate;
using Lines = std::vector<estimate::LineShare>;

std::string percent(double share) {
    return fmt::format("{:.0f}%", 100 * share);
}

Json breakdown_to_json(std::string_view gpu, double seconds, const Estimate& found, estimate::Limit limit,
                       const Lines& lines) {
    Json object{{"gpu", gpu},
                {"seconds", seconds},
                {"floor_seconds", found.floor_seconds},
                {"limit", name_of(limit)},
                {"line", lines.empty() ? 0 : lines.front().span.line},
                {"lines", Json::array()}};
    for (const auto& [span, share, reason] : lines) {
        object["lines"].push_back({{"line", span.line}, {"share", share}, {"reason", render(reason)}});
    }
    return object;
}

Json estimate_to_json(const Estimate& found) {
    Json object = breakdown_to_json(found.gpu->name, found.seconds, found, found.limit, found.lines);
    object.update({{"bytes", found.bytes},
                   {"float16_flops", found.float16_flops},
                   {"occupancy", render(found.occupancy)},
                   {"busy", Json::object()},
                   {"findings", Json::array()},
                   {"caveats", Json::array()}});
    for (const auto& [unit, share] : found.busy) {
        object["busy"][std::string(name_of(unit))] = share;
    }
    for (const estimate::Finding& finding : found.findings) {
        Json fixes = Json::array();
        for (const estimate::Cure& cure : finding.cures) {
            fixes.emplace_back(fix_to_json(cure.fix))["seconds"] = cure.seconds;
        }
        object["findings"].push_back({{"cause", name_of(finding.cause)},
                                      {"line", finding.span.line},
                                      {"seconds", finding.seconds},
                                      {"message", render(finding.message)},
                                      {"fixes", std::move(fixes)}});
    }
    for (const Message& caveat : caveats_of(found)) {
        object["caveats"].push_back(render(caveat));
    }
    return object;
}

std::string lines_text(const Lines& lines, const Painter& paint) {
    std::vector<Row> rows{{paint("line", Ink::faint), paint("share", Ink::faint), paint("why", Ink::faint)}};
    for (const auto& [span, share, reason] : lines) {
        rows.push_back({std::to_string(span.line), percent(share), paint(render(reason))});
    }
    return '\n' + table(rows, 0b11U);
}

std::string findings_text(const Estimate& found, const Painter& paint) {
    std::vector<Row> rows{
        {paint("line", Ink::faint), paint("costs", Ink::faint), paint("finding", Ink::faint)}};
    for (const estimate::Finding& finding : found.findings) {
        rows.push_back({std::to_string(finding.span.line), duration_text(finding.seconds),
                        paint(render(finding.message))});
        for (const estimate::Cure& cure : finding.cures) {
            rows.push_back({"", "", paint("fix: ", Ink::green) + paint(render(cure.fix.title))});
        }
    }
    return found.findings.empty() ? "" : '\n' + table(rows, 0b11U);
}

std::string estimate_text(const Estimate& found, const Painter& paint) {
    std::vector<std::string> busy;
    busy.reserve(found.busy.size());
    for (const auto& [unit, share] : found.busy) {
        busy.push_back(fmt::format("{} {}", name_of(unit), percent(share)));
    }
    std::string text = table({{"estimate", paint(duration_text(found.seconds), Ink::bold) +
                                               fmt::format(" on the {}", found.gpu->name)},
                              {"floor", duration_text(found.floor_seconds)},
                              {"limit", std::string(name_of(found.limit))},
                              {"busy", join(busy)},
                              {"blocks", render(found.occupancy)}}) +
                       findings_text(found, paint) + lines_text(found.lines, paint);
    for (const Message& caveat : caveats_of(found)) {
        text += '\n' + paint(render(caveat), Ink::faint) + '\n';
    }
    return text;
}

std::string profile_text(const profile::Profile& found, const Painter& paint) {
    return table({{"measured", paint(duration_text(found.seconds), Ink::bold) + " on " + paint(found.device)},
                  {"with clocks", fmt::format("{} ({:+.1f}%)", duration_text(found.stamped_seconds),
                                              100 * (found.stamped_seconds / found.seconds - 1))},
                  {"estimate", fmt::format("{} on the {}", duration_text(found.expected.seconds),
                                           found.expected.gpu->name)},
                  {"floor", duration_text(found.expected.floor_seconds)},
                  {"limit", std::string(name_of(found.limit))}}) +
           lines_text(found.lines, paint);
}

void save_trace(const Options& options, const Report& report,
                const std::vector<estimate::NamedTimeline>& timelines) {
    if (!options.trace_file.empty()) {
        write_result(options.trace_file, estimate::trace_events(timelines, report.text), options, report);
    }
}

Status answer(const Report& report, const Options& options, const char* key, const Json& object,
              const std::string& text) {
    if (options.json) {
        Json reply = reply_for(report, options);
        if (!object.is_null()) {
            reply[key] = object;
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        print_output(text.empty() ? "" : heading_text(report, output_painter()) + '\n' + text);
    }
    return status_of(report.diagnostics);
}

}  // namespace

Status estimate_command(const Options& options) {
    const estimate::Gpu* asked = options.gpu ? &estimate::all_gpus()[*options.gpu] : nullptr;
    CompileOptions compiling = options.compile;
    if (asked != nullptr && !options.arch) {
        compiling.arch = asked->arch;
        compiling.arch_follows_file = false;
    } else if (asked != nullptr && !can_run(*asked, compiling.arch)) {
        refuse(Code::usage, {},
               say("The {0} cannot run code for {1}. Leave `--arch` out.", asked->name,
                   warpglass::name_of(compiling.arch)));
    }
    Report report = compile_file(options.files[0], compiling);
    if (!report.ok()) {
        return answer(report, options, "estimate", {}, "");
    }
    if (asked != nullptr && !can_run(*asked, report.arch)) {
        refuse(Code::usage, {},
               say("The {0} cannot run code for {1}. Choose another GPU.", asked->name,
                   warpglass::name_of(report.arch)));
    }
    const RunOptions run{.inputs = read_inputs_for(report, options), .seed = options.run.seed};
    Estimate found;
    try {
        found = estimate::estimate(
            report, asked != nullptr ? *asked : estimate::usual_gpu(report.arch),
            options.trace_file.empty() ? estimate::Detail::findings : estimate::Detail::timeline, run);
    } catch (const UserError& error) {
        xray::drop_foreseen(report.diagnostics, {.diagnostics = {error.diagnostic()}});
        report.diagnostics.push_back(error.diagnostic());
        return answer(report, options, "estimate", {}, "");
    }
    if (options.tries_fixes) {
        tune::add_cures(found, report, in_folder_of(options.files[0], compiling), run);
    }
    save_trace(options, report, {{say("predicted"), &found.timeline}});
    return answer(
        report, options, "estimate", estimate_to_json(found),
        estimate_text(found, output_painter()) +
            (found.findings.empty() || options.tries_fixes || report.foreign
                 ? ""
                 : '\n' + output_painter()("`--fixes` looks for changes that help.", Ink::faint) + '\n'));
}

Status profile_command(const Options& options) {
    RunOptions run = run_options_from(options);
    const Report report = compile_file(options.files[0], compile_options_from(options, run));
    if (!report.ok()) {
        return answer(report, options, "profile", {}, "");
    }
    run.inputs = read_inputs_for(report, options);
    const profile::Profile found = profile::profile_kernel(report, std::move(run));
    save_trace(options, report,
               {{say("predicted"), &found.expected.timeline}, {say("measured"), &found.timeline}});
    Json object = breakdown_to_json(found.device, found.seconds, found.expected, found.limit, found.lines);
    object.update({{"stamped_seconds", found.stamped_seconds},
                   {"estimated_seconds", found.expected.seconds},
                   {"hertz", found.timeline.hertz}});
    return answer(report, options, "profile", object, profile_text(found, output_painter()));
}

}  // namespace warpglass::cli
