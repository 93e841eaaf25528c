// Runs the warps of a block.
#pragma once

#include <functional>
#include <vector>

#include "core/sim/machine/block.h"

namespace warpglass::machine {

// Executes one operation of a warp that is ready. Throws UserError for a fault that stops the block.
void step(Block& block, Warp& warp);

// Tries again the wait that holds the warp, if it is one that no other warp ends for it.
void retry_wait(Block& block, Warp& warp);

// For a block in which no warp can go on. Returns the faults of its end, and adds the races to its log.
std::vector<Diagnostic> finish_block(Block& block);

// Runs a block that was just reset. Returns the faults that stopped it; its races are in its log.
// `between_turns` may throw to abandon it.
std::vector<Diagnostic> run_block(Block& block, const std::function<void()>& between_turns);

}  // namespace warpglass::machine
