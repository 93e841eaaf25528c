// The operations by which threads move values at once: loads, stores, atomics, shuffles, ldmatrix and
// stmatrix.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

void execute(Block& block, Warp& warp, const op::Declare& declare);
void execute(Block& block, Warp& warp, const op::Load& load);
void execute(Block& block, Warp& warp, const op::Store& store);
void execute(Block& block, Warp& warp, const op::Move& move);
void execute(Block& block, Warp& warp, const op::Atomic& atomic);
void execute(Block& block, Warp& warp, const op::Shuffle& shuffle);
void execute(Block& block, Warp& warp, const op::MatrixMove& move);

}  // namespace warpglass::machine
