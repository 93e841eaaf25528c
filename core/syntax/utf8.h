// Code points in UTF-8 text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/support/span.h"

namespace warpglass::syntax {

constexpr bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

struct Character {
    uint32_t code = 0;
    size_t bytes = 0;  // 0 if the text is not valid here
};

Character character_at(std::string_view text, size_t offset);
void append_character(std::string& text, uint32_t code);

// Of the one character at this byte offset.
Span span_at(std::string_view text, size_t offset);

}  // namespace warpglass::syntax
