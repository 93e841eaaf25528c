// Python 3.12's tokens. An f-string is a start, its text pieces and the tokens of its fields, and an end.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass::syntax {

// Of brackets, of blocks, and of expressions within each other.
inline constexpr int max_nesting = 200;

enum class TokenKind : uint8_t {
    name,
    keyword,
    number,
    string,  // with its prefix and quotes
    fstring_start,
    fstring_text,
    fstring_end,
    symbol,
    newline,
    indent,
    dedent,
    end,
    error,
};

struct Token {
    TokenKind kind = TokenKind::end;
    std::string_view text;
    Span span;
};

struct Tokens {
    std::vector<Token> tokens;  // the last is `end`, or `error`
    std::optional<Diagnostic> error;
    std::vector<Token> comments;
};

// `text` is valid UTF-8 and starts at line `first_line`. Its first statement's indentation is the margin.
Tokens tokenize(std::string_view text, int first_line = 1);

[[noreturn]] void refuse_nesting(Span span);

}  // namespace warpglass::syntax
