// `T.sync_threads(number, count)` and `T.named_barrier_arrive`, once it is known which threads reach them.
#include <algorithm>

#include "core/eval/device/control.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

// A count of 0 is a sync that states none.
bool syncs_its_own_threads(const tile::NamedBarrier& barrier, ThreadRange threads) {
    return barrier.waits && (barrier.threads == 0 || barrier.threads == threads.count);
}

void for_each_barrier(tile::Kernel& kernel, const std::function<void(tile::Statement&, ThreadRange)>& visit) {
    change_each_block(kernel.body, {0, kernel.threads}, [&](tile::Block& block, ThreadRange threads) {
        for (tile::Statement& statement : block) {
            if (std::holds_alternative<tile::NamedBarrier>(statement.node)) {
                visit(statement, threads);
            }
        }
    });
}

void check(const tile::NamedBarrier& barrier, ThreadRange threads, Span span) {
    const auto [low, high] = barrier.number->bounds;
    if (low < 0 || high >= named_barrier_count) {
        refuse(Code::resources, span,
               say("A barrier's number is from 0 to {0}, but `{1}` is not known to be. Use a constant, or "
                   "take it "
                   "modulo {2}.",
                   named_barrier_count - 1, to_text(barrier.number), named_barrier_count));
    }
    if (barrier.threads % warp_size != 0 || threads.count % warp_size != 0) {
        refuse(Code::unsupported, span,
               say("A numbered barrier counts whole warps, but {0} threads arrive here, and it waits for "
                   "{1}. Use "
                   "multiples of 32, or `T.alloc_barrier`.",
                   threads.count, barrier.threads));
    }
}

}  // namespace

// A number that only ever syncs the threads of one role is that role's own barrier.
void resolve_numbered_barriers(tile::Kernel& kernel) {
    std::vector<Interval> between_roles;
    for_each_barrier(kernel, [&](tile::Statement& statement, ThreadRange threads) {
        auto& barrier = std::get<tile::NamedBarrier>(statement.node);
        barrier.number = simplify(barrier.number);
        if (!syncs_its_own_threads(barrier, threads)) {
            between_roles.push_back(barrier.number->bounds);
        }
    });
    for_each_barrier(kernel, [&](tile::Statement& statement, ThreadRange threads) {
        auto& barrier = std::get<tile::NamedBarrier>(statement.node);
        if (std::ranges::none_of(between_roles, [&](Interval other) {
                return other.low <= barrier.number->bounds.high && barrier.number->bounds.low <= other.high;
            })) {
            statement.node = tile::SyncThreads{};
            return;
        }
        barrier.threads = barrier.threads == 0 ? kernel.threads : barrier.threads;
        check(barrier, threads, statement.span);
    });
}

}  // namespace warpglass::eval
