// The function that a kernel's file most likely checks it with. Only the text is read.
#pragma once

#include <optional>
#include <string>

namespace warpglass::formula {

// `text` is a report's.
std::optional<std::string> likely_formula(const std::string& text);

}  // namespace warpglass::formula
