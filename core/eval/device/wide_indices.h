// Index arithmetic that would wrap in int32.
#pragma once

#include "core/ir/tile.h"

namespace warpglass::eval {

// Computes in int64 what the static grid and loop ranges carry past 2^31, and any index of a longer axis.
void widen_indices(tile::Kernel& kernel);

}  // namespace warpglass::eval
