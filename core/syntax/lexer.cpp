#include "core/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/syntax/literals.h"
#include "core/syntax/utf8.h"

namespace warpglass::syntax {
namespace {

constexpr auto keywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

// Longest first.
constexpr auto compound_symbols = std::to_array<std::string_view>(
    {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==",
     "!=",  "->",  ":=",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "@="});
constexpr std::string_view simple_symbols = "+-*/%&|^~<>=.,:;@!";
constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

// The blocks of spaces, punctuation and symbols that come with text pasted from a page. Every other
// character beyond ASCII counts as a letter.
constexpr auto non_letters = std::to_array<std::pair<uint32_t, uint32_t>>({{0x80, 0xA9},
                                                                           {0xAB, 0xB4},
                                                                           {0xB6, 0xB6},
                                                                           {0xB8, 0xB9},
                                                                           {0xBB, 0xBF},
                                                                           {0xD7, 0xD7},
                                                                           {0xF7, 0xF7},
                                                                           {0x2000, 0x206F},
                                                                           {0x20A0, 0x20CF},
                                                                           {0x2190, 0x2BFF},
                                                                           {0x3000, 0x3004},
                                                                           {0x3008, 0x3020},
                                                                           {0xFEFF, 0xFF0F},
                                                                           {0xFF1A, 0xFF20},
                                                                           {0xFF3B, 0xFF3E},
                                                                           {0xFF5B, 0xFF65},
                                                                           {0x1F000, 0x1FAFF}});

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_name_character(uint32_t code) {
    if (code < 0x80) {
        return code == '_' || is_digit(static_cast<char>(code)) ||
               ((code | 0x20U) >= 'a' && (code | 0x20U) <= 'z');
    }
    return std::none_of(non_letters.begin(), non_letters.end(),
                        [&](const auto& block) { return code >= block.first && code <= block.second; });
}

// Python refuses an indentation whose meaning depends on the width of a tab, so both widths are kept.
struct Indentation {
    int wide = 0;
    int narrow = 0;
};

struct Quoting {
    std::string_view quotes;
    bool raw = false;
    Span start;
};

class Lexer {
public:
    Lexer(std::string_view text, int first_line) : text_(text), line_(first_line) {}

    Tokens run() {
        try {
            while (at_ < text_.size()) {
                read_line();
            }
            mark();
            for (size_t level = 1; level < indents_.size(); ++level) {
                add(TokenKind::dedent);
            }
            add(TokenKind::end);
        } catch (const UserError& error) {
            result_.error = error.diagnostic();
            result_.tokens.push_back({TokenKind::error, {}, error.diagnostic().span});
        }
        return std::move(result_);
    }

private:
    char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    bool sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
    bool ended() const { return at_ >= text_.size(); }
    Span here() const { return {line_, column_, line_, column_ + 1}; }

    void advance(size_t bytes = 1) {
        for (; bytes > 0 && !ended(); --bytes) {
            const char byte = text_[at_++];
            if (byte == '\n') {
                ++line_;
                column_ = 1;
            } else if (!continues_character(byte)) {
                ++column_;
            }
        }
    }

    void mark() {
        start_ = at_;
        start_span_ = here();
    }

    Token marked(TokenKind kind) const {
        return {
            kind, text_.substr(start_, at_ - start_), {start_span_.line, start_span_.column, line_, column_}};
    }

    void add(TokenKind kind) { result_.tokens.push_back(marked(kind)); }

    void add_symbol(size_t length) {
        mark();
        advance(length);
        add(TokenKind::symbol);
    }

    void read_line() {
        Indentation found;
        for (; peek() == ' ' || peek() == '\t' || peek() == '\f'; advance()) {
            found.wide = peek() == '\t' ? ((found.wide / 8) + 1) * 8 : found.wide + 1;
            found = peek() == '\f' ? Indentation{} : Indentation{found.wide, found.narrow + 1};
        }
        skip_blanks();
        if (!ended() && peek() != '\n') {
            indent_to(found);
            for (; !ended() && peek() != '\n'; skip_blanks()) {
                read_token();
            }
            if (!brackets_.empty()) {
                refuse_unclosed();
            }
            result_.tokens.push_back({TokenKind::newline, {}, here()});
        }
        advance();
    }

    [[noreturn]] void refuse_unclosed() const {
        refuse(Code::syntax, brackets_.back().span,
               say("This `{0}` is never closed.", brackets_.back().text));
    }

    void indent_to(Indentation found) {
        mark();
        if (indents_.empty()) {
            indents_.push_back(found);
        } else if (found.wide > indents_.back().wide && found.narrow > indents_.back().narrow) {
            indents_.push_back(found);
            add(TokenKind::indent);
        }
        if (indents_.size() > max_nesting) {
            refuse_nesting(here());
        }
        while (indents_.size() > 1 && found.wide < indents_.back().wide) {
            indents_.pop_back();
            add(TokenKind::dedent);
        }
        if (found.wide != indents_.back().wide || found.narrow != indents_.back().narrow) {
            refuse(Code::syntax, here(),
                   say("This line's indentation matches no block above it. Indent it as its neighbours are, "
                       "with "
                       "the same tabs or spaces."));
        }
    }

    void skip_blanks() {
        while (true) {
            const char next = peek();
            if (next == ' ' || next == '\t' || next == '\f' || (next == '\n' && !brackets_.empty())) {
                advance();
            } else if (next == '\\' && peek(1) == '\n' && at_ + 2 < text_.size()) {
                advance(2);
            } else if (next == '#') {
                mark();
                advance(std::min(text_.find('\n', at_), text_.size()) - at_);
                result_.comments.push_back(marked(TokenKind::string));
            } else {
                return;
            }
        }
    }

    void read_token() {
        mark();
        const char first = peek();
        if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
            read_number();
        } else if (first == '"' || first == '\'') {
            read_string("");
        } else if (is_name_character(character_at(text_, at_).code)) {
            read_word();
        } else {
            read_symbol();
        }
    }

    void skip_name() {
        while (!ended()) {
            const Character next = character_at(text_, at_);
            if (!is_name_character(next.code)) {
                return;
            }
            advance(next.bytes);
        }
    }

    void read_word() {
        skip_name();
        const std::string_view word = text_.substr(start_, at_ - start_);
        if ((peek() == '"' || peek() == '\'') && is_string_prefix(word)) {
            read_string(word);
        } else {
            add(std::binary_search(keywords.begin(), keywords.end(), word) ? TokenKind::keyword
                                                                           : TokenKind::name);
        }
    }

    void read_number() {
        const size_t length = number_length(text_.substr(at_));
        advance(length);
        // Python still lets a keyword touch a number: `1if x else 2`.
        const bool before_keyword = sees("and") || sees("else") || sees("for") || sees("if") || sees("in") ||
                                    sees("is") || sees("not") || sees("or");
        if (length == 0 ||
            (!ended() && !before_keyword && is_name_character(character_at(text_, at_).code))) {
            skip_name();
            const Token bad = marked(TokenKind::number);
            refuse(Code::syntax, bad.span, say("`{0}` is not a number.", bad.text));
        }
        add(TokenKind::number);
    }

    void read_symbol() {
        if (openers.find(peek()) != std::string_view::npos) {
            open_bracket();
            return;
        }
        if (closers.find(peek()) != std::string_view::npos) {
            close_bracket();
            return;
        }
        const auto* compound =
            std::find_if(compound_symbols.begin(), compound_symbols.end(),
                         [&](std::string_view symbol) { return symbol[0] == peek() && sees(symbol); });
        if (compound != compound_symbols.end()) {
            add_symbol(compound->size());
        } else if (simple_symbols.find(peek()) != std::string_view::npos) {
            add_symbol(1);
        } else {
            refuse(Code::syntax, here(),
                   say("The character {0} cannot stand outside a string or a comment. Remove it, or type its "
                       "ASCII form.",
                       describe_character(character_at(text_, at_).code)));
        }
    }

    void open_bracket() {
        if (brackets_.size() >= max_nesting) {
            refuse_nesting(here());
        }
        add_symbol(1);
        brackets_.push_back(result_.tokens.back());
    }

    void close_bracket() {
        if (brackets_.empty()) {
            refuse(Code::syntax, here(), say("This `{0}` closes nothing.", text_.substr(at_, 1)));
        }
        const Token& opener = brackets_.back();
        if (openers.find(opener.text[0]) != closers.find(peek())) {
            refuse(Code::syntax, here(),
                   say("This `{0}` does not match the `{1}` on line {2}.", text_.substr(at_, 1), opener.text,
                       opener.span.line));
        }
        brackets_.pop_back();
        add_symbol(1);
    }

    void require_open(const Quoting& quoting) const {
        if (ended() || (peek() == '\n' && quoting.quotes.size() == 1)) {
            refuse(Code::syntax, quoting.start,
                   say("This string is never closed. End it with {0}.", quoting.quotes));
        }
    }

    void read_string(std::string_view prefix) {
        const size_t quote_count = peek(1) == peek() && peek(2) == peek() ? 3 : 1;
        const Quoting quoting{text_.substr(at_, quote_count), has_prefix(prefix, 'r'), here()};
        advance(quote_count);
        if (has_prefix(prefix, 'f')) {
            add(TokenKind::fstring_start);
            read_formatted(quoting, false);
            advance(quote_count);
            add(TokenKind::fstring_end);
            return;
        }
        while (peek() != quoting.quotes[0] || !sees(quoting.quotes)) {
            require_open(quoting);
            advance(peek() == '\\' ? 2 : 1);
        }
        advance(quote_count);
        add(TokenKind::string);
    }

    void skip_formatted_text(const Quoting& quoting, bool in_format) {
        while (!sees(quoting.quotes)) {
            require_open(quoting);
            if (!quoting.raw && sees("\\N{")) {
                advance(std::min(text_.find_first_of("}\n", at_), text_.size()) - at_ + 1);
            } else if (peek() == '\\') {
                advance(peek(1) == '{' || peek(1) == '}' ? 1 : 2);
            } else if (!in_format && (sees("{{") || sees("}}"))) {
                advance(2);
            } else if (peek() == '{' || peek() == '}') {
                return;
            } else {
                advance();
            }
        }
    }

    // Up to the closing quotes or, in a format specification, to the brace that ends its field.
    void read_formatted(const Quoting& quoting, bool in_format) {
        while (true) {
            mark();
            skip_formatted_text(quoting, in_format);
            if (at_ > start_) {
                add(TokenKind::fstring_text);
            }
            mark();
            if (peek() == '{') {
                read_field(quoting);
            } else if ((peek() == '}') == in_format) {
                return;
            } else if (in_format) {
                refuse_unclosed();
            } else {
                refuse(Code::syntax, here(),
                       say("A closing brace in an f-string closes nothing. Double it to print one."));
            }
        }
    }

    void read_field(const Quoting& quoting) {
        open_bracket();
        const size_t depth = brackets_.size();
        while (brackets_.size() >= depth) {
            skip_blanks();
            if (ended()) {
                refuse_unclosed();
            }
            if (brackets_.size() == depth && peek() == ':') {
                add_symbol(1);
                read_formatted(quoting, true);
            }
            read_token();
        }
    }

    std::string_view text_;
    size_t at_ = 0;
    int line_;
    int column_ = 1;
    size_t start_ = 0;
    Span start_span_;
    std::vector<Indentation> indents_;
    std::vector<Token> brackets_;
    Tokens result_;
};

}  // namespace

Tokens tokenize(std::string_view text, int first_line) {
    return Lexer(text, first_line).run();
}

void refuse_nesting(Span span) {
    refuse(Code::limit, span, say("This is nested more than {0} deep. Name some of its parts.", max_nesting));
}

}  // namespace warpglass::syntax
