#include "core/syntax/utf8.h"

#include <array>

namespace warpglass::syntax {
namespace {

// The first code point that needs each length.
constexpr std::array<uint32_t, 5> first_of_length{0, 0, 0x80, 0x800, 0x10000};

}  // namespace

Character character_at(std::string_view text, size_t offset) {
    const auto lead = static_cast<unsigned char>(text[offset]);
    if (lead < 0x80) {
        return {lead, 1};
    }
    size_t bytes = 0;
    while (bytes < 5 && (lead & (0x80U >> bytes)) != 0) {
        ++bytes;
    }
    if (bytes < 2 || bytes > 4 || offset + bytes > text.size()) {
        return {};
    }
    uint32_t code = lead & (0x7FU >> bytes);
    for (const char byte : text.substr(offset + 1, bytes - 1)) {
        if (!continues_character(byte)) {
            return {};
        }
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < first_of_length.at(bytes) || code > 0x10FFFF || is_surrogate) {
        return {};
    }
    return {code, bytes};
}

void append_character(std::string& text, uint32_t code) {
    size_t bytes = 1;
    while (bytes < 4 && code >= first_of_length.at(bytes + 1)) {
        ++bytes;
    }
    const uint32_t marker = bytes == 1 ? 0 : 0xFF00U >> bytes;
    text += static_cast<char>(marker | code >> (6 * (bytes - 1)));
    for (size_t rest = bytes - 1; rest-- > 0;) {
        text += static_cast<char>(0x80U | (code >> (6 * rest) & 0x3FU));
    }
}

Span span_at(std::string_view text, size_t offset) {
    int line = 1;
    int column = 1;
    for (const char byte : text.substr(0, offset)) {
        if (byte == '\n') {
            ++line;
            column = 1;
        } else if (!continues_character(byte)) {
            ++column;
        }
    }
    return {line, column, line, column + 1};
}

}  // namespace warpglass::syntax
