#include "app/cli/lsp/analysis.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include <fmt/format.h>
#include "app/cli/outcome.h"
#include "app/cli/parameter_comment.h"
#include "app/cli/terminal.h"
#include "app/cli/uri.h"
#include "core/inspect/short_opcode.h"
#include "core/syntax/source.h"
#include "core/tune/cures.h"

namespace warpglass::cli::lsp {
namespace {

constexpr size_t most_kernels = 32;

// Errors are 1, warnings 2 and information 3.
int severity_number(Severity severity) {
    return static_cast<int>(severity) + 1;
}

Json diagnostic_of(const Document& document, const Diagnostic& found) {
    Json diagnostic{{"range", document.range_of(found.span)},
                    {"severity", severity_number(found.severity)},
                    {"code", name_of(found.code)},
                    {"source", "warpglass"},
                    {"message", render(found.message)}};
    if (const std::optional<FileSpan> imported = imported_place(found.span)) {
        diagnostic["relatedInformation"] =
            Json::array({{{"location", location_of(*imported, {})}, {"message", render(found.message)}}});
    }
    return diagnostic;
}

void add_once(Json& list, Json item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) {
        list.push_back(std::move(item));
    }
}

// Whole lines count, so that the cursor need not be on the very word.
bool meets(const Json& range, int first_line, int last_line) {
    return first_line - 1 <= range.at("end").at("line").get<int>() &&
           range.at("start").at("line").get<int>() <= last_line - 1;
}

std::string label_of(const PathStep& step) {
    std::vector<std::string> names;
    for (const std::string& opcode : step.instructions) {
        const std::string name = step.tiling ? opcode : short_opcode(opcode);
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
        }
    }
    return join(names, " + ");
}

Advised advised(Report report, const CompileOptions& options) {
    std::optional<estimate::Estimate> found = tune::add_advice(report, options);
    return {std::move(report), std::move(found)};
}

// The time stands at the kernel, and the larger shares at their lines.
void add_time_hints(const Document& document, const Advised& report, const Json& range, Json& hints) {
    constexpr double least_share = 0.1;
    const auto add = [&](int line, const std::string& label, const Message& tooltip) {
        if (line > 0 && meets(range, line, line)) {
            add_once(hints, {{"position", document.position_of_byte(line - 1, std::string_view::npos)},
                             {"label", label},
                             {"paddingLeft", true},
                             {"tooltip", {{"kind", "markdown"}, {"value", render(tooltip)}}}});
        }
    };
    const estimate::Estimate& found = report.estimate.value();
    add(report.program.value().kernels.front().span.line,
        fmt::format("≈ {} on the {}", duration_text(found.seconds), found.gpu->name),
        say("Limited by {0}. The floor is {1}.", title_of(found.limit), duration_text(found.floor_seconds)));
    for (const auto& [span, share, reason] : found.lines) {
        if (share >= least_share) {
            add(span.line, fmt::format("{:.0f}%", 100 * share), reason);
        }
    }
}

}  // namespace

Analysis analyse(const Document& document, const CompileOptions& options) {
    const std::string& text = document.text();
    if (!may_hold_a_kernel(text)) {
        return {};
    }
    std::string bytes = text;
    try {
        bytes = encode_source(text, {});
    } catch (const UserError& error) {
        return {{{.diagnostics = {error.diagnostic()}}}};
    }
    Report usual = compile(bytes, options);
    if (holds_no_kernel(text, usual)) {
        return {};
    }
    Analysis analysis;
    if (!usual.kernel.empty() || status_of(usual.diagnostics) != Status::usage) {
        analysis.push_back(advised(usual, options));
    }
    for (const KernelListing& kernel : usual.kernels) {
        if (kernel.name != usual.kernel && analysis.size() < most_kernels) {
            CompileOptions other = options;
            other.kernel = kernel.name;
            // A kernel that the file only defines is not at fault for having no values.
            for (Diagnostic& found :
                 analysis.emplace_back(advised(compile(bytes, other), other)).diagnostics) {
                const bool is_of_values =
                    found.code == Code::missing_parameter || found.code == Code::assumed;
                found.severity = is_of_values ? Severity::note : found.severity;
            }
        }
    }
    return analysis;
}

Json diagnostics_of(const Document& document, const Analysis& analysis) {
    Json list = Json::array();
    for (const Report& report : analysis) {
        for (const Diagnostic& found : report.diagnostics) {
            add_once(list, diagnostic_of(document, found));
        }
    }
    return list;
}

Json location_of(const FileSpan& place, const UnsavedModules& unsaved) {
    ModuleFiles unwatched;
    const Document document(read_module(place.path, unsaved, unwatched).value_or(""));
    return {{"uri", uri_of_path(place.path)}, {"range", document.range_of(place.span)}};
}

std::map<std::string, Json> imported_diagnostics(const std::string& uri, const Document& document,
                                                 const Analysis& analysis, const UnsavedModules& unsaved) {
    std::map<std::string, Json> lists;
    for (const Report& report : analysis) {
        for (const Diagnostic& found : report.diagnostics) {
            if (const std::optional<FileSpan> imported = imported_place(found.span)) {
                Json diagnostic = diagnostic_of(document, found);
                const Json call{{"uri", uri}, {"range", diagnostic["range"]}};
                diagnostic["relatedInformation"] =
                    Json::array({{{"location", call}, {"message", render(reached_from_here())}}});
                diagnostic["range"] = location_of(*imported, unsaved)["range"];
                add_once(lists.try_emplace(imported->path, Json::array()).first->second,
                         std::move(diagnostic));
            }
        }
    }
    return lists;
}

Json code_actions(const Document& document, const Analysis& analysis, const Json& request) {
    Json actions = Json::array();
    const Json only = request.value("/context/only"_json_pointer, Json());
    if (only.is_array() && std::find(only.begin(), only.end(), "quickfix") == only.end()) {
        return actions;
    }
    const std::string uri = request.at("textDocument").at("uri");
    for (const Report& report : analysis) {
        for (const Diagnostic& found : report.diagnostics) {
            if (!meets(request.at("range"), found.span.line,
                       std::max(found.span.line, found.span.end_line))) {
                continue;
            }
            for (const Fix& fix : found.fixes) {
                Json action{{"title", render(fix.title)},
                            {"kind", "quickfix"},
                            {"diagnostics", Json::array({diagnostic_of(document, found)})},
                            {"isPreferred", &fix == found.fixes.data()}};
                for (const TextEdit& edit : edits_of(fix, report.text)) {
                    action["edit"]["changes"][uri].push_back(document.edit_of(edit));
                }
                add_once(actions, std::move(action));
            }
        }
    }
    return actions;
}

// Of a statement's variants the first is the fast one, and of a macro's uses the first stands for all.
Json inlay_hints(const Document& document, const Analysis& analysis, const Json& request) {
    std::map<int, const PathStep*> steps;
    for (const Report& report : analysis) {
        for (const PathStep& step : report.path) {
            if (!step.instructions.empty() && step.span.line > 0 &&
                meets(request.at("range"), step.span.line, step.span.line)) {
                steps.emplace(step.span.line, &step);
            }
        }
    }
    Json hints = Json::array();
    for (const auto& [line, step] : steps) {
        hints.push_back({{"position", document.position_of_byte(line - 1, std::string_view::npos)},
                         {"label", label_of(*step)},
                         {"paddingLeft", true},
                         {"tooltip", {{"kind", "markdown"}, {"value", step_markdown(*step)}}}});
    }
    for (const Advised& report : analysis) {
        if (report.estimate && !report.estimate->lines.empty()) {
            add_time_hints(document, report, request.at("range"), hints);
        }
    }
    return hints;
}

}  // namespace warpglass::cli::lsp
