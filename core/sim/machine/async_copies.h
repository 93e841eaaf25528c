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

// For a copy whose operands were made at run time, and must outlast it.
void issue_boxes(Block& block, Warp& warp, const std::shared_ptr<const op::TensorCopy>& copy);

// Moves what the warp's cp.async have brought. With `early`, also what those lanes have not waited for.
void land_copies(Block& block, Warp& warp, LaneMask early = 0);

// Moves a TMA load's box into shared memory. Returns its bytes.
int64_t land_load(Block& block, const PendingBox& box);

// Lands what a block that has ended left in flight, and reports the copies that needed its shared memory.
void settle_copies(Block& block);

}  // namespace warpglass::machine
