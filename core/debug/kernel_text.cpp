#include "core/debug/kernel_text.h"

#include <algorithm>

#include "core/support/source_edits.h"
#include "core/syntax/parser.h"

namespace warpglass::debug {

using syntax::Node;
using syntax::NodeKind;

const Node& base_of(const Node& node) {
    return node.kind == NodeKind::subscript ? base_of(node[0]) : node;
}

const Node* WrittenStatement::loop() const {
    const auto found = std::find_if(around.rbegin(), around.rend(),
                                    [](const Node* outer) { return outer->kind == NodeKind::for_loop; });
    return found == around.rend() ? nullptr : *found;
}

const Node* WrittenStatement::argument(size_t position, std::string_view keyword) const {
    for (size_t index = 1; call != nullptr && index < call->children.size(); ++index) {
        const Node& given = (*call)[index];
        if (given.kind == NodeKind::keyword ? given.text == keyword : index == position + 1) {
            return given.kind == NodeKind::keyword ? &given[0] : &given;
        }
    }
    return nullptr;
}

KernelText::KernelText(const std::string& text, int line) : text_(text), tree_(syntax::shared_tree(text)) {
    for (const Node* top : tree_->statements) {
        if (std::vector<const Node*> around; top->span.line <= line && line <= top->span.end_line) {
            add(*top, around);
        }
    }
}

void KernelText::add(const Node& node, std::vector<const Node*>& around) {
    around.push_back(&node);
    for (const Node* child : node.children) {
        if (child != nullptr && child->kind == NodeKind::with_item && (*child)[0].kind == NodeKind::call &&
            (*child)[0][0].text == "Kernel" && !(*child)[0][0].children.empty()) {
            language_ = of((*child)[0][0][0]);
        }
        for (const Node* inner : child != nullptr && child->kind == NodeKind::block
                                     ? child->children
                                     : std::vector<const Node*>()) {
            const bool has_value = inner->kind == NodeKind::expression || inner->kind == NodeKind::assign;
            const Node* value = has_value ? inner->children.back() : nullptr;
            statements_.push_back(
                {inner, child, value != nullptr && value->kind == NodeKind::call ? value : nullptr, around});
            add(*inner, around);
        }
    }
    around.pop_back();
}

std::string KernelText::of(const Node& node) const {
    return text_at(text_, node.span);
}

std::optional<TextEdit> KernelText::insertion(const Node& block, size_t index,
                                              const std::string& statement) const {
    const Span& first = block[0].span;
    const std::string indent = text_at(text_, {first.line, 1, first.line, first.column});
    const int line = index == 0 ? first.line : block[index - 1].span.end_line + 1;
    if (indent.find_first_not_of(" \t") != std::string::npos ||
        (index < block.children.size() && block[index].span.line < line)) {
        return std::nullopt;
    }
    return TextEdit{{line, 1, line, 1}, indent + statement + '\n'};
}

std::optional<TextEdit> KernelText::removal(const WrittenStatement& statement) {
    const Span& span = statement.node->span;
    const auto shares_a_line = [&](const Node* other) {
        return other != statement.node && other->span.line <= span.end_line &&
               other->span.end_line >= span.line;
    };
    if (statement.block->children.size() < 2 ||
        std::ranges::any_of(statement.block->children, shares_a_line)) {
        return std::nullopt;
    }
    return TextEdit{{span.line, 1, span.end_line + 1, 1}, ""};
}

}  // namespace warpglass::debug
