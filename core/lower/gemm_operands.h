// Brings a gemm's operands, metadata and scales to where an instruction reads them.
#pragma once

#include "core/lower/site.h"

namespace warpglass {

// Some steps of one instruction along K.
struct DepthRange {
    const Instruction* row = nullptr;
    Expr first;  // along the dense K
    int steps = 0;
};

// Registers that hold an operand for each step of a range and each of the unit's repeats.
struct OperandRegisters {
    BufferRef buffer;
    int steps = 0;
    int slots_per_use = 0;

    thread::Address at(const Expr& step, const Expr& repeat) const;
};

// Each adds its declaration and its loads to `code`. With `as_steps`, they are Steps of their own, as a
// layout conversion needs.
OperandRegisters gather_operand(const Site& site, const GemmPlan& plan, const GemmOperand& operand,
                                const DepthRange& range, bool as_steps, thread::Block& code);
OperandRegisters gather_metadata(const Site& site, const GemmPlan& plan, const tile::Region& metadata,
                                 const DepthRange& range, thread::Block& code);
OperandRegisters gather_scales(const Site& site, const GemmPlan& plan, const tile::GemmScales& scales,
                               bool is_a, const DepthRange& range, thread::Block& code);

// For the instruction whose part of the operand starts at `outer` along M or N, and `depth` along the dense
// K.
thread::Descriptor descriptor_of(const Site& site, const Instruction& row, const GemmOperand& operand,
                                 const Expr& outer, const Expr& depth);

}  // namespace warpglass
