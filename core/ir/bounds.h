// Interval arithmetic over expressions.
#pragma once

#include "core/ir/expr.h"

namespace warpglass {

// From the bounds of the node's operands. A result that might wrap has its dtype's whole range.
Interval derive_bounds(const ExprNode& node);

Interval interval_sum(Interval left, Interval right);
Interval interval_product(Interval left, Interval right);

// Whether every value of the interval is one of the dtype's, with nothing lost to saturation.
bool fits(Interval interval, DType dtype);

}  // namespace warpglass
