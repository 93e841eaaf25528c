// A kernel as one HTML page that needs nothing else: source, path, speed, layouts, code and results.
#pragma once

#include <string>

#include "core/run/run.h"
#include "core/share/html.h"

namespace warpglass::share {

struct PageOptions {
    std::string file_name;  // its folder is left out of the page
    std::string language = "en";
    Translator translate;
    Progress progress;
    bool has_all_arrangements = false;  // of each buffer in memory, and not only its usual one
};

// `run` is that of this report, or null. A report that failed gives a page too, with what it has. Throws only
// Cancelled.
std::string page_of(const Report& report, const RunReport* run, const PageOptions& options);

// That page's source and sections. The script's `mountKernel` brings them to life, one kernel at a time.
Html parts_of(const Report& report, const RunReport* run, const PageOptions& options);

struct Document {
    std::string title;
    Html body;
    std::string_view style;  // these two are our own, and follow those that all pages have
    std::string_view script;
};

std::string document_of(const Document& document, const PageOptions& options);

}  // namespace warpglass::share
