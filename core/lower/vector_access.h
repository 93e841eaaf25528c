// A thread's run of neighbouring iterations can often load or store its elements in one wide access. A wide
// store of sub-byte values is also how a thread comes to own whole bytes.
#pragma once

#include <optional>
#include <vector>

#include "core/lower/scalar_code.h"

namespace warpglass {

inline constexpr int widest_access_bytes = 16;

// How a condition changes along a run: not at all, at most once from each end, or in some other way.
enum class Trend : uint8_t { uniform, monotone, irregular };

Trend trend_of(const Expr& condition, const Var& lane);

struct VectorAccess {
    tile::Access element;
    Var piece;  // the run is cut into pieces of one access each
    Var lane;   // an element within a piece
    thread::Address memory;
    Expr guard;
    bool is_uniform = true;
    thread::Address registers;  // of the run's first element

    int width() const { return static_cast<int>(lane->bounds.high + 1); }
};

// The accesses to memory that may be moved to the start or the end of a run, each element once.
std::vector<tile::Access> movable_accesses(const Lowering& lowering, const tile::Block& body);

// The widest form that is provably contiguous and aligned. `member` numbers the run's iterations.
std::optional<VectorAccess> vectorise(const ScalarCode& code, const tile::Access& element, const Var& member,
                                      const Expr& valid);

thread::Block vector_load(const Site& site, const VectorAccess& access);
thread::Block vector_store(const Site& site, const ScalarCode& code, const VectorAccess& access);

Expr at_lane(const Expr& expr, const Var& lane, int64_t value);

}  // namespace warpglass
