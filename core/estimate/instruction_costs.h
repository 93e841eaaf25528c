// About what ptxas makes of one operation.
#pragma once

#include "core/ir/expr.h"

namespace warpglass::estimate {

struct InstructionCost {
    double issued = 0;
    double special = 0;  // of those, on the special function unit
};

// Without its operands.
InstructionCost cost_of(const ExprNode& operation);

}  // namespace warpglass::estimate
