// The integer types, and the operations of arithmetic.h that C leaves undefined or defines otherwise.

// @part i8
using i8 = signed char;

// @part u8
using u8 = unsigned char;

// @part i16
using i16 = short;

// @part u16
using u16 = unsigned short;

// @part i64
using i64 = long long;

// @part u64
using u64 = unsigned long long;

// @part sign_extend
template <int bits>
DEVICE int sign_extend(unsigned value) {
    return (int)(value << (32 - bits)) >> (32 - bits);
}

// @part wrap_i16
// Not a cast: ptxas 13.0 widens a 16-bit negation without wrapping it, so that -(-32768) is positive.
DEVICE int wrap_i16(int value) {
    asm("bfe.s32 %0, %0, 0, 16;" : "+r"(value));
    return value;
}

// @part minimum
template <typename T>
DEVICE T minimum(T a, T b) {
    return a < b ? a : b;
}

// @part maximum
template <typename T>
DEVICE T maximum(T a, T b) {
    return a < b ? b : a;
}

// @part is_negative
template <typename T>
DEVICE bool is_negative(T a) {
    return a != 0 && !(a > 0);
}

// @part absolute
template <typename T>
DEVICE T absolute(T a) {
    return is_negative(a) ? (T)(0 - (u64)a) : a;
}

// @part trunc_divide
// Division by zero gives 0, and the one quotient that overflows wraps.
template <typename T>
DEVICE T trunc_divide(T a, T b) {
    return b == 0 ? 0 : is_negative(b) && b + 1 == 0 ? (T)(0 - (u64)a) : a / b;
}

// @part trunc_modulo
template <typename T>
DEVICE T trunc_modulo(T a, T b) {
    return b == 0 || (is_negative(b) && b + 1 == 0) ? 0 : a % b;
}

// @part floor_divide
// Rounds down, as Python's // does.
template <typename T>
DEVICE T floor_divide(T a, T b) {
    return trunc_divide(a, b) - (trunc_modulo(a, b) != 0 && is_negative(a) != is_negative(b));
}

// @part floor_modulo
// Takes the divisor's sign, as Python's % does.
template <typename T>
DEVICE T floor_modulo(T a, T b) {
    const T rest = trunc_modulo(a, b);
    return rest != 0 && is_negative(a) != is_negative(b) ? rest + b : rest;
}

// @part shift_left
// A count out of range shifts everything out.
template <typename T>
DEVICE T shift_left(T a, T count) {
    return (u64)count < 8 * sizeof(T) ? (T)((u64)a << count) : 0;
}

// @part shift_right
// A count out of range leaves only the sign.
template <typename T>
DEVICE T shift_right(T a, T count) {
    return (u64)count < 8 * sizeof(T) ? a >> count : a >> (8 * sizeof(T) - 1) >> 1;
}

// @part integer_power
template <typename T>
DEVICE T integer_power(T base, T exponent) {
    if (is_negative(exponent) && base != 1 && (u64)base + 1 != 0) {
        return 0;
    }
    u64 product = 1;
    for (u64 factor = base, rest = exponent; rest != 0; rest >>= 1, factor *= factor) {
        product *= rest & 1 ? factor : 1;
    }
    return (T)product;
}
