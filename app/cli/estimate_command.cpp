// The command `estimate`.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/report_text.h"
#include "core/estimate/estimate.h"

namespace warpglass::cli {
namespace {

Json estimate_to_json(const estimate::Estimate& found) {
    Json object{{"gpu", found.gpu->name},
                {"seconds", found.seconds},
                {"floor_seconds", found.floor_seconds},
                {"limit", name_of(found.limit)},
                {"line", found.lines.empty() ? 0 : found.lines.front().span.line},
                {"lines", Json::array()},
                {"busy", Json::object()},
                {"caveats", Json::array()}};
    for (const auto& [span, share, reason] : found.lines) {
        object["lines"].push_back({{"line", span.line}, {"share", share}, {"reason", render(reason)}});
    }
    for (const auto& [unit, share] : found.busy) {
        object["busy"][std::string(name_of(unit))] = share;
    }
    for (const Message& caveat : caveats_of(found)) {
        object["caveats"].push_back(render(caveat));
    }
    return object;
}

std::string estimate_text(const estimate::Estimate& found, const Painter& paint) {
    const auto percent = [](double share) { return fmt::format("{:.0f}%", 100 * share); };
    std::vector<std::string> busy;
    busy.reserve(found.busy.size());
    for (const auto& [unit, share] : found.busy) {
        busy.push_back(fmt::format("{} {}", name_of(unit), percent(share)));
    }
    std::string text = table({{"estimate", paint(duration_text(found.seconds), Ink::bold) +
                                               fmt::format(" on the {}", found.gpu->name)},
                              {"floor", duration_text(found.floor_seconds)},
                              {"limit", std::string(name_of(found.limit))},
                              {"busy", join(busy)}});
    std::vector<Row> rows{{paint("line", Ink::faint), paint("share", Ink::faint), paint("why", Ink::faint)}};
    for (const auto& [span, share, reason] : found.lines) {
        rows.push_back({std::to_string(span.line), percent(share), paint(render(reason))});
    }
    text += '\n' + table(rows, 0b11U);
    for (const Message& caveat : caveats_of(found)) {
        text += '\n' + paint(render(caveat), Ink::faint) + '\n';
    }
    return text;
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
    const Report report = compile_file(options.files[0], compiling);
    std::optional<estimate::Estimate> found;
    if (report.ok()) {
        found = estimate::estimate(report, asked != nullptr ? *asked : estimate::usual_gpu(report.arch));
    }
    if (options.json) {
        Json reply = reply_for(report, options);
        if (found) {
            reply["estimate"] = estimate_to_json(*found);
        }
        print_json(reply);
    } else {
        print_diagnostics(options.files[0], report, options);
        const Painter paint = output_painter();
        print_output(found ? heading_text(report, paint) + '\n' + estimate_text(*found, paint) : "");
    }
    return status_of(report.diagnostics);
}

}  // namespace warpglass::cli
