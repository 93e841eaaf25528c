// Where an operation makes a NaN or wraps, and how far that lasts in what is computed from it.
#pragma once

#include <span>

#include "core/sim/reference/column.h"

namespace warpglass::reference {

// Unsigned arithmetic, casts and left shifts wrap by design.
bool can_wrap(Op op, DType dtype);

// Sets the flaws of one operation's results. The operands are as long as the results.
void mark_flaws(Op op, DType result, DType operand, std::span<const Column> operands, Column& results,
                int line);

// Whether adding these two wraps in a signed dtype.
bool sum_wraps(Bits left, Bits right, DType dtype);

}  // namespace warpglass::reference
