// Arithmetic on indices: operators that widen to a common integer dtype, and the simplifier that proves
// things about the results. `/` and `%` round towards minus infinity.
#pragma once

#include "core/ir/expr.h"

namespace warpglass {

Expr operator+(const Expr& left, const Expr& right);
Expr operator-(const Expr& left, const Expr& right);
Expr operator*(const Expr& left, const Expr& right);
Expr operator+(const Expr& left, int64_t right);
Expr operator-(const Expr& left, int64_t right);
Expr operator*(const Expr& left, int64_t right);
Expr operator/(const Expr& left, int64_t right);
Expr operator%(const Expr& left, int64_t right);

// Any binary operation, on operands promoted to one dtype.
Expr binary(Op op, const Expr& left, const Expr& right);

Expr less(const Expr& left, const Expr& right);
Expr less(const Expr& left, int64_t right);
Expr equal(const Expr& left, int64_t right);
Expr both(const Expr& left, const Expr& right);

// The same value in a normal form: like terms are gathered, and divisions and comparisons that the
// variables' bounds decide are removed.
Expr simplify(const Expr& expr);

bool provably_equal(const Expr& left, const Expr& right);
bool provably_multiple(const Expr& value, int64_t factor);

}  // namespace warpglass
