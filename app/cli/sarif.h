// Diagnostics as a SARIF 2.1.0 log, which code hosts show on pull requests.
#pragma once

#include <string>
#include <vector>

#include "core/driver/json.h"

namespace warpglass::cli {

struct CheckedFile {
    std::string path;
    std::string text;  // as in a report
    std::vector<Diagnostic> diagnostics;
};

// The files under the working folder have relative URIs.
Json sarif_log(const std::vector<CheckedFile>& files);

}  // namespace warpglass::cli
