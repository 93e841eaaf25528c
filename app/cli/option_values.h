// The values of options, from their text. Each function throws a `usage` UserError that names the option.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/isa/target.h"
#include "core/types/dtype.h"

namespace warpglass::cli {

// The word's place among the choices.
size_t parse_choice(std::string_view option, const std::string& word,
                    std::span<const std::string_view> choices);

uint64_t parse_count(std::string_view option, const std::string& word, uint64_t least, uint64_t most);

// Finite, and not negative.
double parse_amount(std::string_view option, const std::string& word);

Arch parse_arch(const std::string& word);

DType parse_dtype(const std::string& word);

// NAME=VALUE.
std::pair<std::string, std::string> parse_assignment(std::string_view option, const std::string& word);

// The same for an option whose names cannot have two values.
void assign(std::string_view option, const std::string& word, std::map<std::string, std::string>& values);

// Splits at blanks, and honours quotes and backslashes as a shell does. Nothing is expanded.
std::vector<std::string> parse_launcher(const std::string& command);

}  // namespace warpglass::cli
