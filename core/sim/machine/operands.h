// Brings the operands of a multiply from registers and shared memory into plain row-major matrices.
#pragma once

#include "core/sim/machine/block.h"
#include "core/sim/machine/multiply_tables.h"

namespace warpglass::machine {

// Checks a register operand against wgmma's rules, or as an ordinary access, and returns its first word.
PerLane<uint32_t>* claim_registers(Block& block, Warp& warp, const MultiplyTables& tables, const Place& place,
                                   int words);

// Fill the warp's (rows, kept) part of A, and the whole (k, n) of B. Real is float or double. With
// no matrix, they only check the accesses.
template <typename Real>
void fetch_a(Block& block, Warp& warp, const op::Multiply& multiply, Real* matrix);
template <typename Real>
void fetch_b(Block& block, Warp& warp, const op::Multiply& multiply, Real* matrix);

}  // namespace warpglass::machine
