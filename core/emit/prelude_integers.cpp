// The integer types, and the operations of arithmetic.h that C leaves undefined or defines otherwise.
#include <fmt/core.h>

#include "core/emit/prelude.h"

namespace warpglass::emit {
namespace {

constexpr std::pair<std::string_view, std::string_view> integer_definitions[] = {
    {"i8", "using i8 = signed char;"},
    {"u8", "using u8 = unsigned char;"},
    {"i16", "using i16 = short;"},
    {"u16", "using u16 = unsigned short;"},
    {"i64", "using i64 = long long;"},
    {"u64", "using u64 = unsigned long long;"},
    {"sign_extend", R"(
template <int bits>
DEVICE int sign_extend(unsigned value) {
    return (int)(value << (32 - bits)) >> (32 - bits);
})"},
    {"wrap_i16", R"(
// Not a cast: ptxas 13.0 widens a 16-bit negation without wrapping it, so that -(-32768) is positive.
DEVICE int wrap_i16(int value) {
    asm("bfe.s32 %0, %0, 0, 16;" : "+r"(value));
    return value;
})"},
    {"minimum", R"(
template <typename T>
DEVICE T minimum(T a, T b) {
    return a < b ? a : b;
})"},
    {"maximum", R"(
template <typename T>
DEVICE T maximum(T a, T b) {
    return a < b ? b : a;
})"},
    {"is_negative", R"(
template <typename T>
DEVICE bool is_negative(T a) {
    return a != 0 && !(a > 0);
})"},
    {"absolute", R"(
template <typename T>
DEVICE T absolute(T a) {
    return is_negative(a) ? (T)(0 - (u64)a) : a;
})"},
    {"trunc_divide", R"(
// Division by zero gives 0, and the one quotient that overflows wraps.
template <typename T>
DEVICE T trunc_divide(T a, T b) {
    return b == 0 ? 0 : is_negative(b) && b + 1 == 0 ? (T)(0 - (u64)a) : a / b;
})"},
    {"trunc_modulo", R"(
template <typename T>
DEVICE T trunc_modulo(T a, T b) {
    return b == 0 || (is_negative(b) && b + 1 == 0) ? 0 : a % b;
})"},
    {"floor_divide", R"(
// Rounds down, as Python's // does.
template <typename T>
DEVICE T floor_divide(T a, T b) {
    return trunc_divide(a, b) - (trunc_modulo(a, b) != 0 && is_negative(a) != is_negative(b));
})"},
    {"floor_modulo", R"(
// Takes the divisor's sign, as Python's % does.
template <typename T>
DEVICE T floor_modulo(T a, T b) {
    const T rest = trunc_modulo(a, b);
    return rest != 0 && is_negative(a) != is_negative(b) ? rest + b : rest;
})"},
    {"shift_left", R"(
// A count out of range shifts everything out.
template <typename T>
DEVICE T shift_left(T a, T count) {
    return (u64)count < 8 * sizeof(T) ? (T)((u64)a << count) : 0;
})"},
    {"shift_right", R"(
// A count out of range leaves only the sign.
template <typename T>
DEVICE T shift_right(T a, T count) {
    return (u64)count < 8 * sizeof(T) ? a >> count : a >> (8 * sizeof(T) - 1) >> 1;
})"},
    {"integer_power", R"(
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
})"},
};

Definition bit_count(std::string_view name, std::string_view opcode, int bits) {
    const std::string sized_name = fmt::format("{}_{}", name, bits);
    return {sized_name,
            fmt::format(R"(
DEVICE int {}({} value) {{
    int count;
    asm("{}.b{} %0, %1;" : "=r"(count) : "{}"(value));
    return count;
}})",
                        sized_name, bits == 64 ? "u64" : "unsigned", opcode, bits, bits == 64 ? 'l' : 'r')};
}

}  // namespace

void add_integer_definitions(Definitions& definitions) {
    for (const auto& [name, text] : integer_definitions) {
        definitions.push_back({std::string(name), std::string(text)});
    }
    for (const int bits : {32, 64}) {
        definitions.push_back(bit_count("popcount", "popc", bits));
        definitions.push_back(bit_count("leading_zeros", "clz", bits));
    }
}

}  // namespace warpglass::emit
