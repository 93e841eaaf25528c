#include "core/lower/layouts/gemm_layouts.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

int extent_along(const Fragment& fragment, int axis) {
    int extent = 1;
    for (const auto* digits : {&fragment.threads, &fragment.slots}) {
        for (const Digit& digit : *digits) {
            extent *= digit.axis == axis ? digit.extent : 1;
        }
    }
    return extent;
}

RegisterLayout side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps,
                           bool is_a) {
    const int outer_axis = is_a ? 0 : 1;
    const int atom = is_a ? plan.leading_row().m : plan.leading_row().n;
    const int repeats = is_a ? plan.repeats_m : plan.repeats_n;
    const int depth = extent_along(fragment, 1 - outer_axis);
    const auto units = [&](int count, bool is_own) {
        return is_own ? Digit{count, outer_axis, atom * repeats} : Digit{count, Digit::replica, 0};
    };

    RegisterLayout layout{Shape(2), fragment.threads, fragment.slots, plan.threads.first};
    if (is_a && plan.interleaved) {
        // Of every 16 columns, a thread has 2 t, 2 t + 1, 2 t + 8 and 2 t + 9 in place of 4 t to 4 t + 3.
        ensure(layout.threads.front() == Digit{4, 1, 4} && layout.slots.front() == Digit{4, 1, 1},
               "only 8-bit operands are interleaved");
        layout.threads.front().stride = 2;
        layout.slots.front() = {2, 1, 8};
        layout.slots.insert(layout.slots.begin(), {2, 1, 1});
    }
    layout.shape[outer_axis] = is_a ? plan.m : plan.n;
    layout.shape[1 - outer_axis] = int64_t{depth} * steps;
    layout.threads.push_back(units(plan.units_m, is_a));
    layout.threads.push_back(units(plan.units_n, !is_a));
    layout.slots.push_back({std::max(32 / (slot_bits * count_of(fragment.slots)), 1), Digit::replica, 0});
    layout.slots.push_back({steps, 1 - outer_axis, depth});
    layout.slots.push_back({repeats, outer_axis, atom});
    return tidied(std::move(layout));
}

}  // namespace

GemmOperand operand_a(const tile::Gemm& gemm) {
    return {&gemm.a, true, !gemm.transpose_a};
}
GemmOperand operand_b(const tile::Gemm& gemm) {
    return {&gemm.b, false, gemm.transpose_b};
}

std::vector<Expr> element_of(const GemmOperand& operand, const Expr& outer, const Expr& depth) {
    std::vector<Expr> indices = operand.region->offsets;
    indices[operand.outer_axis()] = indices[operand.outer_axis()] + outer;
    indices[operand.k_axis()] = indices[operand.k_axis()] + depth;
    return indices;
}

RegisterLayout accumulator_layout(const GemmPlan& plan) {
    const Instruction& row = plan.leading_row();
    RegisterLayout layout{{plan.m, plan.n}, row.c.fragment.threads, row.c.fragment.slots, plan.threads.first};
    layout.threads.push_back({plan.units_m, 0, row.m * plan.repeats_m});
    layout.threads.push_back({plan.units_n, 1, row.n * plan.repeats_n});
    layout.slots.push_back({plan.repeats_n, 1, row.n});
    layout.slots.push_back({plan.repeats_m, 0, row.m});
    return tidied(std::move(layout));
}

RegisterLayout a_side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps) {
    return side_layout(plan, fragment, slot_bits, steps, true);
}

RegisterLayout b_side_layout(const GemmPlan& plan, const Fragment& fragment, int slot_bits, int steps) {
    return side_layout(plan, fragment, slot_bits, steps, false);
}

std::optional<RegisterLayout> operand_layout(const tile::Kernel& kernel, const GemmPlan& plan,
                                             const GemmOperand& operand) {
    const Instruction& row = plan.leading_row();
    if (row.family != Family::mma &&
        !(plan.uses_wgmma() && operand.is_a && kernel.in_registers(operand.region->buffer))) {
        return std::nullopt;
    }
    const Operand& wanted = operand.is_a ? row.a : row.b;
    return side_layout(plan, wanted.fragment, wanted.slot_bits, plan.depth.front().count, operand.is_a);
}

}  // namespace warpglass
