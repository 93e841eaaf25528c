// A value as what an operation needs. Each refuses, at the current place, a value that does not fit.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

// Says why an opaque value is unknown; for another, that `wanted` was needed.
[[noreturn]] void refuse_value(const Interpreter& in, const Value& value, const Message& wanted);
void require_known(const Interpreter& in, const Value& value);
void require_given(const Interpreter& in, const Value& value);  // also refuses a parameter that is None

// An expression, or a variable of T.alloc_var.
bool is_device_scalar(const Value& value);
bool is_wide_literal(const Value& value);  // from 2^63 to 2^64 - 1

// A constant expression counts as known at compile time.
std::optional<int64_t> static_integer(const Value& value);
int64_t to_integer(const Interpreter& in, const Value& value);
double to_real(const Interpreter& in, const Value& value);
std::string to_string(const Interpreter& in, const Value& value);
bool to_truth(const Interpreter& in, const Value& value);

std::optional<DType> dtype_in(const Value& value);
DType to_dtype(const Interpreter& in, const Value& value);

// Python's numbers enter as int32 and float32, or as int64 where they must.
Expr to_expr(const Interpreter& in, const Value& value);
Expr to_expr(Interpreter& in, const Value& value, DType dtype);
Expr to_index(Interpreter& in, const Value& value);  // of int32 at the least
Expr to_condition(Interpreter& in, const Value& value);

// As in C, an operation on integers narrower than 32 bits wraps only when its result is named, stored or
// cast.
Expr to_unwrapped(Interpreter& in, const Value& value);

// A Python number for a constant int32, so that sizes read back from a buffer are ordinary numbers.
Value from_extent(Interpreter& in, const Expr& extent);

int64_t length_of(const Range& range);
Values items_of(Interpreter& in, const Value& value);

// The items of a list or tuple; any other value alone.
Values one_or_many(const Value& value);

// Its place among the values, or their count if it is absent.
size_t position_of(Interpreter& in, const Values& values, const Value& wanted);
void put(Interpreter& in, Dict& dict, const Value& key, const Value& value);
Value set_of(Interpreter& in, const Values& items);

}  // namespace warpglass::eval
