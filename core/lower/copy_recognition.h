// A parallel loop that only loads a box into shared memory is a copy, and only copies are issued ahead.
#pragma once

#include "core/lower/lowering.h"

namespace warpglass {

// Turns such loops at the top level of a T.Pipelined into copies. T.im2col is one where a tile stays in a
// row.
void recognise_copies(Lowering& lowering);

}  // namespace warpglass
