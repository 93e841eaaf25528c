// cp.async and TMA. A copy is checked for races when it is issued, and lands as late as it may: when
// something waits for it.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

void execute(Block& block, Warp& warp, const op::AsyncCopy& copy);
void execute(Block& block, Warp& warp, const op::TensorCopy& copy);
void execute(Block& block, Warp& warp, const op::Commit& commit);
void execute(Block& block, Warp& warp, const op::Wait& wait);
void execute(Block& block, Warp& warp, const op::ProxyFence& fence);

// Moves a TMA load's box into shared memory. Returns its bytes.
int64_t land_load(Block& block, const PendingBox& box);

// Lands what a block that has ended left in flight, and reports the copies that needed its shared memory.
void settle_copies(Block& block);

}  // namespace warpglass::machine
