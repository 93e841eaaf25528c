#include "core/analysis/dependences.h"

#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

BufferRef memory_of(const BufferRef& buffer) {
    return storage_of(buffer)->may_overlap ? nullptr : storage_of(buffer);
}

void add_effects(const tile::Kernel& kernel, const tile::Statement& statement, Effects& effects) {
    for (const tile::Access& access : tile::own_accesses(statement)) {
        if (access.reads) {
            effects.reads.insert(memory_of(access.buffer));
        }
        if (access.writes) {
            effects.writes.insert(memory_of(access.buffer));
        }
    }
    if (const std::optional<int> ring = tile::ring_of(statement)) {
        effects.writes.insert(kernel.rings.at(*ring).buffers.begin(), kernel.rings.at(*ring).buffers.end());
    }
    tile::for_each_expr(statement, [&](const Expr& expr) {
        for_each_node(expr, [&](const Expr& node) {
            if (node->variable) {
                effects.uses.insert(node->variable);
            }
        });
    });
    for (const tile::Block* child : tile::child_blocks(statement)) {
        for (const tile::Statement& inner : *child) {
            add_effects(kernel, inner, effects);
        }
    }
}

}  // namespace

Effects effects_of(const tile::Kernel& kernel, const tile::Statement& statement) {
    Effects effects;
    add_effects(kernel, statement, effects);
    effects.binds = is_one_of<tile::For>(statement) ? nullptr : tile::variable_bound_by(statement);
    return effects;
}

std::vector<BufferRef> conflicts(const Effects& left, const Effects& right) {
    std::vector<BufferRef> found;
    std::ranges::copy_if(left.writes, std::back_inserter(found), [&](const BufferRef& buffer) {
        return right.reads.contains(buffer) || right.writes.contains(buffer);
    });
    std::ranges::copy_if(right.writes, std::back_inserter(found), [&](const BufferRef& buffer) {
        return left.reads.contains(buffer) && !left.writes.contains(buffer);
    });
    return found;
}

}  // namespace warpglass
