// The order in which the tiles of the author's grid are taken, and which blocks take them.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

// What schedule_tiles will decide for a kernel that has a producer.
bool would_be_persistent(const tile::Kernel& kernel, const Context& context);

}  // namespace warpglass
