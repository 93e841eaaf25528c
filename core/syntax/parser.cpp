#include "core/syntax/parser.h"

#include <algorithm>
#include <utility>

#include "core/syntax/grammar.h"

namespace warpglass::syntax {
namespace {

// Each costs another pass over the rest of the file.
constexpr int max_recoveries = 8;

struct Place {
    std::string_view rest;
    int line = 1;
};

void skip_line(Place& place) {
    place.rest.remove_prefix(std::min(place.rest.find('\n'), place.rest.size() - 1) + 1);
    ++place.line;
}

// The line on which the next top-level statement seems to start, after the broken one at `broken`.
Place next_statement(Place place, Span broken) {
    while (!place.rest.empty() && place.line < broken.line) {
        skip_line(place);
    }
    const size_t margin = place.rest.find_first_not_of(" \t");
    bool in_header = true;
    for (; !place.rest.empty(); skip_line(place)) {
        const size_t indentation = place.rest.find_first_not_of(" \t");
        if (indentation == std::string_view::npos || indentation > margin) {
            continue;
        }
        const std::string_view line = place.rest.substr(indentation);
        const bool starts = line.find_first_of("\n#)]}\"'") != 0 && !line.starts_with("else") &&
                            !line.starts_with("elif") && !line.starts_with("except");
        if (starts && !in_header) {
            break;
        }
        in_header = starts ? line.starts_with('@') : in_header && place.line != broken.line;
    }
    return place;
}

// Gives the start of the statement that it could not read, or line 0.
Span parse_until_error(const Place& place, Tree& tree) {
    const Tokens tokens = tokenize(place.rest, place.line);
    for (const Token& comment : tokens.comments) {
        if (tree.comments.empty() || tree.comments.back().span.line < comment.span.line) {
            tree.comments.push_back({std::string(comment.text), comment.span});
        }
    }
    Grammar grammar(tokens, tree);
    while (grammar.peek().kind != TokenKind::end) {
        const Span start = grammar.peek().span;
        try {
            grammar.statement(tree.statements);
        } catch (const UserError& error) {
            // An unclosed bracket above explains whatever the grammar then stumbled over.
            const bool explained = tokens.error && tokens.error->span.line < error.diagnostic().span.line;
            if (tree.errors.empty()) {
                tree.errors.push_back(explained ? *tokens.error : error.diagnostic());
            }
            return error.diagnostic().code == Code::limit ? Span{} : start;
        }
    }
    return {};
}

}  // namespace

std::unique_ptr<Tree> parse_file(std::string_view text) {
    auto tree = std::make_unique<Tree>();
    Place place{text};
    for (int round = 0; round <= max_recoveries; ++round) {
        const Span broken = parse_until_error(place, *tree);
        if (broken.line == 0) {
            break;
        }
        place = next_statement(place, broken);
    }
    return tree;
}

Grammar::Nested::Nested(Grammar& grammar) : grammar_(grammar) {
    // A statement's own expression is one level, so that 200 brackets fit.
    if (grammar_.depth_ > max_nesting + 1) {
        refuse_nesting(grammar_.peek().span);
    }
    ++grammar_.depth_;
}

const Token& Grammar::peek(size_t ahead) const {
    return at_ + ahead < tokens_.tokens.size() ? tokens_.tokens[at_ + ahead] : tokens_.tokens.back();
}

bool Grammar::sees(std::string_view word, size_t ahead) const {
    const Token& token = peek(ahead);
    return token.text == word && token.kind != TokenKind::fstring_text;
}

const Token& Grammar::take() {
    const Token& token = peek();
    if (!token.text.empty()) {
        last_ = token.span;
    }
    ++at_;
    return token;
}

bool Grammar::accept(std::string_view word) {
    if (!sees(word)) {
        return false;
    }
    take();
    return true;
}

void Grammar::expect(std::string_view word) {
    if (!accept(word)) {
        expected(verbatim("`" + std::string(word) + "`"));
    }
}

void Grammar::expected(const Message& what) const {
    const Token& found = peek();
    if (found.kind == TokenKind::error && tokens_.error) {
        throw UserError(*tokens_.error);
    }
    if (found.kind == TokenKind::indent) {
        refuse(Code::syntax, found.span,
               say("This line is indented, but no block starts here. Align it with the line above."));
    }
    if (found.text.empty() || found.kind == TokenKind::string) {
        const bool at_end = found.kind == TokenKind::end || found.kind == TokenKind::dedent;
        refuse(Code::syntax, at_end ? last_ : found.span, say("Expected {0} here.", what));
    }
    refuse(Code::syntax, found.span, say("Expected {0} here, not `{1}`.", what, found.text));
}

const Node* Grammar::make(NodeKind kind, Span start, Nodes children, std::string_view text) {
    int height = 0;
    for (const Node* child : children) {
        height = child != nullptr && child->height > height ? child->height : height;
    }
    const Span span{start.line, start.column, last_.end_line, last_.end_column};
    if (height >= max_tree_height) {
        refuse(Code::limit, span,
               say("This chains more than {0} operations. Name some of its parts.", max_tree_height));
    }
    return &tree_.nodes.emplace_back(Node{kind, height + 1, span, std::string(text), std::move(children)});
}

const Node* Grammar::name() {
    if (!sees(TokenKind::name)) {
        expected(say("a name"));
    }
    const Token& token = take();
    return make(NodeKind::name, token.span, {}, token.text);
}

const Node* Grammar::attempt(Rule rule) {
    const size_t start = at_;
    try {
        return (this->*rule)();
    } catch (const UserError& error) {
        if (error.diagnostic().code != Code::syntax) {
            throw;
        }
        at_ = start;
        return nullptr;
    }
}

void require_target(const Node& node) {
    if (node.kind == NodeKind::tuple || node.kind == NodeKind::list || node.kind == NodeKind::starred) {
        for (const Node* element : node.children) {
            require_target(*element);
        }
    } else if (node.kind != NodeKind::name && node.kind != NodeKind::attribute &&
               node.kind != NodeKind::subscript) {
        refuse(Code::syntax, node.span,
               say("Only a name, an attribute or an element can be assigned to. To compare, use `==`."));
    }
}

}  // namespace warpglass::syntax
