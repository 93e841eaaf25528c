// The variables of thread IR in the 32 lanes of one warp, as far as they are known without running it.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "core/ir/expr.h"
#include "core/isa/target.h"

namespace warpglass {

using LaneMask = uint32_t;

constexpr bool has_lane(LaneMask lanes, int lane) {
    return (lanes >> lane & 1U) != 0;
}

struct LaneValues {
    std::array<int64_t, warp_size> values{};
    LaneMask known = 0;
    bool varies = false;  // it derives from the thread's number

    LaneMask lanes_that_may_be(bool truth) const;
};

LaneValues uniform_values(std::optional<Bits> value);

class WarpValues {
public:
    void bind(const Var& variable, const LaneValues& values) { bound_[variable.get()] = values; }
    LaneValues evaluate(const Expr& expr, LaneMask lanes) const;

private:
    std::unordered_map<const Variable*, LaneValues> bound_;
};

}  // namespace warpglass
