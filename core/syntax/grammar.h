// The recursive-descent parser behind parse_file. Every rule throws UserError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/syntax/lexer.h"
#include "core/syntax/tree.h"

namespace warpglass::syntax {

class Grammar {
public:
    using Nodes = std::vector<const Node*>;

    Grammar(const Tokens& tokens, Tree& tree) : tokens_(tokens), tree_(tree) {}

    const Token& peek(size_t ahead = 0) const;

    // One compound statement, or one line of simple ones.
    void statement(Nodes& into);

private:
    using Rule = const Node* (Grammar::*)();

    // Counts one level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Grammar& grammar);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --grammar_.depth_; }

    private:
        Grammar& grammar_;
    };

    // parser.cpp
    bool sees(std::string_view word, size_t ahead = 0) const;
    bool sees(TokenKind kind) const { return peek().kind == kind; }
    const Token& take();
    bool accept(std::string_view word);
    void expect(std::string_view word);
    [[noreturn]] void expected(const Message& what) const;
    const Node* make(NodeKind kind, Span start, Nodes children = {}, std::string_view text = {});
    const Node* name();
    const Node* attempt(Rule rule);  // null, with nothing consumed, on a syntax error

    // expression_rules.cpp
    bool starts_expression() const;
    const Node* comma_list(Rule element);
    const Node* expressions();
    const Node* expressions_or_yield();
    const Node* starred_expression();
    const Node* starred_named_expression();
    const Node* named_expression();
    const Node* expression();
    const Node* logical(std::string_view word, Rule operand);
    const Node* disjunction();
    const Node* conjunction();
    const Node* inversion();
    const Node* comparison();
    const Node* arithmetic(int lowest_level);
    const Node* factor();
    const Node* primary();
    const Node* call(const Node* callee, Span start);
    const Node* argument();
    const Node* slice();
    const Node* target();
    const Node* targets();
    const Node* parameters(std::string_view closer);
    const Node* parameter(NodeKind kind, bool annotated);

    // atom_rules.cpp
    const Node* atom();
    const Node* number();
    const Node* strings();
    void formatted_pieces(Nodes& pieces, std::string_view prefix);
    void field(Nodes& pieces, std::string_view prefix);
    const Node* parenthesized();
    const Node* display(NodeKind kind, const Node* first, Span start, std::string_view closer);
    const Node* braced();
    const Node* dict_entry();
    bool sees_comprehension() const;
    Nodes comprehension(const Node* element);

    // statement_rules.cpp
    void simple_statements(Nodes& into);
    const Node* simple_statement();
    const Node* assignment();
    const Node* name_list(NodeKind kind);
    std::string dotted_name();
    const Node* alias(bool dotted);
    const Node* import_from();
    const Node* compound_statement();
    const Node* block();
    const Node* block_after(std::string_view word);
    const Node* branch();
    const Node* with_statement();
    const Node* with_item();
    const Node* bracketed_with_items();
    const Node* try_statement();
    const Node* definition();
    void skip_type_parameters();

    // pattern_rules.cpp
    const Node* match_subject();
    const Node* match_statement(const Node* subject, Span start);
    const Node* pattern();
    const Node* closed_pattern();
    const Node* keyed_pattern();
    const Node* pattern_argument();
    Nodes patterns_until(std::string_view closer, Rule element);

    const Tokens& tokens_;
    Tree& tree_;
    size_t at_ = 0;
    Span last_;  // of the last token taken that has text
    int depth_ = 0;
};

// Refuses what cannot be assigned to.
void require_target(const Node& node);

}  // namespace warpglass::syntax
