// The one bit-exact definition of each scalar operation. Folding, the reference and the simulator call it,
// and the emitted CUDA computes the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/types/dtype.h"

namespace warpglass {

// A value of some dtype. A float is its encoding, zero-extended. An integer is its value, sign-extended
// if the dtype is signed. A boolean is 0 or 1.
using Bits = uint64_t;

// Operands share one dtype, except for the condition of `select` and the operand of the conversions.
// Integers wrap at their own width. Division by zero gives 0. A shift by a count outside [0, width) shifts
// everything out. Floats narrower than float32 compute in float32 and round back. `minimum` and `maximum`
// ignore a NaN, and put -0 below +0. `round` takes a tie to the even neighbour. Of floats, `floor_divide` is
// floor(a / b), `floor_modulo` is a - floor(a / b) * b, and `trunc_modulo` is fmod. A NaN's payload is not
// defined.
enum class Op : uint8_t {
    add,
    subtract,
    multiply,
    divide,  // floats only
    floor_divide,
    floor_modulo,
    trunc_divide,
    trunc_modulo,
    minimum,
    maximum,
    negate,
    absolute,
    bit_and,
    bit_or,
    bit_xor,
    bit_not,
    shift_left,
    shift_right,
    popcount,
    count_leading_zeros,
    equal,
    not_equal,
    less,
    less_equal,
    logical_and,  // the second operand is evaluated only if it decides the result
    logical_or,   // likewise
    logical_not,
    select,       // (condition, then, else); only the chosen operand is evaluated
    cast,         // by value: rounds to nearest even; fp8 and narrower saturate; to an integer it truncates
    reinterpret,  // by bits, between dtypes of one width
    floor,
    ceil,
    round,
    trunc,
    copy_sign,
    is_nan,
    is_infinite,
    sqrt,
    rsqrt,
    exp,
    exp2,
    log,
    log2,
    log10,
    log1p,
    pow,
    sin,
    cos,
    tan,
    tanh,
    erf,
    multiply_add,    // of float32 or float64: a * b + c, rounded once
    flushed_exp2,    // of float32: exp2, but a subnormal result is 0
    minimum_or_nan,  // of floats: a NaN wins
    maximum_or_nan,
    // Of float32 or float64, with IEEE 754's directed roundings.
    multiply_add_rz,
    multiply_add_ru,
    multiply_add_rd,
    divide_rz,
    divide_ru,
    divide_rd,
    sqrt_rz,
    sqrt_ru,
    sqrt_rd,

    // Of uint32 words, which only lowering makes. packed.h describes them.
    multiply_add_f16x2,
    multiply_add_bf16x2,
    pack_f16x2,
    pack_bf16x2,
    pack_e4m3x2,
    pack_e5m2x2,
    masked_xor,
    permute_bytes,
};

enum class Rounding : uint8_t { nearest, toward_zero, up, down };

struct OpInfo {
    Op op;
    std::string_view name;
    int arity;
    bool gives_boolean;
    int error_ulps;  // how far a GPU's float32 result may be from the correctly rounded one
    Rounding rounding = Rounding::nearest;
    Op nearest = op;  // the same operation, rounded to nearest
};

std::span<const OpInfo> all_operations();
const OpInfo& info(Op op);

// Of `multiply_add`, `divide` or `sqrt`.
Op with_rounding(Op op, Rounding rounding);

// As TileLang spells it: rn, rz, ru or rd.
std::string_view name_of(Rounding rounding);

// `operand` is the dtype of the last argument.
Bits apply(Op op, DType result, DType operand, std::span<const Bits> arguments);

// The same for `count` sets of operands: arguments[i] points to `count` values. `results` may be one of them.
void apply_each(Op op, DType result, DType operand, std::span<const Bits* const> arguments, Bits* results,
                size_t count);

// Each conversion rounds once, as PTX `cvt` does (PTX ISA, "Data Movement and Conversion Instructions: cvt"):
//   to a float      nearest, ties to even. float16, bfloat16 and wider overflow to infinity
//   to fp8/fp6/fp4  the same, but anything too large, infinity included, gives the largest finite value.
//                   fp6 and fp4 have no NaN, and take it to their largest positive value
//   to e8m0         the magnitude, rounded up to a power of two in [2^-127, 2^127]
//   to tfloat32     a float32 rounded to 10 mantissa bits. From tfloat32, all 32 bits count
//   to a boolean    whether the value is not zero
//   float to 32- or 64-bit integer: truncates and saturates. NaN gives 0, except that from float64 or to 64
//                   bits it gives the top bit alone
//   float to a narrower integer: to int32 first, which then wraps
//   integer to integer: wraps
Bits convert(Bits value, DType from, DType to);
Bits from_double(double value, DType dtype);
Bits from_integer(int64_t value, DType dtype);
double to_double(Bits value, DType dtype);
float to_float(Bits value, DType dtype);  // exact for every float but float64

// The value of the low `storage_bits` of a word read from memory.
Bits from_storage(uint64_t word, DType dtype);

// The ends of the dtype's range: the infinities where it has them.
Bits lowest_of(DType dtype);
Bits highest_of(DType dtype);

double largest_finite(DType dtype);

}  // namespace warpglass
