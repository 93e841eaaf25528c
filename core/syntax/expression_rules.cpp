// Operators, calls, subscripts and parameter lists.
#include <algorithm>
#include <array>
#include <utility>

#include "core/syntax/grammar.h"

namespace warpglass::syntax {
namespace {

constexpr auto operator_levels = std::to_array<std::pair<std::string_view, int>>({{"|", 1},
                                                                                  {"^", 2},
                                                                                  {"&", 3},
                                                                                  {"<<", 4},
                                                                                  {">>", 4},
                                                                                  {"+", 5},
                                                                                  {"-", 5},
                                                                                  {"*", 6},
                                                                                  {"/", 6},
                                                                                  {"//", 6},
                                                                                  {"%", 6},
                                                                                  {"@", 6}});
constexpr auto comparisons = std::to_array<std::string_view>({"<", ">", "==", "!=", "<=", ">=", "in", "is"});
constexpr auto expression_starts = std::to_array<std::string_view>(
    {"(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False"});

// 0 for a token that is no binary operator.
int level_of(const Token& token) {
    if (token.kind == TokenKind::symbol) {
        for (const auto& [spelling, level] : operator_levels) {
            if (spelling[0] == token.text[0] && spelling == token.text) {
                return level;
            }
        }
    }
    return 0;
}

void check_argument_order(const Grammar::Nodes& arguments) {
    bool named = false;
    bool unpacked = false;
    for (const Node* argument : arguments) {
        const bool is_named =
            argument->kind == NodeKind::keyword || argument->kind == NodeKind::double_starred;
        if (!is_named && (argument->kind == NodeKind::starred ? unpacked : named)) {
            refuse(Code::syntax, argument->span,
                   say("An argument without a name follows one with a name. Name it, or move it forward."));
        }
        named = named || is_named;
        unpacked = unpacked || argument->kind == NodeKind::double_starred;
    }
}

void check_parameter_order(const Grammar::Nodes& parameters) {
    const Node* previous = nullptr;
    for (const Node* parameter : parameters) {
        const bool lacks_default = previous != nullptr && parameter->kind == NodeKind::parameter &&
                                   previous->children[1] != nullptr && parameter->children[1] == nullptr;
        if (lacks_default || (previous != nullptr && previous->kind == NodeKind::options_parameter)) {
            refuse(Code::syntax, parameter->span,
                   say("The parameter `{0}` cannot follow `{1}`. Move it forward.", parameter->text,
                       previous->text));
        }
        previous = parameter;
    }
}

}  // namespace

bool Grammar::starts_expression() const {
    const Token& token = peek();
    if (token.kind == TokenKind::symbol || token.kind == TokenKind::keyword) {
        return std::find(expression_starts.begin(), expression_starts.end(), token.text) !=
               expression_starts.end();
    }
    return token.kind == TokenKind::name || token.kind == TokenKind::number ||
           token.kind == TokenKind::string || token.kind == TokenKind::fstring_start;
}

const Node* Grammar::comma_list(Rule element) {
    const Span start = peek().span;
    const Node* first = (this->*element)();
    if (!sees(",")) {
        return first;
    }
    Nodes elements{first};
    while (accept(",") && (starts_expression() || (element == &Grammar::slice && sees(":")))) {
        elements.push_back((this->*element)());
    }
    return make(NodeKind::tuple, start, std::move(elements));
}

const Node* Grammar::expressions() {
    return comma_list(&Grammar::starred_expression);
}

const Node* Grammar::expressions_or_yield() {
    const Span start = peek().span;
    if (!accept("yield")) {
        return expressions();
    }
    if (accept("from")) {
        return make(NodeKind::yield, start, {expression()}, "from");
    }
    return make(NodeKind::yield, start, {starts_expression() ? expressions() : nullptr});
}

const Node* Grammar::starred_expression() {
    const Span start = peek().span;
    return accept("*") ? make(NodeKind::starred, start, {arithmetic(1)}) : expression();
}

const Node* Grammar::starred_named_expression() {
    return sees("*") ? starred_expression() : named_expression();
}

const Node* Grammar::named_expression() {
    if (!sees(":=", 1)) {
        return expression();
    }
    const Node* bound = name();
    take();
    return make(NodeKind::walrus, bound->span, {bound, expression()});
}

const Node* Grammar::expression() {
    const Nested nested(*this);
    const Span start = peek().span;
    if (accept("lambda")) {
        return make(NodeKind::lambda, start, {parameters(":"), expression()});
    }
    const Node* value = disjunction();
    if (!accept("if")) {
        return value;
    }
    const Node* condition = disjunction();
    expect("else");
    return make(NodeKind::conditional, start, {condition, value, expression()});
}

const Node* Grammar::logical(std::string_view word, Rule operand) {
    const Span start = peek().span;
    const Node* first = (this->*operand)();
    if (!sees(word)) {
        return first;
    }
    Nodes operands{first};
    while (accept(word)) {
        operands.push_back((this->*operand)());
    }
    return make(NodeKind::logical, start, std::move(operands), word);
}

const Node* Grammar::disjunction() {
    return logical("or", &Grammar::conjunction);
}

const Node* Grammar::conjunction() {
    return logical("and", &Grammar::inversion);
}

const Node* Grammar::inversion() {
    const Span start = peek().span;
    if (!accept("not")) {
        return comparison();
    }
    const Nested nested(*this);
    return make(NodeKind::unary, start, {inversion()}, "not");
}

const Node* Grammar::comparison() {
    const auto compares = [&] {
        return (sees("not") && sees("in", 1)) ||
               std::find(comparisons.begin(), comparisons.end(), peek().text) != comparisons.end();
    };
    const Span start = peek().span;
    const Node* first = arithmetic(1);
    if (!compares()) {
        return first;
    }
    Nodes links{first};
    while (compares()) {
        const Token& token = take();
        std::string spelling(token.text);
        if (spelling == "not" || (spelling == "is" && sees("not"))) {
            spelling += " " + std::string(take().text);
        }
        links.push_back(make(NodeKind::comparison, token.span, {arithmetic(1)}, spelling));
    }
    return make(NodeKind::chain, start, std::move(links));
}

const Node* Grammar::arithmetic(int lowest_level) {
    const Span start = peek().span;
    const Node* left = factor();
    for (int level = level_of(peek()); level >= lowest_level; level = level_of(peek())) {
        const std::string_view spelling = take().text;
        left = make(NodeKind::binary, start, {left, arithmetic(level + 1)}, spelling);
    }
    return left;
}

const Node* Grammar::factor() {
    const Span start = peek().span;
    if (sees("-") || sees("+") || sees("~")) {
        const Nested nested(*this);
        const std::string_view spelling = take().text;
        return make(NodeKind::unary, start, {factor()}, spelling);
    }
    const Node* base = accept("await") ? make(NodeKind::await, start, {primary()}) : primary();
    if (!accept("**")) {
        return base;
    }
    const Nested nested(*this);
    return make(NodeKind::binary, start, {base, factor()}, "**");
}

const Node* Grammar::primary() {
    const Span start = peek().span;
    const Node* value = atom();
    while (true) {
        if (accept(".")) {
            const Node* member = name();
            value = make(NodeKind::attribute, start, {value}, member->text);
        } else if (accept("(")) {
            value = call(value, start);
        } else if (accept("[")) {
            const Node* index = comma_list(&Grammar::slice);
            if (index->kind == NodeKind::starred) {
                index = make(NodeKind::tuple, index->span, {index});
            }
            expect("]");
            value = make(NodeKind::subscript, start, {value, index});
        } else {
            return value;
        }
    }
}

const Node* Grammar::call(const Node* callee, Span start) {
    Nodes arguments;
    while (!sees(")")) {
        arguments.push_back(argument());
        if (arguments.size() == 1 && arguments[0]->kind != NodeKind::keyword && sees_comprehension()) {
            arguments[0] =
                make(NodeKind::comprehension, arguments[0]->span, comprehension(arguments[0]), "(");
            break;
        }
        if (!accept(",")) {
            break;
        }
    }
    if (!accept(")")) {
        expected(say("`,` or `{0}`", ")"));
    }
    check_argument_order(arguments);
    arguments.insert(arguments.begin(), callee);
    return make(NodeKind::call, start, std::move(arguments));
}

const Node* Grammar::argument() {
    const Span start = peek().span;
    if (accept("*")) {
        return make(NodeKind::starred, start, {expression()});
    }
    if (accept("**")) {
        return make(NodeKind::double_starred, start, {expression()});
    }
    if (sees(TokenKind::name) && sees("=", 1)) {
        const std::string_view keyword = take().text;
        take();
        return make(NodeKind::keyword, start, {expression()}, keyword);
    }
    return named_expression();
}

const Node* Grammar::slice() {
    const Span start = peek().span;
    if (accept("*")) {
        return make(NodeKind::starred, start, {expression()});
    }
    const Node* first = sees(":") ? nullptr : named_expression();
    if (!accept(":")) {
        return first;
    }
    const Node* stop = starts_expression() ? expression() : nullptr;
    const Node* step = accept(":") && starts_expression() ? expression() : nullptr;
    return make(NodeKind::slice, start, {first, stop, step});
}

const Node* Grammar::target() {
    const Span start = peek().span;
    const Node* found = accept("*") ? make(NodeKind::starred, start, {primary()}) : primary();
    require_target(*found);
    return found;
}

const Node* Grammar::targets() {
    return comma_list(&Grammar::target);
}

const Node* Grammar::parameters(std::string_view closer) {
    const Span start = peek().span;
    const bool annotated = closer == ")";
    NodeKind plain = NodeKind::parameter;
    Nodes found;
    while (!sees(closer)) {
        if (accept("**")) {
            found.push_back(parameter(NodeKind::options_parameter, annotated));
        } else if (plain == NodeKind::parameter && accept("*")) {
            plain = NodeKind::keyword_parameter;
            found.push_back(parameter(accept(",") ? plain : NodeKind::rest_parameter, annotated));
        } else if (found.empty() || plain != NodeKind::parameter || !accept("/")) {
            found.push_back(parameter(plain, annotated));
        }
        if (!accept(",")) {
            break;
        }
    }
    expect(closer);
    check_parameter_order(found);
    return make(NodeKind::group, start, std::move(found));
}

const Node* Grammar::parameter(NodeKind kind, bool annotated) {
    const Node* bound = name();
    const Node* annotation = nullptr;
    if (annotated && accept(":")) {
        annotation = kind == NodeKind::rest_parameter ? starred_expression() : expression();
    }
    const bool single = kind == NodeKind::parameter || kind == NodeKind::keyword_parameter;
    return make(kind, bound->span, {annotation, single && accept("=") ? expression() : nullptr}, bound->text);
}

}  // namespace warpglass::syntax
