// The conditions under which a gemm can use wgmma, and what to say when one fails.
#pragma once

#include "core/lower/context.h"
#include "core/lower/layouts/gemm_layouts.h"
#include "core/lower/select/gemm_rows.h"

namespace warpglass {

// A gemm's plan while it is being chosen.
struct GemmChoice {
    GemmTiling tiling;
    std::vector<PassedOver> passed_over;
    std::vector<Diagnostic> diagnostics;
};

// One instruction's accumulator must fit beside addresses and descriptors, or ptxas cannot assemble it.
inline constexpr int wgmma_spare_registers = 32;

// Fills in the choice's tiling and returns true, or records why wgmma was passed over.
bool try_wgmma(const tile::Kernel& kernel, const Context& context, const tile::Statement& statement,
               const Rows& rows, ThreadRange threads, GemmChoice& choice);

// Whether descriptors can walk the operand if its buffer has swizzle atoms this wide. 16 always works.
bool suits_wgmma(const GemmPlan& plan, const GemmOperand& operand, int atom_bytes);

}  // namespace warpglass
