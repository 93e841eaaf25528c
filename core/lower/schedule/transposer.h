// Warps of the producer's warpgroup that would be idle transpose a stage as soon as it has landed, into a
// ring of its own.
#pragma once

#include "core/ir/tile.h"

namespace warpglass {

// Takes each Transpose of what the producer loads out of the kernel's body, which is the consumer's, and
// returns the transposer's. A new ring has at most `stages`, and no barriers yet.
tile::Block take_transposes(tile::Kernel& kernel, tile::Block producer, int stages);

}  // namespace warpglass
