#include "core/eval/kernels/outline.h"

#include <algorithm>

#include "core/syntax/utf8.h"

namespace warpglass::eval {
namespace {

using syntax::Node;
using syntax::NodeKind;

bool is_named(const Node& node, std::string_view name) {
    return (node.kind == NodeKind::attribute || node.kind == NodeKind::name) && node.text == name;
}

bool is_launch(const Node& node) {
    return node.kind == NodeKind::with_item && node[0].kind == NodeKind::call &&
           (is_named(node[0][0], "Kernel") || is_named(node[0][0], "ClusterKernel"));
}

bool is_const_call(const Node& node) {
    return node.kind == NodeKind::call && is_named(node[0], "const") && node.children.size() > 1 &&
           node[1].kind == NodeKind::string;
}

bool is_bare_annotation(const Node& node) {
    return node.kind == NodeKind::annotated && node.children[2] == nullptr && node[0].kind == NodeKind::name;
}

// Without the functions that it defines.
void walk_own_body(const Node& definition, const std::function<void(const Node&)>& visit) {
    syntax::walk(definition[1], [&](const Node& node) {
        visit(node);
        return node.kind != NodeKind::function && node.kind != NodeKind::class_type;
    });
}

// The first argument of `T.Tensor(shape, dtype)` or `T.Tensor[shape, dtype]`.
const Node* shape_in(const Node& annotation) {
    if ((annotation.kind != NodeKind::call && annotation.kind != NodeKind::subscript) ||
        annotation.children.size() < 2) {
        return nullptr;
    }
    const Node& first = annotation[1];
    const bool is_wrapped =
        first.kind == NodeKind::keyword ||
        (annotation.kind == NodeKind::subscript && first.kind == NodeKind::tuple && !first.children.empty());
    return is_wrapped ? first.children[0] : &first;
}

}  // namespace

bool builds_a_kernel(const Node& definition) {
    bool found = false;
    syntax::walk(definition[1], [&](const Node& node) {
        const auto decorates = [](const Node* decorator) {
            return is_named(decorator->kind == NodeKind::call ? (*decorator)[0] : *decorator, "prim_func");
        };
        found = found || is_launch(node) ||
                (node.kind == NodeKind::function &&
                 std::any_of(node[2].children.begin(), node[2].children.end(), decorates));
        return !found;
    });
    return found;
}

bool is_eager(const Node& definition) {
    bool found = false;
    walk_own_body(definition,
                  [&](const Node& node) { found = found || is_launch(node) || is_const_call(node); });
    const std::vector<const Node*>& parameters = definition[0].children;
    return found || std::any_of(parameters.begin(), parameters.end(), [&](const Node* parameter) {
               return annotates(definition, parameter->text);
           });
}

bool returns_a_value(const Node& definition) {
    bool found = false;
    walk_own_body(definition, [&](const Node& node) {
        found = found || (node.kind == NodeKind::return_value && node.children[0] != nullptr);
    });
    return found;
}

bool annotates(const Node& definition, const std::string& name) {
    bool found = false;
    syntax::walk(definition[1], [&](const Node& node) {
        found = found || (is_bare_annotation(node) && node[0].text == name);
        return !found && (node.kind == NodeKind::block || node.kind == NodeKind::branch);
    });
    return found;
}

std::map<std::string, std::vector<std::string>> symbols_on_axes(const Node& definition) {
    std::map<std::string, std::string> symbol_of;
    std::map<std::string, const Node*> assigned;
    std::map<std::string, std::vector<std::string>> result;
    walk_own_body(definition, [&](const Node& node) {
        if (node.kind == NodeKind::assign && is_const_call(node[1])) {
            const std::vector<std::string> symbols = split_names(node[1][1].text);
            const std::vector<const Node*> names =
                node[0].kind == NodeKind::name ? std::vector{node.children[0]} : node[0].children;
            for (size_t index = 0; index < std::min(symbols.size(), names.size()); ++index) {
                symbol_of[names[index]->text] = symbols[index];
            }
        } else if (node.kind == NodeKind::assign && node[0].kind == NodeKind::name) {
            assigned[node[0].text] = node.children.back();
        }
        const Node* shape = is_bare_annotation(node) ? shape_in(node[1]) : nullptr;
        shape = shape != nullptr && shape->kind == NodeKind::name && assigned.contains(shape->text)
                    ? assigned[shape->text]
                    : shape;
        if (shape != nullptr && (shape->kind == NodeKind::tuple || shape->kind == NodeKind::list) &&
            !result.contains(node[0].text)) {
            for (const Node* size : shape->children) {
                result[node[0].text].push_back(size->kind == NodeKind::name ? symbol_of[size->text] : "");
            }
        }
    });
    return result;
}

std::vector<std::string> split_names(std::string_view names) {
    std::vector<std::string> result;
    for (size_t start = 0; start < names.size();) {
        const size_t end = std::min(names.find_first_of(", \t\n", start), names.size());
        if (end > start) {
            result.emplace_back(names.substr(start, end - start));
        }
        start = end + 1;
    }
    return result;
}

Span header_of(const Node& definition) {
    const auto letters = std::count_if(definition.text.begin(), definition.text.end(),
                                       std::not_fn(syntax::continues_character));
    return {definition.span.line, definition.span.column, definition.span.line,
            definition.span.column + 4 + static_cast<int>(letters)};
}

}  // namespace warpglass::eval
