// A gemm by mma.sync or wgmma as thread code.
#pragma once

#include "core/lower/codegen/site.h"
#include "core/lower/layouts/gemm_layouts.h"

namespace warpglass {

// Unless it `waits`, its wgmmas are only committed.
thread::Block lower_gemm(const Site& site, const tile::Gemm& gemm, bool waits);
thread::Block lower_wait(const Site& site, const tile::WaitForMultiplies& wait);

// Of the operand's part that starts at `outer` along M or N, and at `depth` along the dense K.
thread::Descriptor descriptor_of(const Site& site, const Instruction& row, const GemmOperand& operand,
                                 const Expr& outer, const Expr& depth);

}  // namespace warpglass
