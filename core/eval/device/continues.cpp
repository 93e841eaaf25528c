#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

bool is_continue(const tile::Statement& statement) {
    return statement.operation == continue_marker;
}

// Inner loops have already lost theirs.
bool may_continue(const tile::Statement& statement) {
    if (!std::holds_alternative<tile::If>(statement.node) &&
        !std::holds_alternative<tile::Role>(statement.node)) {
        return is_continue(statement);
    }
    const std::vector<const tile::Block*> blocks = tile::child_blocks(statement);
    return std::any_of(blocks.begin(), blocks.end(), [](const tile::Block* block) {
        return std::any_of(block->begin(), block->end(), may_continue);
    });
}

tile::Block cut_after(tile::Block& block, tile::Block::iterator last) {
    tile::Block rest(std::make_move_iterator(last + 1), std::make_move_iterator(block.end()));
    block.erase(last + 1, block.end());
    return rest;
}

// The general way: a `continue` lowers the flag, and what follows runs only while it is up.
void guard_with_flag(tile::Block& block, const BufferRef& flag) {
    tile::Block rest;
    for (auto each = block.end(); each != block.begin();) {
        if (!may_continue(*--each)) {
            continue;
        }
        rest = cut_after(block, each);
        const Span span = block.back().span;
        if (is_continue(block.back())) {
            block.back() = {tile::Store{flag, {integer(0)}, boolean(false)}, span};
        }
        for (tile::Block* inner : tile::child_blocks(block.back())) {
            guard_with_flag(*inner, flag);
        }
        const auto position = static_cast<ptrdiff_t>(block.size()) - 1;
        if (!rest.empty()) {
            block.push_back({tile::If{load(flag, {integer(0)}), std::move(rest)}, span});
        }
        each = block.begin() + position;
    }
}

}  // namespace

void remove_continues(Interpreter& in, tile::Block& body) {
    const auto first = std::find_if(body.begin(), body.end(), may_continue);
    if (first == body.end()) {
        return;
    }
    in.step(static_cast<int64_t>(body.size()));
    if (is_continue(*first)) {
        body.erase(first, body.end());
        return;
    }
    auto* branch = std::get_if<tile::If>(&first->node);
    const auto ends_so = [](const tile::Block& block) { return !block.empty() && is_continue(block.back()); };
    if (branch == nullptr || (!ends_so(branch->then_body) && !ends_so(branch->else_body))) {
        const BufferRef flag = in.builder->scratch("going_on", DType::boolean, Scope::local, {1});
        const Span span = first->span;
        guard_with_flag(body, flag);
        body.insert(body.begin(), {tile::Store{flag, {integer(0)}, boolean(true)}, span});
        return;
    }
    tile::Block rest = cut_after(body, first);
    tile::Block& other = ends_so(branch->then_body) ? branch->else_body : branch->then_body;
    std::move(rest.begin(), rest.end(), std::back_inserter(other));
    remove_continues(in, branch->then_body);
    remove_continues(in, branch->else_body);
}

}  // namespace warpglass::eval
