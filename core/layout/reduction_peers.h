// The threads that hold parts of one result of a reduction differ in these digits of their number.
#pragma once

#include <utility>
#include <vector>

#include "core/ir/register_layout.h"

namespace warpglass {

struct Peers {
    std::vector<int> lane_masks;                  // reached by shuffles
    std::vector<std::pair<int, int>> far_digits;  // (place, extent), reached through shared memory
    int far_count = 1;
};

Peers peers_along(const RegisterLayout& layout, int axis);

}  // namespace warpglass
