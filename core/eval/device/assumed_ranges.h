// TileLang's simplifier takes it that a cast between integers never wraps, and folds what that decides.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

// For a comparison, a division, a minimum, a maximum or an absolute value of integers.
void warn_if_folded(Interpreter& in, Op op, const Values& operands);

// It passes a uint32 for an int64 element through int32, if the value comes from a signed one.
void warn_if_narrowed(Interpreter& in, const Expr& stored);

}  // namespace warpglass::eval
