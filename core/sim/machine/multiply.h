// mma.sync and wgmma. Each warp of a warpgroup computes its own 16 rows, at once; what a wgmma reads and
// accumulates counts as in use until it is waited for. A tcgen05.mma is computed at once too, by the warp
// that issues it.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

void execute(Block& block, Warp& warp, const op::Multiply& multiply);
void execute(Block& block, Warp& warp, const op::WgmmaFence& fence);

// Throws unless the four warps of each warpgroup have issued equally many wgmmas.
void check_warpgroups(const Block& block);

}  // namespace warpglass::machine
