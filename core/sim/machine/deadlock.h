// Explains a block in which no warp can go on.
#pragma once

#include <vector>

#include "core/sim/machine/block.h"

namespace warpglass::machine {

// An error for the wait that is the likeliest cause, then a note for each of the others.
std::vector<Diagnostic> describe_deadlock(const Block& block);

}  // namespace warpglass::machine
