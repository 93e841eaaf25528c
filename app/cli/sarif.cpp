#include "app/cli/sarif.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/cli/outcome.h"
#include "app/cli/parameter_comment.h"
#include "app/cli/uri.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* root_name = "%SRCROOT%";

Json text_of(const Message& message) {
    return {{"text", render(message)}};
}

Json location_of(const std::string& path, const fs::path& root) {
    const fs::path whole = (root / path).lexically_normal();
    const fs::path relative = whole.lexically_relative(root);
    if (relative.empty() || *relative.begin() == "..") {
        return {{"uri", uri_of_path(whole.string())}};
    }
    return {{"uri", percent_encoded(relative.string())}, {"uriBaseId", root_name}};
}

// Code hosts drop a result that has no line.
Json region_of(const Span& span) {
    if (span.line == 0) {
        return {{"startLine", 1}};
    }
    const auto [end_line, end_column] =
        std::max(std::pair(span.end_line, span.end_column), std::pair(span.line, span.column));
    return {{"startLine", span.line},
            {"startColumn", std::max(span.column, 1)},
            {"endLine", end_line},
            {"endColumn", std::max(end_column, 1)}};
}

Json fix_of(const Fix& fix, const std::string& text, const Json& artifact) {
    Json replacements = Json::array();
    for (const TextEdit& edit : edits_of(fix, text)) {
        replacements.push_back(
            {{"deletedRegion", region_of(edit.span)}, {"insertedContent", {{"text", edit.text}}}});
    }
    const Json change{{"artifactLocation", artifact}, {"replacements", replacements}};
    return {{"description", text_of(fix.title)}, {"artifactChanges", Json::array({change})}};
}

Json place_of(const Json& artifact, const Span& span) {
    return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", region_of(span)}}}};
}

// A severity's name is also SARIF's name for its level.
Json finding_of(const Diagnostic& found, const Json& artifact) {
    Json place = place_of(artifact, found.span);
    Json finding{{"level", name_of(found.severity)},
                 {"message", text_of(found.message)},
                 {"locations", Json::array({place})}};
    if (const std::optional<FileSpan> imported = imported_place(found.span)) {
        std::error_code ignored;
        finding["locations"][0] =
            place_of(location_of(imported->path, fs::current_path(ignored)), imported->span);
        place["message"] = text_of(reached_from_here());
        finding["relatedLocations"] = Json::array({place});
    }
    for (const auto& [span, message] : found.related) {
        finding["relatedLocations"].emplace_back(place_of(artifact, span))["message"] = text_of(message);
    }
    return finding;
}

void add_result(Json& run, const Diagnostic& found, const CheckedFile& file, const Json& artifact) {
    Json& rules = run["tool"]["driver"]["rules"];
    const Json rule{{"id", name_of(found.code)}};
    const auto place = std::find(rules.begin(), rules.end(), rule) - rules.begin();
    rules[static_cast<size_t>(place)] = rule;
    Json result{{"ruleId", name_of(found.code)}, {"ruleIndex", place}};
    result.update(finding_of(found, artifact));
    for (const Fix& fix : found.fixes) {
        if (!fix.set.empty() || !fix.edits.empty()) {
            result["fixes"].push_back(fix_of(fix, file.text, artifact));
        }
    }
    // The kernels of one file may share a fault.
    Json& results = run["results"];
    if (std::find(results.begin(), results.end(), result) == results.end()) {
        results.push_back(std::move(result));
    }
}

}  // namespace

Json sarif_log(const std::vector<CheckedFile>& files) {
    std::error_code ignored;
    const fs::path root = fs::current_path(ignored);
    Json run{
        {"tool", {{"driver", {{"name", "warpglass"}, {"version", version()}, {"rules", Json::array()}}}}},
        {"originalUriBaseIds", {{root_name, {{"uri", uri_of_path((root / "").string())}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"results", Json::array()}};
    Json troubles = Json::array();
    for (const CheckedFile& file : files) {
        const Json artifact = location_of(file.path, root);
        for (const Diagnostic& found : file.diagnostics) {
            if (status_of({found}) > Status::kernel) {
                troubles.push_back(finding_of(found, artifact));
            } else {
                add_result(run, found, file, artifact);
            }
        }
    }
    const Json invocation{{"executionSuccessful", troubles.empty()},
                          {"toolExecutionNotifications", troubles}};
    run["invocations"] = Json::array({invocation});
    return {{"$schema",
             "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
}

}  // namespace warpglass::cli
