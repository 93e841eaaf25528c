// The loads that a loop issues ahead share one ring. Any others that follow one another share a ring of one
// stage, and so one wait, unless one needs what another brings.
#include <algorithm>

#include "core/lower/schedule/passes.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

bool is_async_load(const tile::Statement& statement) {
    const auto* copy = std::get_if<tile::Copy>(&statement.node);
    return copy != nullptr && copy->plan.method != CopyMethod::threads && !copy->barrier && !copy->deferred;
}

bool can_join(const tile::Block& group, const tile::Statement& next) {
    return std::ranges::none_of(group, [&](const tile::Statement& member) {
        return tile::count_accesses({next}, std::get<tile::Copy>(member.node).target.buffer) > 0;
    });
}

// Turns the copies that it chooses into AsyncCopies of one new ring.
void open_ring(tile::Kernel& kernel, tile::Block& block, bool is_reused,
               const std::function<bool(const tile::Statement&)>& is_member) {
    tile::Ring ring{.is_reused = is_reused};
    Span span;
    for (tile::Statement& statement : block) {
        if (is_member(statement)) {
            const auto copy = std::get<tile::Copy>(statement.node);
            statement.node =
                tile::AsyncCopy{copy.source, copy.target, copy.plan, static_cast<int>(kernel.rings.size())};
            ring.buffers.push_back(copy.target.buffer);
            ring.stages = 1 - statement.lag;
            ring.tma_loads += copy.plan.method == CopyMethod::tma ? 1 : 0;
            span = statement.span;
        }
    }
    if (ring.tma_loads > 0) {
        ring.full = new_barriers(kernel, ring.buffers.front()->name + "_loaded",
                                 std::vector(ring.stages, ring.tma_loads), span);
    }
    if (!ring.buffers.empty()) {
        kernel.rings.push_back(std::move(ring));
    }
}

tile::Statement loaded_at_once(tile::Kernel& kernel, tile::Block loads, bool is_reused) {
    const auto ring = static_cast<int>(kernel.rings.size());
    tile::Statement whole{.span = loads.back().span, .operation = loads.back().operation};
    open_ring(kernel, loads, is_reused, is_async_load);
    if (kernel.rings.back().has_cp_async()) {
        loads.push_back({tile::CommitLoads{ring}, whole.span});
    }
    loads.push_back({tile::WaitForLoads{ring, integer(0), integer(0)}, whole.span});
    whole.node = tile::Sequence{std::move(loads)};
    return whole;
}

void open_rings_in(tile::Kernel& kernel, tile::Block& block, bool repeats) {
    tile::Block result;
    tile::Block loads;
    const auto close_group = [&] {
        if (!loads.empty()) {
            result.push_back(loaded_at_once(kernel, std::exchange(loads, {}), repeats));
        }
    };
    for (tile::Statement& statement : block) {
        const bool joins = is_async_load(statement);
        if (!is_one_of<tile::AsyncCopy>(statement) && (!joins || !can_join(loads, statement))) {
            close_group();
        }
        if (auto* loop = std::get_if<tile::For>(&statement.node)) {
            open_ring(kernel, loop->body, repeats,
                      [](const tile::Statement& inner) { return inner.lag < 0; });
        }
        for (tile::Block* child : tile::child_blocks(statement)) {
            open_rings_in(kernel, *child, repeats || is_one_of<tile::For, tile::While>(statement));
        }
        (joins ? loads : result).push_back(std::move(statement));
    }
    close_group();
    block = std::move(result);
}

}  // namespace

tile::Kernel open_rings(tile::Kernel kernel, const Context& /*context*/) {
    open_rings_in(kernel, tile::consumer_of(kernel), kernel.is_persistent());
    return kernel;
}

}  // namespace warpglass
