// The syntax tree of a Python file. Every node has one shape; its kind says what its text and children are.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass::syntax {

// Children are listed in order: `x?` may be null, and `x...` stands for any number.
enum class NodeKind : uint8_t {
    name,            // text
    integer,         // text: as spelt
    real,            // text: as spelt
    imaginary,       // text: as spelt
    string,          // text: the value
    bytes,           // text: the value
    constant,        // text: None, True, False or ...
    fstring,         // (string or field)...
    field,           // text: the conversion; value, fstring?
    tuple,           // element...
    list,            // element...
    set,             // element...
    dict,            // (pair or double_starred)...
    pair,            // key, value
    comprehension,   // text: the opening bracket; element or pair, for_clause...
    for_clause,      // target, iterable, condition...
    attribute,       // text; object
    subscript,       // object, index
    slice,           // start?, stop?, step?
    call,            // callee, argument...
    keyword,         // text; value
    starred,         // value
    double_starred,  // value
    unary,           // text: the operator; operand
    binary,          // text: the operator; left, right
    logical,         // text: and, or; operand...
    chain,           // first, comparison...
    comparison,      // text: the operator; right
    conditional,     // condition, then, else
    lambda,          // group of parameters, body
    walrus,          // name, value
    await,           // value
    yield,           // text: "from" or empty; value?

    parameter,          // text; annotation?, default?
    keyword_parameter,  // likewise, after a star
    rest_parameter,     // likewise: *args
    options_parameter,  // likewise: **kwargs
    group,              // node...

    block,          // statement...
    expression,     // value
    assign,         // target..., value
    augmented,      // text: the operator without its `=`; target, value
    annotated,      // target, annotation, value?
    type_alias,     // name, value
    remove,         // target...
    pass,           //
    break_loop,     //
    continue_loop,  //
    return_value,   // value?
    raise,          // exception?
    assertion,      // condition, message?
    global,         // name...
    nonlocal,       // name...
    import,         // alias...
    import_from,    // text: the module, with its dots; alias...
    alias,          // text: what is imported; name?
    branch,         // (condition, block)..., and a last block if there is an else
    while_loop,     // condition, block, block?
    for_loop,       // target, iterable, block, block?
    with,           // with_item..., block
    with_item,      // value, target?
    attempt,        // block, else block?, finally block?, handler...
    handler,        // type?, name?, block
    match,          // subject, match_case...
    match_case,     // pattern, guard?, block. Patterns are expressions; `p as x` is a walrus
    function,       // text; group of parameters, block, group of decorators
    class_type,     // text; call of the bases, block, group of decorators
    asynchronous,   // statement
};

struct Node {
    NodeKind kind = NodeKind::pass;
    int height = 1;
    Span span;
    std::string text;
    std::vector<const Node*> children;

    const Node& operator[](size_t index) const { return *children[index]; }
};

struct Comment {
    std::string text;
    Span span;
};

struct Tree {
    std::deque<Node> nodes;  // flat, so that freeing a tall tree does not recurse
    std::vector<const Node*> statements;
    std::vector<Comment> comments;
    std::vector<Diagnostic> errors;
};

// Parents first. The children of a node for which `visit` gives false are skipped.
inline void walk(const Node& node, const std::function<bool(const Node&)>& visit) {
    if (!visit(node)) {
        return;
    }
    for (const Node* child : node.children) {
        if (child != nullptr) {
            walk(*child, visit);
        }
    }
}

}  // namespace warpglass::syntax
