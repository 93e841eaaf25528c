// The match statement and its patterns.
#include <utility>

#include "core/syntax/grammar.h"

namespace warpglass::syntax {

const Node* Grammar::match_subject() {
    take();
    const Node* subject = comma_list(&Grammar::starred_named_expression);
    if (subject->kind == NodeKind::starred) {
        expected(verbatim("`,`"));
    }
    expect(":");
    if (!sees(TokenKind::newline)) {
        expected(say("the end of the line"));
    }
    take();
    return subject;
}

const Node* Grammar::match_statement(const Node* subject, Span start) {
    if (!sees(TokenKind::indent)) {
        expected(say("an indented block"));
    }
    take();
    Nodes parts{subject};
    while (!sees(TokenKind::dedent)) {
        const Span clause = peek().span;
        expect("case");
        const Node* wanted = comma_list(&Grammar::pattern);
        parts.push_back(make(NodeKind::match_case, clause,
                             {wanted, accept("if") ? named_expression() : nullptr, block()}));
    }
    take();
    return make(NodeKind::match, start, std::move(parts));
}

const Node* Grammar::pattern() {
    const Span start = peek().span;
    if (accept("*")) {
        return make(NodeKind::starred, start, {name()});
    }
    const Node* found = closed_pattern();
    while (accept("|")) {
        found = make(NodeKind::binary, start, {found, closed_pattern()}, "|");
    }
    return accept("as") ? make(NodeKind::walrus, start, {name(), found}) : found;
}

const Node* Grammar::closed_pattern() {
    const Span start = peek().span;
    if (accept("[")) {
        return make(NodeKind::list, start, patterns_until("]", &Grammar::pattern));
    }
    if (accept("{")) {
        return make(NodeKind::dict, start, patterns_until("}", &Grammar::keyed_pattern));
    }
    if (accept("(")) {
        const Node* inner = sees(")") ? make(NodeKind::tuple, start) : comma_list(&Grammar::pattern);
        expect(")");
        return inner;
    }
    if (sees("-") || sees(TokenKind::number)) {
        const Node* real = accept("-") ? make(NodeKind::unary, start, {number()}, "-") : number();
        if (!sees("+") && !sees("-")) {
            return real;
        }
        const std::string_view sign = take().text;
        if (!peek().text.ends_with('j') && !peek().text.ends_with('J')) {
            expected(say("an imaginary number"));
        }
        return make(NodeKind::binary, start, {real, number()}, sign);
    }
    const Node* value = atom();
    while (accept(".")) {
        const Node* member = name();
        value = make(NodeKind::attribute, start, {value}, member->text);
    }
    if (!accept("(")) {
        return value;
    }
    Nodes parts = patterns_until(")", &Grammar::pattern_argument);
    parts.insert(parts.begin(), value);
    return make(NodeKind::call, start, std::move(parts));
}

const Node* Grammar::keyed_pattern() {
    const Span start = peek().span;
    if (accept("**")) {
        return make(NodeKind::double_starred, start, {name()});
    }
    const Node* key = closed_pattern();
    expect(":");
    return make(NodeKind::pair, start, {key, pattern()});
}

const Node* Grammar::pattern_argument() {
    if (sees("*")) {
        expected(say("a value"));
    }
    if (!sees("=", 1)) {
        return pattern();
    }
    const Node* keyword = name();
    take();
    return make(NodeKind::keyword, keyword->span, {pattern()}, keyword->text);
}

Grammar::Nodes Grammar::patterns_until(std::string_view closer, Rule element) {
    Nodes found;
    while (!sees(closer)) {
        found.push_back((this->*element)());
        if (!accept(",")) {
            break;
        }
    }
    expect(closer);
    return found;
}

}  // namespace warpglass::syntax
