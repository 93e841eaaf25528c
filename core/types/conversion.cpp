// The encodings of each dtype, and the conversions of arithmetic.h.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/types/arithmetic.h"

namespace warpglass {
namespace {

constexpr int double_mantissa_bits = 52;
constexpr int double_bias = 1023;
constexpr int tfloat32_padding_bits = 13;
constexpr int e8m0_bias = 127;
constexpr Bits e8m0_nan = 0xff;
constexpr size_t dtype_count = static_cast<size_t>(DType::float64) + 1;

constexpr Bits low_mask(int bits) {
    return bits >= 64 ? ~Bits{0} : (Bits{1} << bits) - 1;
}

// A float format with a sign and a mantissa. Codes are magnitudes: the encoding less its sign bit.
struct Format {
    int mantissa_bits = 0;
    int bias = 0;
    Bits sign = 0;
    Bits largest = 0;   // finite
    Bits overflow = 0;  // what a larger value becomes
    Bits nan = 0;
    bool has_infinity = false;
};

Format describe(const DTypeInfo& row) {
    Format format{.mantissa_bits = row.mantissa_bits,
                  .bias = (1 << (row.exponent_bits - 1)) - 1,
                  .sign = Bits{1} << (row.exponent_bits + row.mantissa_bits),
                  .has_infinity = row.exponent_bits >= 5};
    format.nan = format.sign - 1;
    if (format.has_infinity) {
        format.largest = (low_mask(row.exponent_bits) << row.mantissa_bits) - 1;
    } else {
        format.largest = row.bits == 8 ? format.nan - 1 : format.nan;
    }
    format.overflow = row.bits > 8 ? format.largest + 1 : format.largest;
    return format;
}

float decode(Bits value, const Format& format) {
    const Bits code = value & (format.sign - 1);
    float magnitude = std::numeric_limits<float>::quiet_NaN();
    if (code <= format.largest) {
        const auto exponent = static_cast<int>(code >> format.mantissa_bits);
        const Bits hidden = exponent == 0 ? 0 : Bits{1} << format.mantissa_bits;
        magnitude = std::ldexp(static_cast<float>(hidden | (code & low_mask(format.mantissa_bits))),
                               std::max(exponent, 1) - format.bias - format.mantissa_bits);
    } else if (format.has_infinity && code == format.largest + 1) {
        magnitude = std::numeric_limits<float>::infinity();
    }
    return (value & format.sign) != 0 ? -magnitude : magnitude;
}

float decode_e8m0(Bits value) {
    return value == e8m0_nan ? std::numeric_limits<float>::quiet_NaN()
                             : std::ldexp(1.0F, static_cast<int>(value) - e8m0_bias);
}

float decode_float16(Bits value) {
    const auto magnitude = static_cast<uint32_t>(value & 0x7fff) << 13;
    const auto sign = static_cast<uint32_t>(value & 0x8000) << 16;
    if (magnitude < 0x00800000) {
        const float subnormal = static_cast<float>(value & 0x3ff) * 0x1p-24F;
        return sign != 0 ? -subnormal : subnormal;
    }
    const uint32_t rebias = magnitude >= 0x0f800000 ? 0x70000000 : 0x38000000;
    return std::bit_cast<float>(sign | (magnitude + rebias));
}

struct Tables {
    std::array<Format, dtype_count> formats{};
    std::array<std::array<float, 256>, dtype_count> small_floats{};

    Tables() {
        for (const DTypeInfo& row : all_dtypes()) {
            if (row.kind != NumberKind::floating) {
                continue;
            }
            const auto index = static_cast<size_t>(row.dtype);
            formats[index] = describe(row);
            for (Bits code = 0; row.bits <= 8 && code < 256; ++code) {
                small_floats[index][code] =
                    row.dtype == DType::float8_e8m0 ? decode_e8m0(code) : decode(code, formats[index]);
            }
        }
    }
};

const Tables& tables() {
    static const Tables built;
    return built;
}

const Format& format_of(DType dtype) {
    return tables().formats[static_cast<size_t>(dtype)];
}

Bits encode(double value, const Format& format) {
    if (std::isnan(value)) {
        return format.nan;
    }
    const auto word = std::bit_cast<uint64_t>(value);
    const Bits sign = (word >> 63) * format.sign;
    const int exponent = static_cast<int>((word >> double_mantissa_bits) & 0x7ff) - double_bias + format.bias;
    const int dropped = double_mantissa_bits - format.mantissa_bits + std::max(0, 1 - exponent);
    if (dropped > double_mantissa_bits + 1) {
        return sign;
    }
    const uint64_t significand = (word & low_mask(double_mantissa_bits)) | (Bits{1} << double_mantissa_bits);
    const uint64_t odd = (significand >> dropped) & 1;
    const uint64_t rounded = (significand + (Bits{1} << (dropped - 1)) - 1 + odd) >> dropped;
    // The hidden bit, and any carry out of the mantissa, add to the exponent.
    const Bits code = (static_cast<Bits>(std::max(exponent, 1) - 1) << format.mantissa_bits) + rounded;
    return sign | (code > format.largest ? format.overflow : code);
}

Bits encode_e8m0(double value) {
    if (std::isnan(value)) {
        return e8m0_nan;
    }
    int exponent = 0;
    const double fraction = std::frexp(std::clamp(std::fabs(value), 0x1p-127, 0x1p127), &exponent);
    const int code = (fraction == 0.5 ? exponent - 1 : exponent) + e8m0_bias;
    return static_cast<Bits>(code);
}

template <typename Integer>
Bits truncated(double value) {
    using Limits = std::numeric_limits<Integer>;
    if (value <= static_cast<double>(Limits::min())) {
        return static_cast<Bits>(Limits::min());
    }
    return static_cast<Bits>(value >= static_cast<double>(Limits::max()) ? Limits::max()
                                                                         : static_cast<Integer>(value));
}

Bits float_to_integer(double value, DType from, DType to) {
    if (std::isnan(value)) {
        const int width = std::max(info(to).bits, 32);
        return from == DType::float64 || width == 64 ? from_storage(Bits{1} << (width - 1), to) : 0;
    }
    switch (to) {
    case DType::uint64:
        return truncated<uint64_t>(value);
    case DType::int64:
        return truncated<int64_t>(value);
    case DType::uint32:
        return truncated<uint32_t>(value);
    default:
        return from_storage(truncated<int32_t>(value), to);
    }
}

// Folding the bits that a double cannot hold into its last one keeps a second rounding right.
Bits integer_to_float(uint64_t magnitude, bool negative, DType to) {
    const int excess = 64 - std::countl_zero(magnitude) - (double_mantissa_bits + 1);
    if (excess > 0 && to != DType::float64 && (magnitude & low_mask(excess)) != 0) {
        magnitude = (magnitude & ~low_mask(excess)) | (Bits{1} << excess);
    }
    const auto value = static_cast<double>(magnitude);
    return from_double(negative ? -value : value, to);
}

Bits end_of_float_range(DType dtype, bool negative) {
    const Format& format = format_of(dtype);
    const Bits code = (negative ? format.sign : 0) | (format.largest + (format.has_infinity ? 1 : 0));
    return dtype == DType::tfloat32 ? code << tfloat32_padding_bits : code;
}

}  // namespace

float to_float(Bits value, DType dtype) {
    switch (dtype) {
    case DType::float32:
    case DType::tfloat32:
        return std::bit_cast<float>(static_cast<uint32_t>(value));
    case DType::bfloat16:
        return std::bit_cast<float>(static_cast<uint32_t>(value << 16));
    case DType::float16:
        return decode_float16(value);
    case DType::float64:
        return static_cast<float>(std::bit_cast<double>(value));
    case DType::uint64:
        return static_cast<float>(value);
    default:
        return is_float(dtype) ? tables().small_floats[static_cast<size_t>(dtype)][value & 0xff]
                               : static_cast<float>(static_cast<int64_t>(value));
    }
}

double to_double(Bits value, DType dtype) {
    if (dtype == DType::float64) {
        return std::bit_cast<double>(value);
    }
    if (dtype == DType::float32 || dtype == DType::float16 || is_float(dtype)) {
        return to_float(value, dtype);
    }
    return dtype == DType::uint64 ? static_cast<double>(value)
                                  : static_cast<double>(static_cast<int64_t>(value));
}

Bits from_double(double value, DType dtype) {
    switch (dtype) {
    case DType::float32:
        return std::bit_cast<uint32_t>(static_cast<float>(value));
    case DType::float64:
        return std::bit_cast<Bits>(value);
    case DType::float16:
    case DType::bfloat16:
        return encode(value, format_of(dtype));
    case DType::tfloat32:
        return encode(value, format_of(dtype)) << tfloat32_padding_bits;
    case DType::float8_e8m0:
        return encode_e8m0(value);
    case DType::boolean:
        return value != 0 ? 1 : 0;
    default:
        return is_float(dtype) ? encode(value, format_of(dtype))
                               : float_to_integer(value, DType::float32, dtype);
    }
}

Bits from_integer(int64_t value, DType dtype) {
    const auto bits = static_cast<Bits>(value);
    if (is_float(dtype)) {
        return integer_to_float(value < 0 ? 0 - bits : bits, value < 0, dtype);
    }
    return dtype == DType::boolean ? static_cast<Bits>(value != 0) : from_storage(bits, dtype);
}

Bits convert(Bits value, DType from, DType to) {
    if (from == to) {
        return value;
    }
    if (is_float(from)) {
        const double number = to_double(value, from);
        return is_integer(to) ? float_to_integer(number, from, to) : from_double(number, to);
    }
    if (from == DType::uint64 && is_float(to)) {
        return integer_to_float(value, false, to);
    }
    return from_integer(static_cast<int64_t>(value), to);
}

Bits from_storage(uint64_t word, DType dtype) {
    const DTypeInfo& row = info(dtype);
    if (row.kind == NumberKind::boolean) {
        return (word & 0xff) != 0 ? 1 : 0;
    }
    const int spare = 64 - row.bits;
    if (row.kind == NumberKind::signed_integer) {
        return static_cast<Bits>(static_cast<int64_t>(word << spare) >> spare);
    }
    return word << spare >> spare;
}

Bits lowest_of(DType dtype) {
    if (is_float(dtype) && dtype != DType::float8_e8m0) {
        return end_of_float_range(dtype, true);
    }
    return info(dtype).kind == NumberKind::signed_integer ? ~highest_of(dtype) : 0;
}

Bits highest_of(DType dtype) {
    const DTypeInfo& row = info(dtype);
    if (row.kind == NumberKind::floating) {
        return dtype == DType::float8_e8m0 ? e8m0_nan - 1 : end_of_float_range(dtype, false);
    }
    return low_mask(row.kind == NumberKind::signed_integer ? row.bits - 1 : row.bits);
}

double largest_finite(DType dtype) {
    const double highest = to_double(highest_of(dtype), dtype);
    const Bits step = dtype == DType::tfloat32 ? Bits{1} << tfloat32_padding_bits : 1;
    return std::isinf(highest) ? to_double(highest_of(dtype) - step, dtype) : highest;
}

}  // namespace warpglass
