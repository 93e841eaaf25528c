// Stochastic rounding. A run whose roundings go either way differs from the usual one by about as much as
// both differ from exact arithmetic, which measures the noise of the roundings that the author wrote.
#pragma once

#include <span>

#include "core/sim/reference/block_memory.h"

namespace warpglass::reference {

bool is_dithered(const Device& device, DType dtype);

// One of the two neighbours of the value, the nearer one the likelier. The same value always goes the same
// way, so that two statements that round it still agree.
Bits dithered(double exact, DType dtype, uint64_t seed = 0);

// As `compute` and `cast_column`, but in a dither floats round so.
Column compute_on(const Device& device, Op op, DType result, DType operand, std::span<Column> operands,
                  int line);
Column cast_on(const Device& device, Column values, DType from, DType to, int line);

}  // namespace warpglass::reference
