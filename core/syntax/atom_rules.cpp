// Literals, displays and comprehensions.
#include <algorithm>
#include <utility>

#include "core/syntax/grammar.h"
#include "core/syntax/literals.h"

namespace warpglass::syntax {
namespace {

std::string_view prefix_of(const Token& token) {
    return token.text.substr(0, token.text.find_first_of("\"'"));
}

std::string value_of_string(const Token& token) {
    const std::string_view prefix = prefix_of(token);
    const std::string_view quoted = token.text.substr(prefix.size());
    const size_t quotes = quoted.starts_with(R"(""")") || quoted.starts_with("'''") ? 3 : 1;
    return unescape(quoted.substr(quotes, quoted.size() - (2 * quotes)), prefix, token.span);
}

}  // namespace

const Node* Grammar::atom() {
    const Token& token = peek();
    if (token.kind == TokenKind::name) {
        return name();
    }
    if (token.kind == TokenKind::number) {
        return number();
    }
    if (token.kind == TokenKind::string || token.kind == TokenKind::fstring_start) {
        return strings();
    }
    if (sees("(")) {
        return parenthesized();
    }
    if (accept("[")) {
        return display(NodeKind::list, sees("]") ? nullptr : starred_named_expression(), token.span, "]");
    }
    if (sees("{")) {
        return braced();
    }
    if (!accept("None") && !accept("True") && !accept("False") && !accept("...")) {
        expected(say("a value"));
    }
    return make(NodeKind::constant, token.span, {}, token.text);
}

const Node* Grammar::number() {
    if (!sees(TokenKind::number)) {
        expected(say("a number"));
    }
    const Token& token = take();
    if (is_integer_literal(token.text)) {
        return make(NodeKind::integer, token.span, {}, token.text);
    }
    const bool imaginary = token.text.ends_with('j') || token.text.ends_with('J');
    return make(imaginary ? NodeKind::imaginary : NodeKind::real, token.span, {}, token.text);
}

const Node* Grammar::strings() {
    const Span start = peek().span;
    const bool is_bytes = has_prefix(prefix_of(peek()), 'b');
    bool formatted = false;
    Nodes pieces;
    while (sees(TokenKind::string) || sees(TokenKind::fstring_start)) {
        const Token& token = take();
        if (has_prefix(prefix_of(token), 'b') != is_bytes) {
            refuse(Code::syntax, token.span,
                   say("Bytes and text cannot be joined. Give both the same prefix."));
        }
        if (token.kind == TokenKind::string) {
            pieces.push_back(make(NodeKind::string, token.span, {}, value_of_string(token)));
            continue;
        }
        formatted = true;
        formatted_pieces(pieces, prefix_of(token));
        if (!sees(TokenKind::fstring_end)) {
            expected(say("the end of the string"));
        }
        take();
    }
    if (formatted) {
        return make(NodeKind::fstring, start, std::move(pieces));
    }
    std::string text;
    for (const Node* piece : pieces) {
        text += piece->text;
    }
    return make(is_bytes ? NodeKind::bytes : NodeKind::string, start, {}, text);
}

void Grammar::formatted_pieces(Nodes& pieces, std::string_view prefix) {
    while (sees(TokenKind::fstring_text) || sees("{")) {
        if (sees("{")) {
            field(pieces, prefix);
        } else {
            const Token& token = take();
            pieces.push_back(
                make(NodeKind::string, token.span, {}, unescape(token.text, prefix, token.span)));
        }
    }
}

void Grammar::field(Nodes& pieces, std::string_view prefix) {
    const Token& opener = take();
    const Node* value = expressions_or_yield();
    std::string conversion;
    if (accept("=") && !sees(TokenKind::error)) {
        const std::string_view label(opener.text.end(), peek().text.begin());
        pieces.push_back(make(NodeKind::string, opener.span, {}, label));
        conversion = sees(":") ? "" : "r";
    }
    if (accept("!")) {
        const bool touches = peek().span.line == last_.end_line && peek().span.column == last_.end_column;
        if (!touches || (!sees("r") && !sees("s") && !sees("a"))) {
            expected(say("the conversion `r`, `s` or `a`"));
        }
        conversion = take().text;
    }
    const Node* format = nullptr;
    if (accept(":")) {
        const Span start = peek().span;
        Nodes parts;
        formatted_pieces(parts, prefix);
        format = make(NodeKind::fstring, start, std::move(parts));
    }
    expect("}");
    pieces.push_back(make(NodeKind::field, opener.span, {value, format}, conversion));
}

const Node* Grammar::parenthesized() {
    const Span start = take().span;
    if (sees(")")) {
        return display(NodeKind::tuple, nullptr, start, ")");
    }
    if (sees("yield")) {
        const Node* yielded = expressions_or_yield();
        expect(")");
        return yielded;
    }
    const Node* first = starred_named_expression();
    if (first->kind == NodeKind::starred && !sees(",")) {
        expected(verbatim("`,`"));
    }
    return accept(")") ? first : display(NodeKind::tuple, first, start, ")");
}

const Node* Grammar::display(NodeKind kind, const Node* first, Span start, std::string_view closer) {
    Nodes elements;
    if (first != nullptr && sees_comprehension()) {
        elements = comprehension(first);
        expect(closer);
        const std::string_view opener =
            std::string_view("([{").substr(std::string_view(")]}").find(closer), 1);
        return make(NodeKind::comprehension, start, std::move(elements), opener);
    }
    if (first != nullptr) {
        elements.push_back(first);
        while (accept(",") && !sees(closer)) {
            elements.push_back(kind == NodeKind::dict ? dict_entry() : starred_named_expression());
        }
    }
    if (!accept(closer)) {
        expected(say("`,` or `{0}`", closer));
    }
    return make(kind, start, std::move(elements));
}

const Node* Grammar::braced() {
    const Span start = take().span;
    if (sees("}") || sees("**")) {
        return display(NodeKind::dict, sees("}") ? nullptr : dict_entry(), start, "}");
    }
    const Node* first = starred_named_expression();
    if (first->kind != NodeKind::starred && accept(":")) {
        return display(NodeKind::dict, make(NodeKind::pair, first->span, {first, expression()}), start, "}");
    }
    return display(NodeKind::set, first, start, "}");
}

const Node* Grammar::dict_entry() {
    const Span start = peek().span;
    if (accept("**")) {
        return make(NodeKind::double_starred, start, {arithmetic(1)});
    }
    const Node* key = expression();
    expect(":");
    return make(NodeKind::pair, start, {key, expression()});
}

bool Grammar::sees_comprehension() const {
    return sees("for") || (sees("async") && sees("for", 1));
}

Grammar::Nodes Grammar::comprehension(const Node* element) {
    if (element->kind == NodeKind::starred || element->kind == NodeKind::double_starred) {
        refuse(Code::syntax, element->span,
               say("A comprehension cannot unpack its element. Add another `for`."));
    }
    Nodes parts{element};
    while (sees_comprehension()) {
        const Span start = peek().span;
        if (parts.size() > max_nesting) {
            refuse_nesting(start);
        }
        accept("async");
        take();
        Nodes clause{targets()};
        expect("in");
        do {
            clause.push_back(disjunction());
        } while (accept("if"));
        parts.push_back(make(NodeKind::for_clause, start, std::move(clause)));
    }
    return parts;
}

}  // namespace warpglass::syntax
