// Cheaper arithmetic, where an author expects rounding anyway.
#pragma once

#include "core/ir/tile.h"

namespace warpglass {

// Makes each step of a float32 sum of products one multiply-add. It changes the program itself, so that the
// reference rounds in the same way.
void fuse_sums(tile::Program& program);

}  // namespace warpglass
