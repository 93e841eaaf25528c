// About what ptxas makes of one operation.
#pragma once

#include "core/ir/expr.h"
#include "core/isa/target.h"

namespace warpglass::estimate {

struct InstructionCost {
    double issued = 0;
    double special = 0;  // of those, on the special function unit
    double integer = 0;  // and on the unit for integers, comparisons and packing, which has half the lanes
};

// Without its operands.
InstructionCost cost_of(const ExprNode& operation);
InstructionCost cost_of(Op op);  // of a division: by what is not a constant
InstructionCost cost_of_cast(DType from, DType to);

// Of the same operation in float64.
InstructionCost in_float64(const InstructionCost& single, Arch arch);

}  // namespace warpglass::estimate
