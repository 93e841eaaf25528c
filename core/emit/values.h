// How a value of each dtype is written in C.
//
// An integer narrower than 32 bits is computed as an `int` that holds its exact value. A float narrower than
// 32 bits is a struct of its bits, and is computed as a `float`; tfloat32 is a plain `float`.
#pragma once

#include <string>

#include "core/emit/code.h"
#include "core/emit/prelude.h"
#include "core/ir/expr.h"

namespace warpglass::emit {

bool is_signed(DType dtype);

class Values {
public:
    explicit Values(Prelude& prelude) : prelude_(prelude) {}

    std::string type(DType dtype);            // of a variable or a parameter
    std::string element_type(DType dtype);    // of an array: bytes, for sub-byte values and booleans
    std::string computing_type(DType dtype);  // int, unsigned, i64, u64, float or double
    std::string unsigned_type(DType dtype);   // unsigned or u64

    Code literal(Bits bits, DType dtype);

    // Between a value and its encoding, which is an unsigned_type. Higher bits may hold anything.
    Code to_bits(const Code& value, DType dtype);
    Code from_bits(const Code& bits, DType dtype);

    // Between a float and its computing type.
    Code widen(const Code& value, DType dtype);
    Code narrow(const Code& value, DType dtype);

    // `bounds` are those of an integer `value`.
    Code convert(const Code& value, DType from, Interval bounds, DType to);

    Code helper(std::string_view name, std::initializer_list<Code> arguments);

private:
    Code float_literal(Bits bits, DType dtype);
    Code integer_to_float(const Code& value, DType from, Interval bounds, DType to);

    Prelude& prelude_;
};

}  // namespace warpglass::emit
