// Simple and compound statements.
#include <utility>

#include "core/syntax/grammar.h"

namespace warpglass::syntax {
namespace {

bool is_augmented(const Token& token) {
    return token.kind == TokenKind::symbol && token.text.size() > 1 && token.text.ends_with('=') &&
           token.text != ":=";
}

void require_single_target(const Node& node) {
    if (node.kind == NodeKind::tuple || node.kind == NodeKind::list || node.kind == NodeKind::starred) {
        refuse(Code::syntax, node.span,
               say("This kind of assignment takes one target. Give each a line of its own."));
    }
    require_target(node);
}

void require_no_star(const Node& target) {
    if (target.kind == NodeKind::starred) {
        refuse(Code::syntax, target.span, say("`del` takes no starred name. Remove the `*`."));
    }
    if (target.kind == NodeKind::tuple || target.kind == NodeKind::list) {
        for (const Node* element : target.children) {
            require_no_star(*element);
        }
    }
}

}  // namespace

void Grammar::statement(Nodes& into) {
    if (const Node* compound = compound_statement()) {
        into.push_back(compound);
    } else {
        simple_statements(into);
    }
}

void Grammar::simple_statements(Nodes& into) {
    Nodes found;
    do {
        found.push_back(simple_statement());
    } while (accept(";") && !sees(TokenKind::newline));
    if (!sees(TokenKind::newline)) {
        expected(say("the end of the line"));
    }
    take();
    into.insert(into.end(), found.begin(), found.end());
}

const Node* Grammar::simple_statement() {
    const Span start = peek().span;
    if (sees("type") && peek(1).kind == TokenKind::name) {
        take();
        const Node* bound = name();
        skip_type_parameters();
        expect("=");
        return make(NodeKind::type_alias, start, {bound, expression()});
    }
    if (!sees(TokenKind::keyword)) {
        return assignment();
    }
    for (const auto& [word, kind] :
         {std::pair("pass", NodeKind::pass), std::pair("break", NodeKind::break_loop),
          std::pair("continue", NodeKind::continue_loop)}) {
        if (accept(word)) {
            return make(kind, start);
        }
    }
    if (accept("return")) {
        return make(NodeKind::return_value, start, {starts_expression() ? expressions() : nullptr});
    }
    if (accept("raise")) {
        const Node* exception = starts_expression() ? expression() : nullptr;
        if (exception != nullptr && accept("from")) {
            expression();
        }
        return make(NodeKind::raise, start, {exception});
    }
    if (accept("assert")) {
        return make(NodeKind::assertion, start, {expression(), accept(",") ? expression() : nullptr});
    }
    if (accept("del")) {
        const Node* removed = targets();
        require_no_star(*removed);
        return make(NodeKind::remove, start, {removed});
    }
    if (sees("global") || sees("nonlocal") || sees("import")) {
        const NodeKind scope = sees("global") ? NodeKind::global : NodeKind::nonlocal;
        return name_list(sees("import") ? NodeKind::import : scope);
    }
    return sees("from") ? import_from() : assignment();
}

const Node* Grammar::assignment() {
    const Span start = peek().span;
    const Node* first = expressions_or_yield();
    if (accept(":")) {
        require_single_target(*first);
        return make(NodeKind::annotated, start,
                    {first, expression(), accept("=") ? expressions_or_yield() : nullptr});
    }
    if (is_augmented(peek())) {
        require_single_target(*first);
        const std::string_view spelling = take().text;
        return make(NodeKind::augmented, start, {first, expressions_or_yield()},
                    spelling.substr(0, spelling.size() - 1));
    }
    Nodes parts{first};
    while (accept("=")) {
        require_target(*parts.back());
        parts.push_back(expressions_or_yield());
    }
    const NodeKind kind = parts.size() == 1 ? NodeKind::expression : NodeKind::assign;
    return make(kind, start, std::move(parts));
}

const Node* Grammar::name_list(NodeKind kind) {
    const Span start = take().span;
    Nodes names;
    do {
        names.push_back(kind == NodeKind::import ? alias(true) : name());
    } while (accept(","));
    return make(kind, start, std::move(names));
}

std::string Grammar::dotted_name() {
    std::string path = name()->text;
    while (accept(".")) {
        path += "." + name()->text;
    }
    return path;
}

const Node* Grammar::alias(bool dotted) {
    const Span start = peek().span;
    const std::string imported = dotted ? dotted_name() : name()->text;
    return make(NodeKind::alias, start, {accept("as") ? name() : nullptr}, imported);
}

const Node* Grammar::import_from() {
    const Span start = take().span;
    std::string path;
    while (sees(".") || sees("...")) {
        path += take().text;
    }
    if (path.empty() || !sees("import")) {
        path += dotted_name();
    }
    expect("import");
    if (accept("*")) {
        return make(NodeKind::import_from, start, {make(NodeKind::alias, last_, {nullptr}, "*")}, path);
    }
    const bool bracketed = accept("(");
    Nodes names;
    do {
        names.push_back(alias(false));
    } while (accept(",") && !(bracketed && sees(")")));
    if (bracketed) {
        expect(")");
    }
    return make(NodeKind::import_from, start, std::move(names), path);
}

const Node* Grammar::compound_statement() {
    const Span start = peek().span;
    if (sees("match")) {
        const Node* subject = attempt(&Grammar::match_subject);
        return subject != nullptr ? match_statement(subject, start) : nullptr;
    }
    if (sees("@") || sees("def") || sees("class") || (sees("async") && sees("def", 1))) {
        return definition();
    }
    if (sees("async") && (sees("for", 1) || sees("with", 1))) {
        take();
        return make(NodeKind::asynchronous, start, {compound_statement()});
    }
    if (accept("while")) {
        return make(NodeKind::while_loop, start, {named_expression(), block(), block_after("else")});
    }
    if (accept("for")) {
        const Node* bound = targets();
        expect("in");
        return make(NodeKind::for_loop, start, {bound, expressions(), block(), block_after("else")});
    }
    if (sees("if")) {
        return branch();
    }
    if (sees("with")) {
        return with_statement();
    }
    return sees("try") ? try_statement() : nullptr;
}

const Node* Grammar::block() {
    expect(":");
    Nodes statements;
    if (sees(TokenKind::newline)) {
        take();
        if (!sees(TokenKind::indent)) {
            expected(say("an indented block"));
        }
        take();
        while (!sees(TokenKind::dedent)) {
            statement(statements);
        }
        take();
    } else {
        simple_statements(statements);
    }
    const Span start = statements.front()->span;
    return make(NodeKind::block, start, std::move(statements));
}

const Node* Grammar::block_after(std::string_view word) {
    return accept(word) ? block() : nullptr;
}

const Node* Grammar::branch() {
    const Span start = take().span;
    Nodes parts;
    do {
        parts.push_back(named_expression());
        parts.push_back(block());
    } while (accept("elif"));
    if (const Node* otherwise = block_after("else")) {
        parts.push_back(otherwise);
    }
    return make(NodeKind::branch, start, std::move(parts));
}

const Node* Grammar::with_item() {
    const Span start = peek().span;
    return make(NodeKind::with_item, start, {expression(), accept("as") ? target() : nullptr});
}

const Node* Grammar::bracketed_with_items() {
    const Span start = take().span;
    Nodes items;
    do {
        items.push_back(with_item());
    } while (accept(",") && !sees(")"));
    expect(")");
    if (!sees(":")) {
        expected(verbatim("`:`"));
    }
    return make(NodeKind::group, start, std::move(items));
}

const Node* Grammar::with_statement() {
    const Span start = take().span;
    Nodes parts;
    if (const Node* items = sees("(") ? attempt(&Grammar::bracketed_with_items) : nullptr) {
        parts = items->children;
    } else {
        do {
            parts.push_back(with_item());
        } while (accept(","));
    }
    parts.push_back(block());
    return make(NodeKind::with, start, std::move(parts));
}

const Node* Grammar::try_statement() {
    const Span start = take().span;
    Nodes parts{block(), nullptr, nullptr};
    if (!sees("except") && !sees("finally")) {
        expected(say("`except` or `finally`"));
    }
    while (sees("except")) {
        const Span clause = take().span;
        const Node* type = accept("*") || !sees(":") ? expression() : nullptr;
        parts.push_back(make(NodeKind::handler, clause, {type, accept("as") ? name() : nullptr, block()}));
    }
    parts[1] = block_after("else");
    parts[2] = block_after("finally");
    return make(NodeKind::attempt, start, std::move(parts));
}

const Node* Grammar::definition() {
    const Span first = peek().span;
    Nodes found;
    while (accept("@")) {
        found.push_back(named_expression());
        if (!sees(TokenKind::newline)) {
            expected(say("the end of the line"));
        }
        take();
    }
    const Node* decorators = make(NodeKind::group, first, std::move(found));
    const Span start = peek().span;
    if (accept("class")) {
        const Node* bound = name();
        skip_type_parameters();
        const Node* bases =
            accept("(") ? call(bound, bound->span) : make(NodeKind::call, bound->span, {bound});
        return make(NodeKind::class_type, start, {bases, block(), decorators}, bound->text);
    }
    const bool asynchronous = accept("async");
    expect("def");
    const Node* bound = name();
    skip_type_parameters();
    expect("(");
    const Node* signature = parameters(")");
    if (accept("->")) {
        expression();
    }
    const Node* function = make(NodeKind::function, start, {signature, block(), decorators}, bound->text);
    return asynchronous ? make(NodeKind::asynchronous, start, {function}) : function;
}

void Grammar::skip_type_parameters() {
    if (!accept("[")) {
        return;
    }
    do {
        const bool variadic = accept("*") || accept("**");
        name();
        if (!variadic && accept(":")) {
            expression();
        }
    } while (accept(",") && !sees("]"));
    expect("]");
}

}  // namespace warpglass::syntax
