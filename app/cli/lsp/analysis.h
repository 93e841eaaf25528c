// What the compiler says of a document, and the answers that follow from it.
#pragma once

#include <map>
#include <vector>

#include "app/cli/lsp/document.h"
#include "core/estimate/estimate.h"

namespace warpglass::cli::lsp {

struct Advised : Report {
    std::optional<estimate::Estimate> estimate;
};

// A report for each kernel of the file, the usual one first; none for Python that holds no kernel.
using Analysis = std::vector<Advised>;

// Throws only Cancelled.
Analysis analyse(const Document& document, const CompileOptions& options);

Json diagnostics_of(const Document& document, const Analysis& analysis);

// A place in another file, which is read for its columns.
Json location_of(const FileSpan& place, const UnsavedModules& unsaved);

// Those that lie in imported modules, by the module's path. `uri` is the document's.
std::map<std::string, Json> imported_diagnostics(const std::string& uri, const Document& document,
                                                 const Analysis& analysis, const UnsavedModules& unsaved);

// These take the request's parameters.
Json code_actions(const Document& document, const Analysis& analysis, const Json& request);
Json inlay_hints(const Document& document, const Analysis& analysis, const Json& request);
Json hover(const Document& document, const Analysis& analysis, const Json& request);
Json completions(const Document& document, const Json& request);

// As Markdown: the instructions, and all that explains them.
std::string step_markdown(const PathStep& step);

}  // namespace warpglass::cli::lsp
