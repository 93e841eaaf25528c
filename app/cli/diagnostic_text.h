// Diagnostics as clang prints them: the place, the source line with a caret, and the fixes.
#pragma once

#include <string>
#include <string_view>

#include "app/cli/terminal.h"
#include "core/support/diagnostic.h"

namespace warpglass::cli {

// `source` is the text that the spans refer to.
std::string diagnostic_text(const Diagnostic& diagnostic, std::string_view file, std::string_view source,
                            const Painter& paint);

// "1 error, 2 warnings", or nothing.
std::string tally_text(const std::vector<Diagnostic>& diagnostics);

}  // namespace warpglass::cli
