// When each thing happens and who does it, in the order in which the passes run.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

// Gives a negative lag to each load that its pipelined loop can issue ahead, and stages to its buffer.
tile::Kernel assign_stages(tile::Kernel kernel, const Context& context);

// Moves TMA loads to a producer warpgroup, where that gains.
tile::Kernel partition_warps(tile::Kernel kernel, const Context& context);

// The order of the grid's tiles, persistent blocks, clusters and programmatic dependent launch.
tile::Kernel schedule_tiles(tile::Kernel kernel, const Context& context);

// What it will decide for a kernel that has a producer.
bool would_be_persistent(const tile::Kernel& kernel, const Context& context);

// Gives a ring to each asynchronous load that the author's threads still issue.
tile::Kernel open_rings(tile::Kernel kernel, const Context& context);

// Orders each loop's body by its dependences, so that wgmmas run beside other work.
tile::Kernel schedule_loops(tile::Kernel kernel, const Context& context);

// How results leave: by TMA, or in whole rows through shared memory.
tile::Kernel plan_epilogue(tile::Kernel kernel, const Context& context);

// Carries the lags out: each such loop gets its prologue, its steady state and its epilogue.
tile::Kernel expand_loops(tile::Kernel kernel, const Context& context);

}  // namespace warpglass
