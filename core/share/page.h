// A kernel as one HTML page that needs nothing else: source, path, speed, layouts, code and results.
#pragma once

#include <string>

#include "core/run/run.h"

namespace warpglass::share {

struct PageOptions {
    std::string file_name;  // its folder is left out of the page
    std::string language = "en";
    Translator translate;
    Progress progress;
};

// `run` is that of this report, or null. A report that failed gives a page too, with what it has. Throws only
// Cancelled.
std::string page_of(const Report& report, const RunReport* run, const PageOptions& options);

}  // namespace warpglass::share
