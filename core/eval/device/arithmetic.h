// Python's operators on values that are known only on the device, with TileLang's rules of promotion.
#pragma once

#include "core/eval/conversions.h"

namespace warpglass::eval {

// Both values as expressions of one dtype.
std::pair<Expr, Expr> promoted(const Interpreter& in, const Value& left, const Value& right);

Expr device_operation(const Interpreter& in, Op op, const Value& left, const Value& right);
Expr device_binary(const Interpreter& in, std::string_view spelling, const Value& left, const Value& right);
Expr device_unary(const Interpreter& in, std::string_view spelling, const Value& operand);

// The true ceiling, for operands of either sign and without overflow.
Expr ceiling_quotient(const Expr& value, const Expr& divisor);

}  // namespace warpglass::eval
