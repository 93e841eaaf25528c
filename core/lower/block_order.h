// The order in which the blocks of the author's grid are taken, and which of them run as a cluster.
#pragma once

#include "core/lower/lowering.h"

namespace warpglass {

// Gives the kernel a schedule if it has a producer or T.use_swizzle. With `persistent_blocks` on each
// multiprocessor, it changes nothing and returns false if those would get unequal work.
bool order_blocks(Lowering& lowering, int persistent_blocks = 0);

}  // namespace warpglass
