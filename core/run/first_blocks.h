// The start of a program, up to some block. It is what running the blocks in order does first, so the
// simulator and the reference can be compared on it even where the blocks depend on each other.
#pragma once

#include <vector>

#include "core/ir/launch_plan.h"

namespace warpglass {

struct FirstBlocks {
    // `count` is at least 1, and at most all the blocks.
    FirstBlocks(tile::Program whole, BoundPlan all, int64_t count);

    // Those that the simulator had to run with them.
    void add_companions(const std::vector<int64_t>& companions);

    tile::Program program;
    BoundPlan bound;
    std::vector<int64_t> blocks;  // of the last launch, ascending
};

}  // namespace warpglass
