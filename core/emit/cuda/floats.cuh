// Float arithmetic, and the conversions that are the same on every target.

// @part multiply
// Rounded on its own: never fused with an addition.
DEVICE float multiply(float a, float b) {
    asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

// @part flushed_exp2
// One instruction, since a subnormal result becomes 0.
DEVICE float flushed_exp2(float a) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
}

// @part multiply_double
// Rounded on its own: never fused with an addition.
DEVICE double multiply_double(double a, double b) {
    asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
}

// @part floor_modulo_float
DEVICE float floor_modulo_float(float a, float b) {
    return a - multiply(floorf(a / b), b);
}

// @part floor_modulo_double
DEVICE double floor_modulo_double(double a, double b) {
    return a - multiply_double(floor(a / b), b);
}

// @part min_or_nan
template <typename T>
DEVICE T min_or_nan(T a, T b) {
    return a != a || b != b ? a + b : fmin(a, b);
}

// @part max_or_nan
template <typename T>
DEVICE T max_or_nan(T a, T b) {
    return a != a || b != b ? a + b : fmax(a, b);
}

// @part is_nan
template <typename T>
DEVICE bool is_nan(T value) {
    return value != value;
}

// @part is_infinite
template <typename T>
DEVICE bool is_infinite(T value) {
    const T infinity = __uint_as_float(0x7f800000);
    return value == infinity || value == -infinity;
}

// @part round_mantissa
// A float's encoding without its lowest bits, rounded to nearest even.
template <int dropped>
DEVICE unsigned round_mantissa(unsigned bits) {
    return (bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

// @part encode_small
// The code of a magnitude that is within the range of a small float format.
template <int mantissa_bits, int bias>
DEVICE unsigned encode_small(float magnitude) {
    if (magnitude < 1.0f / (1 << (bias - 1))) {
        return (unsigned)rintf(magnitude * (1 << (bias - 1 + mantissa_bits)));
    }
    return round_mantissa<23 - mantissa_bits>(__float_as_uint(magnitude) - ((127 - bias) << 23));
}

// @part decode_small
template <int exponent_bits, int mantissa_bits>
DEVICE float decode_small(unsigned code) {
    const int width = exponent_bits + mantissa_bits;
    const unsigned placed = code >> width << 31 | (code & ((1 << width) - 1)) << (23 - mantissa_bits);
    return multiply(__uint_as_float(placed), __uint_as_float((255 - (1 << (exponent_bits - 1))) << 23));
}

// @part to_tf32
DEVICE float to_tf32(float value) {
    return __uint_as_float(value != value ? 0x7fffe000 : round_mantissa<13>(__float_as_uint(value)) << 13);
}

// @part from_f16
DEVICE float from_f16(f16 value) {
    float result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
    return result;
}

// @part from_bf16
DEVICE float from_bf16(bf16 value) {
    return __uint_as_float((unsigned)value.bits << 16);
}

// @part from_e5m2
DEVICE float from_e5m2(e5m2 value) {
    return from_f16(f16{(u16)(value.bits << 8)});
}

// @part from_ue8m0
DEVICE float from_ue8m0(ue8m0 value) {
    return __uint_as_float(value.bits == 0 ? 0x400000 : value.bits == 255 ? 0x7fffffff : value.bits << 23);
}

// @part to_ue8m0
// The magnitude, rounded up to a power of two.
DEVICE ue8m0 to_ue8m0(float value) {
    const unsigned bits = __float_as_uint(value) & 0x7fffffff;
    const unsigned code = bits <= 0x400000 ? 0 : minimum((bits + 0x7fffff) >> 23, 254u);
    return {(u8)(value != value ? 255 : code)};
}
