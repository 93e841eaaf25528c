// A warp's lanes, and a value that each of them holds.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>

#include "core/isa/target.h"
#include "core/types/arithmetic.h"

namespace warpglass::machine {

using LaneMask = uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

inline constexpr int most_cluster_warps = 256;
using WarpSet = std::bitset<most_cluster_warps>;

template <typename Element>
using PerLane = std::array<Element, warp_size>;

constexpr LaneMask lane_bit(int lane) {
    return LaneMask{1} << lane;
}

constexpr int first_lane(LaneMask lanes) {
    return std::countr_zero(lanes);
}

template <typename Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(first_lane(lanes));
    }
}

// Lanes that were inactive when it was made hold anything.
struct Value {
    PerLane<Bits> lanes{};
    bool uniform = true;  // all lanes are known to be equal, so arithmetic on them is done once

    void fill(Bits bits) {
        lanes.fill(bits);
        uniform = true;
    }

    int64_t integer(int lane) const { return static_cast<int64_t>(lanes[lane]); }

    LaneMask true_lanes() const {
        if (uniform) {
            return lanes[0] != 0 ? all_lanes : 0;
        }
        LaneMask found = 0;
        for (int lane = 0; lane < warp_size; ++lane) {
            found |= static_cast<LaneMask>(lanes[lane] != 0) << lane;
        }
        return found;
    }
};

}  // namespace warpglass::machine
