#include "core/inspect/layouts/notation.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/inspect/layouts/notations.h"
#include "core/inspect/layouts/tables.h"

namespace warpglass::layouts {
namespace {

constexpr size_t most_text_bytes = 4096;

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' ||
           static_cast<unsigned char>(letter) >= 0x80;
}

size_t token_length(std::string_view text) {
    if (text.starts_with("->") || text.starts_with("::")) {
        return 2;
    }
    const size_t sign = text.starts_with("_-") ? 2 : size_t{text.starts_with('-')};
    return std::max<size_t>(1, std::find_if_not(text.begin() + sign, text.end(), is_in_word) - text.begin());
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
    std::vector<Token> tokens;
    while (!text.empty()) {
        const bool is_comment = text.starts_with("//");
        const size_t length = is_comment ? std::min(text.find('\n'), text.size()) : token_length(text);
        if (!is_comment && std::isspace(static_cast<unsigned char>(text.front())) == 0) {
            Token& token = tokens.emplace_back(Token{.text = std::string(text.substr(0, length))});
            int64_t number = 0;
            const char* const digits = text.data() + size_t{text.starts_with('_')};
            if (std::from_chars(digits, text.data() + length, number).ec == std::errc()) {
                token.number = number;
            }
        }
        text.remove_prefix(length);
    }
    tokens.emplace_back();
    return tokens;
}

BufferEntry pasted_entry(const Shape& shape, DType dtype) {
    return {.name = "tile", .dtype = dtype, .shape = shape};
}

std::string numbers_text(const Shape& numbers, std::string_view separator) {
    std::vector<std::string> texts;
    for (const int64_t number : numbers) {
        texts.push_back(std::to_string(number));
    }
    return join(texts, separator);
}

void refuse_strides(std::string_view notation) {
    refuse(
        Code::usage, {},
        say("This layout is not a sum of strides, under at most one swizzle, so it is not written for {0}.",
            notation));
}

std::string print_layout(const BufferView& view, Notation notation) {
    check_shape(view.window.extents);
    switch (notation) {
    case Notation::cute:
        return cute_text(view);
    case Notation::triton:
        return triton_text(view);
    case Notation::tilelang:
        break;
    }
    return tilelang_text(view);
}

BufferView parse_layout(std::string_view text, const Reading& reading) {
    if (text.size() > most_text_bytes) {
        refuse(Code::usage, {},
               say("A layout's text may have {0} bytes, and this has {1}.", most_text_bytes, text.size()));
    }
    if (text.find("lambda") != std::string_view::npos || text.find("Fragment(") != std::string_view::npos) {
        return parse_tilelang(text, reading);
    }
    return is_triton(text) ? parse_triton(text, reading) : parse_cute(text, reading);
}

Shape parse_tile(std::string_view text) {
    std::string spaced(text);
    for (size_t at = spaced.find("×"); at != std::string::npos; at = spaced.find("×")) {
        spaced.replace(at, std::string_view("×").size(), " ");
    }
    std::ranges::replace_if(
        spaced,
        [](char letter) { return std::string_view("xX*,()[]").find(letter) != std::string_view::npos; }, ' ');
    Shape shape;
    for (const Token& token : tokens_of(spaced)) {
        if (token.number) {
            shape.push_back(*token.number);
        } else if (!token.text.empty()) {
            refuse(Code::usage, {}, say("Write the tile's shape as `16 x 8`, not as `{0}`.", text));
        }
    }
    return shape;
}

}  // namespace warpglass::layouts
