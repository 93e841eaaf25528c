// The entries of a `# warpglass:` comment.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace warpglass::eval {

// At the blanks and commas that stand outside brackets and quotes. The results are views into the argument.
std::vector<std::string_view> split_entries(std::string_view text);

// Nothing if it is another comment.
std::optional<std::vector<std::string_view>> comment_entries(std::string_view comment);

}  // namespace warpglass::eval
