// The conditions under which a gemm can use wgmma, and what to say when one fails.
#pragma once

#include "core/lower/gemm_rows.h"
#include "core/lower/lowering.h"

namespace warpglass {

// One instruction's accumulator must fit beside addresses and descriptors, or ptxas cannot assemble it.
inline constexpr int wgmma_spare_registers = 32;

// Fills in the plan's tiling and returns true, or records why wgmma was passed over.
bool try_wgmma(const Lowering& lowering, const tile::Statement& statement, const Rows& rows,
               ThreadRange threads, GemmPlan& plan);

// Whether descriptors can walk the operand if its buffer has panels this wide. 16 always works.
bool suits_wgmma(const GemmPlan& plan, const GemmOperand& operand, int panel_bytes);

}  // namespace warpglass
