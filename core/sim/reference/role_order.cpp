#include "core/sim/reference/role_order.h"

#include <algorithm>

#include "core/ir/tile_walk.h"

namespace warpglass::reference {
namespace {

bool conflict(const tile::Block& later, const tile::Block& earlier) {
    return std::ranges::any_of(tile::all_accesses(later), [&](const tile::Access& access) {
        return access.buffer->scope != Scope::local &&
               (tile::writes(earlier, access.buffer) ||
                (access.writes && tile::reads(earlier, access.buffer)));
    });
}

}  // namespace

bool RoleOrder::must_follow(const tile::Role& later, const tile::Role& earlier) {
    const auto [answer, is_new] = answers_.try_emplace({&later, &earlier});
    if (is_new) {
        answer->second = !(signals(later) && signals(earlier)) && conflict(later.body, earlier.body);
    }
    return answer->second;
}

void RoleOrder::find_signalling(const tile::Block& block, const tile::Role* role) {
    for (const tile::Statement& statement : block) {
        if (role != nullptr && (tile::uses_barrier(statement) || tile::orders_memory(statement))) {
            signalling_.push_back(role->threads);
        }
        const auto* inner = std::get_if<tile::Role>(&statement.node);
        for (const tile::Block* child : tile::child_blocks(statement)) {
            find_signalling(*child, inner != nullptr ? inner : role);
        }
    }
}

bool RoleOrder::signals(const tile::Role& role) const {
    return std::ranges::any_of(signalling_, [&](ThreadRange other) {
        return other.first < role.threads.first + role.threads.count &&
               role.threads.first < other.first + other.count;
    });
}

}  // namespace warpglass::reference
