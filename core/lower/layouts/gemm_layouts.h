// The layouts that follow from the instructions chosen for a gemm.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/tile.h"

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

RegisterLayout accumulator_layout(const GemmPlan& plan);

// One instruction's fragment of A (or of its metadata or scales), repeated `steps` times along K and then
// down the unit's rows. Each repeat starts on a whole register.
RegisterLayout a_side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps);
RegisterLayout b_side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps);

// Of the plan's first depth segment. Nothing where the hardware reads the operand from memory.
std::optional<RegisterLayout> operand_layout(const tile::Kernel& kernel, const GemmPlan& plan,
                                             const GemmOperand& operand);

}  // namespace warpglass
