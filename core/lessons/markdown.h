// All that a lesson says is Markdown by the time that it is shown.
#pragma once

#include <string>
#include <string_view>

namespace warpglass::lessons {

// Markdown does not end bold text between a bracket and a Chinese letter, unless this stands between them.
inline constexpr std::string_view word_joiner = "\u2060";

// For the compiler's messages, titles and texts of format 1. They have `code`, **bold**, paragraphs and lines
// that start with `- `, and everything else in them stays text.
std::string as_markdown(std::string_view prose);

}  // namespace warpglass::lessons
