// Ways through the statements of either IR.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>
#include <variant>
#include <vector>

namespace warpglass {

template <typename... Kinds>
inline constexpr auto is_one_of =
    [](const auto& statement) { return (std::holds_alternative<Kinds>(statement.node) || ...); };

// `Self` is a statement or a const one, and `Block` has the same constness.
template <typename Block, typename Self>
std::vector<Block*> blocks_of(Self& statement) {
    return std::visit(
        [](auto& node) -> std::vector<Block*> {
            if constexpr (requires { node.body; }) {
                return {&node.body};
            } else if constexpr (requires { node.then_body; }) {
                return {&node.then_body, &node.else_body};
            } else if constexpr (requires { node.producer; }) {
                return {&node.producer, &node.transposer, &node.consumer};
            } else {
                return {};
            }
        },
        statement.node);
}

// Parents before their children, in order.
template <typename Block, typename Visit>
void walk_statements(Block& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        for (Block* child : child_blocks(statement)) {
            walk_statements(*child, visit);
        }
    }
}

// Children before their parents. `rewrite(statement, result)` adds to `result` what takes the statement's
// place.
template <typename Block, typename Rewrite>
void rewrite_statements(Block& block, const Rewrite& rewrite) {
    Block result;
    for (auto& statement : block) {
        for (Block* child : child_blocks(statement)) {
            rewrite_statements(*child, rewrite);
        }
        rewrite(std::move(statement), result);
    }
    block = std::move(result);
}

template <typename Item>
void add_once(std::vector<Item>& items, std::type_identity_t<Item> item) {
    if (std::ranges::find(items, item) == items.end()) {
        items.push_back(std::move(item));
    }
}

template <typename Statement>
void append(std::vector<Statement>& block, std::type_identity_t<std::vector<Statement>> more) {
    block.insert(block.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace warpglass
