// The spelling of Python's numbers and strings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/support/span.h"

namespace warpglass::syntax {

// Of the number that the text starts with; 0 if it is malformed.
size_t number_length(std::string_view text);

bool is_integer_literal(std::string_view number);

// Nothing if it does not fit.
std::optional<int64_t> integer_value(std::string_view literal);
std::optional<uint64_t> unsigned_value(std::string_view literal);
std::optional<double> real_value(std::string_view literal);

bool is_string_prefix(std::string_view word);
bool has_prefix(std::string_view prefix, char lower_case_letter);

// The text between a string's quotes, with its escapes resolved as the prefix asks. Throws UserError.
std::string unescape(std::string_view body, std::string_view prefix, Span span);

// "`x` (U+0078)", or only the number for a character that does not print.
std::string describe_character(uint32_t code);

}  // namespace warpglass::syntax
