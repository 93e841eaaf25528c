// Brings a gemm's operands, metadata and scales into the registers that its instructions take.
#pragma once

#include "core/lower/context.h"
#include "core/lower/layouts/gemm_layouts.h"

namespace warpglass {

// Fills in the gemm's registers, and returns the statements that must come before it.
tile::Block gather_operands(tile::Kernel& kernel, const tile::Statement& origin, tile::Gemm& gemm);

// Fills `fragment` with the operand's values from `first` on along the dense K.
tile::Parallel operand_loop(const Instruction& row, const GemmOperand& operand, const Expr& first,
                            const BufferRef& fragment);

// A sparse A holds half of K.
Expr stored_depth(const Instruction& row, const GemmOperand& operand, const Expr& depth);

}  // namespace warpglass
