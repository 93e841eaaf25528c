#include "core/ptx/lexer.h"

#include <algorithm>

namespace warpglass::ptx {
namespace {

constexpr size_t longest_quoted = 40;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_of_a_name(char letter) {
    const int lower = letter | 0x20;
    return (lower >= 'a' && lower <= 'z') || is_digit(letter) || letter == '_' || letter == '$';
}

}  // namespace

Token Lexer::take() {
    const Token taken = token_;
    advance();
    return taken;
}

bool Lexer::take(std::string_view text) {
    const bool found = at(text);
    if (found) {
        advance();
    }
    return found;
}

void Lexer::expect(std::string_view text) {
    if (!take(text)) {
        refuse_token(say("`{0}`", text));
    }
}

Token Lexer::expect(Token::Kind kind, const Message& what) {
    if (!at(kind)) {
        refuse_token(what);
    }
    return take();
}

void Lexer::refuse_token(const Message& expected) const {
    refuse(Code::syntax, token_.span,
           at(Token::Kind::end) ? say("The PTX ends where it needs {0}.", expected)
                                : say("The PTX needs {0} here, and has `{1}`.", expected,
                                      token_.text.substr(0, longest_quoted)));
}

void Lexer::skip(size_t count) {
    for (const char passed : text_.substr(at_, count)) {
        line_ += passed == '\n' ? 1 : 0;
        column_ = passed == '\n' ? 1 : column_ + ((passed & 0xC0) != 0x80 ? 1 : 0);
        ++at_;
    }
}

// NVRTC ends its text with a zero byte.
void Lexer::skip_blanks() {
    while (at_ < text_.size()) {
        if (letter() == '/' && letter(1) == '/') {
            skip(text_.find('\n', at_) - at_);
        } else if (letter() == '/' && letter(1) == '*') {
            const size_t end = text_.find("*/", at_ + 2);
            if (end == std::string_view::npos) {
                refuse(Code::syntax, here(2), say("This comment never ends."));
            }
            skip(end + 2 - at_);
        } else if (letter() == ' ' || (letter() >= '\t' && letter() <= '\r') ||
                   (letter() == '\0' && at_ + 1 == text_.size())) {
            skip(1);
        } else {
            return;
        }
    }
}

size_t Lexer::word_length() const {
    size_t length = 1;
    while (true) {
        if (letter(length) == ':' && letter(length + 1) == ':') {
            length += 2;
        } else if (is_of_a_name(letter(length)) || (letter(length) == '.' && letter() != '.')) {
            ++length;
        } else {
            return length;
        }
    }
}

size_t Lexer::number_length() const {
    const bool is_decimal = !is_of_a_name(letter(1)) || is_digit(letter(1)) || (letter(1) | 0x20) == 'e';
    size_t length = 1;
    while (is_of_a_name(letter(length)) || letter(length) == '.' ||
           (is_decimal && (letter(length - 1) | 0x20) == 'e' &&
            (letter(length) == '-' || letter(length) == '+'))) {
        ++length;
    }
    return length;
}

size_t Lexer::string_length() const {
    size_t length = 1;
    for (; letter(length) != '"'; length += letter(length) == '\\' ? 2 : 1) {
        if (at_ + length >= text_.size() || letter(length) == '\n') {
            refuse(Code::syntax, here(1), say("This string never ends."));
        }
    }
    return length + 1;
}

Span Lexer::here(size_t length) const {
    return {line_, column_, line_, column_ + static_cast<int>(length)};
}

void Lexer::advance() {
    using Kind = Token::Kind;
    skip_blanks();
    const char first = letter();
    Kind kind = Kind::mark;
    size_t length = 1;
    if (at_ >= text_.size()) {
        kind = Kind::end;
        length = 0;
    } else if (is_digit(first)) {
        kind = Kind::number;
        length = number_length();
    } else if (is_of_a_name(first) || ((first == '%' || first == '.') && is_of_a_name(letter(1)))) {
        kind = first == '.' ? Kind::directive : Kind::word;
        length = word_length();
    } else if (first == '"') {
        kind = Kind::string;
        length = string_length();
    } else if (first <= ' ' || first > '~') {
        refuse(Code::syntax, here(1),
               say("PTX is ASCII text, and this byte is not. Give the PTX, not a cubin."));
    }
    token_ = {kind, text_.substr(at_, length), here(length)};
    skip(length);
}

}  // namespace warpglass::ptx
