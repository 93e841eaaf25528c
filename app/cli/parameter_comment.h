// Puts parameter values into a file's `# warpglass:` comment, for those who have no `--set` to give.
#pragma once

#include <string>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass::cli {

// A value that the comment has is replaced, and the others are added to it. Without a comment, one goes under
// the file's opening comments and docstring. `text` is as in a report.
std::vector<TextEdit> comment_edits(const std::string& text, const Settings& settings);

// The fix as edits alone.
std::vector<TextEdit> edits_of(const Fix& fix, const std::string& text);

// Of a file's bytes, which keep their encoding and the end of every line. Throws UserError.
std::string with_commented(const std::string& bytes, const Settings& settings);

}  // namespace warpglass::cli
