// Scalar operations with running error analysis. An operation is applied to the ends of its operands' ranges,
// and the results are rounded as the operation rounds, so a bound stays 0 wherever a target has no freedom.
// It has freedom in three things: it may fuse a product into a sum, its maths functions are approximate, and
// it may add the terms of a reduction in any order.
#pragma once

#include <array>
#include <span>

#include "core/sim/reference/column.h"

namespace warpglass::reference {

// Any operation but `select` and `multiply_add`. `line` is where a mark would arise. May widen uniform
// operands.
Column compute(Op op, DType result, DType operand, std::span<Column> operands, int line);

Column fused_multiply_add(Op op, std::array<Column, 3> operands, DType dtype, int line);

// With fast maths, a / b of float32 may be a * (1 / b).
void allow_for_a_reciprocal(Column& quotients, const std::array<Column, 2>& operands, int line);

Column cast_column(Column values, DType from, DType to, int line);

// The doubt of `chosen`, where the target might have chosen `other`.
Doubt either(Value chosen, Value other, DType dtype, int line);

// Half the distance from 1 to the next value of a float dtype.
double unit_roundoff(DType dtype);
double smallest_normal(DType dtype);

// Between the two values of a float dtype that a number lies between.
double spacing_at(double number, DType dtype);

// A sum whose terms a target may add in any order, rounding each time.
class UnorderedSum {
public:
    explicit UnorderedSum(DType dtype) : dtype_(dtype), is_float_(is_float(dtype)) {}

    void add(Value term);
    Value total(int line) const;

private:
    DType dtype_;
    bool is_float_;
    bool wrapped_ = false;
    int16_t grain_ = 2048;  // every term is a multiple of 2 to this power
    Mark mark_;
    int64_t terms_ = 0;
    Bits whole_ = 0;
    double positive_ = 0;
    double negative_ = 0;
    double error_ = 0;
};

}  // namespace warpglass::reference
