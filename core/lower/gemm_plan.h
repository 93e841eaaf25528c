// The instructions chosen for one gemm, and the layouts that follow from them.
#pragma once

#include <optional>
#include <vector>

#include "core/lower/decisions.h"

namespace warpglass {

// An operand as the multiply sees it: A along (m, k), B along (n, k).
struct GemmOperand {
    const tile::Region* region = nullptr;
    bool is_a = true;
    bool k_major = true;  // K is the buffer's last axis

    size_t k_axis() const { return region->extents.size() - (k_major ? 1 : 2); }
    size_t outer_axis() const { return region->extents.size() - (k_major ? 2 : 1); }
};

GemmOperand operand_a(const tile::Gemm& gemm);
GemmOperand operand_b(const tile::Gemm& gemm);

// The indices of the element at `outer` along M or N, and `depth` along K.
std::vector<Expr> element_of(const GemmOperand& operand, const Expr& outer, const Expr& depth);

struct GemmPlan {
    GemmTiling tiling;
    ThreadRange threads;  // those that multiply
    std::vector<PassedOver> passed_over;
    std::vector<Diagnostic> diagnostics;

    const Instruction& leading_row() const { return *tiling.depth.front().instruction; }
    bool uses_wgmma() const { return leading_row().family == Family::wgmma; }
};

RegisterLayout accumulator_layout(const GemmPlan& plan);

// One instruction's fragment of A (or of its metadata or scales), repeated `steps` times along K and then
// down the unit's rows. Each repeat starts on a whole register.
RegisterLayout a_side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps);
RegisterLayout b_side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps);

}  // namespace warpglass
