// The tokens of PTX, read one at a time.
#pragma once

#include <string_view>

#include "core/support/diagnostic.h"

namespace warpglass::ptx {

struct Token {
    // A word may hold dots, as an opcode does. A directive starts with one, and ends at the next.
    enum class Kind : uint8_t { word, directive, number, string, mark, end };

    Kind kind = Kind::end;
    std::string_view text;
    Span span;
};

// Its errors are `syntax` UserErrors.
class Lexer {
public:
    explicit Lexer(std::string_view text) : text_(text) { advance(); }

    const Token& peek() const { return token_; }
    bool at(std::string_view text) const { return token_.text == text; }
    bool at(Token::Kind kind) const { return token_.kind == kind; }

    Token take();
    bool take(std::string_view text);
    void expect(std::string_view text);
    Token expect(Token::Kind kind, const Message& what);
    [[noreturn]] void refuse_token(const Message& expected) const;

private:
    char letter(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    void skip(size_t count);
    void skip_blanks();
    size_t word_length() const;
    size_t number_length() const;
    size_t string_length() const;
    Span here(size_t length) const;
    void advance();

    std::string_view text_;
    size_t at_ = 0;
    int line_ = 1;
    int column_ = 1;
    Token token_;
};

}  // namespace warpglass::ptx
