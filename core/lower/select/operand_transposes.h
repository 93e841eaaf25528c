// wgmma reads 8-bit operands only K-major. One that a pipelined loop loads the other way round is transposed
// on chip.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

// Puts a Transpose before each such gemm, which then reads the result. The path's steps must be open.
void transpose_operands(tile::Kernel& kernel, const Context& context);

}  // namespace warpglass
