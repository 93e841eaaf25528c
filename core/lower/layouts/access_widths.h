// A thread's run of neighbouring iterations can often load or store its elements in one wide access. A wide
// store of sub-byte values is also how a thread comes to own whole bytes.
#pragma once

#include <optional>
#include <vector>

#include "core/layout/partition.h"

namespace warpglass {

// How a condition changes along a run: not at all, at most once from each end, or in some other way.
enum class Trend : uint8_t { uniform, monotone, irregular };

Trend trend_of(const Expr& condition, const Var& lane);
Expr at_lane(const Expr& expr, const Var& lane, int64_t value);

struct WideAccess {
    Var piece;  // the run is cut into pieces of one access each
    Var lane;   // an element within a piece
    Expr position;
    Expr guard;
    bool is_uniform = true;

    int width() const { return static_cast<int>(lane->bounds.high + 1); }
};

// A body that ends in a condition without an `else` is its statements, for the iterations where that holds.
struct GuardedBody {
    Expr condition;
    tile::Block statements;
};
GuardedBody without_guard(const tile::Block& body);

// The accesses to memory that may be moved to the start or the end of a run, each element once.
std::vector<tile::Access> movable_accesses(const tile::Kernel& kernel, const tile::Block& body);

// The widest form that is provably contiguous and aligned. `member` numbers the run's iterations. `bind`
// gives an index of the element in terms of it, as `position` and `guard` already are.
std::optional<WideAccess> widest_access(const tile::Access& element,
                                        const std::function<Expr(const Expr&)>& bind, const Expr& position,
                                        const Expr& guard, const Var& member);

}  // namespace warpglass
