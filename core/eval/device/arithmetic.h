// Python's operators on values that are known only on the device, with TileLang's rules of promotion.
#pragma once

#include "core/eval/conversions.h"

namespace warpglass::eval {

// Both values as expressions of one dtype.
std::pair<Expr, Expr> promoted(Interpreter& in, const Value& left, const Value& right);

Value device_operation(Interpreter& in, Op op, const Value& left, const Value& right);
Value device_binary(Interpreter& in, std::string_view spelling, const Value& left, const Value& right);
// The spelling may also be `abs`.
Value device_unary(Interpreter& in, std::string_view spelling, const Value& operand);

// `T.cast`, and a call of a dtype.
Value device_cast(Interpreter& in, const Value& value, DType dtype);

// The true ceiling, for operands of either sign and without overflow.
Expr ceiling_quotient(const Expr& value, const Expr& divisor);

}  // namespace warpglass::eval
