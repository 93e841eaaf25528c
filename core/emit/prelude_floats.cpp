// The narrow float types and their conversions: by `cvt` where the target has it, else exactly the same
// in software.
#include <fmt/core.h>

#include <array>

#include "core/emit/prelude.h"
#include "core/types/arithmetic.h"

namespace warpglass::emit {
namespace {

constexpr std::pair<std::string_view, std::string_view> float_definitions[] = {
    {"multiply", R"(
// Rounded on its own: never fused with an addition.
DEVICE float multiply(float a, float b) {
    asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
})"},
    {"flushed_exp2", R"(
// One instruction, since a subnormal result becomes 0.
DEVICE float flushed_exp2(float a) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
})"},
    {"multiply_double", R"(
// Rounded on its own: never fused with an addition.
DEVICE double multiply_double(double a, double b) {
    asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
})"},
    {"floor_modulo_float", R"(
DEVICE float floor_modulo_float(float a, float b) {
    return a - multiply(floorf(a / b), b);
})"},
    {"floor_modulo_double", R"(
DEVICE double floor_modulo_double(double a, double b) {
    return a - multiply_double(floor(a / b), b);
})"},
    {"min_or_nan", R"(
template <typename T>
DEVICE T min_or_nan(T a, T b) {
    return a != a || b != b ? a + b : fmin(a, b);
})"},
    {"max_or_nan", R"(
template <typename T>
DEVICE T max_or_nan(T a, T b) {
    return a != a || b != b ? a + b : fmax(a, b);
})"},
    {"is_nan", R"(
template <typename T>
DEVICE bool is_nan(T value) {
    return value != value;
})"},
    {"is_infinite", R"(
template <typename T>
DEVICE bool is_infinite(T value) {
    const T infinity = __uint_as_float(0x7f800000);
    return value == infinity || value == -infinity;
})"},
    {"round_mantissa", R"(
// A float's encoding without its lowest bits, rounded to nearest even.
template <int dropped>
DEVICE unsigned round_mantissa(unsigned bits) {
    return (bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
})"},
    {"encode_small", R"(
// The code of a magnitude that is within the range of a small float format.
template <int mantissa_bits, int bias>
DEVICE unsigned encode_small(float magnitude) {
    if (magnitude < 1.0f / (1 << (bias - 1))) {
        return (unsigned)rintf(magnitude * (1 << (bias - 1 + mantissa_bits)));
    }
    return round_mantissa<23 - mantissa_bits>(__float_as_uint(magnitude) - ((127 - bias) << 23));
})"},
    {"decode_small", R"(
template <int exponent_bits, int mantissa_bits>
DEVICE float decode_small(unsigned code) {
    const int width = exponent_bits + mantissa_bits;
    const unsigned placed = code >> width << 31 | (code & ((1 << width) - 1)) << (23 - mantissa_bits);
    return multiply(__uint_as_float(placed), __uint_as_float((255 - (1 << (exponent_bits - 1))) << 23));
})"},
    {"to_tf32", R"(
DEVICE float to_tf32(float value) {
    return __uint_as_float(value != value ? 0x7fffe000 : round_mantissa<13>(__float_as_uint(value)) << 13);
})"},
    {"from_f16", R"(
DEVICE float from_f16(f16 value) {
    float result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
    return result;
})"},
    {"from_bf16", R"(
DEVICE float from_bf16(bf16 value) {
    return __uint_as_float((unsigned)value.bits << 16);
})"},
    {"from_e5m2", R"(
DEVICE float from_e5m2(e5m2 value) {
    return from_f16(f16{(u16)(value.bits << 8)});
})"},
    {"from_ue8m0", R"(
DEVICE float from_ue8m0(ue8m0 value) {
    return __uint_as_float(value.bits == 0 ? 0x400000 : value.bits == 255 ? 0x7fffffff : value.bits << 23);
})"},
    {"to_ue8m0", R"(
// The magnitude, rounded up to a power of two.
DEVICE ue8m0 to_ue8m0(float value) {
    const unsigned bits = __float_as_uint(value) & 0x7fffffff;
    const unsigned code = bits <= 0x400000 ? 0 : minimum((bits + 0x7fffff) >> 23, 254u);
    return {(u8)(value != value ? 255 : code)};
})"},
};

struct Register {
    std::string_view c_type;
    std::string_view ptx_type;
    char constraint;
};

constexpr Register float_register{"float", "f32", 'f'};
constexpr Register double_register{"double", "f64", 'd'};
constexpr Register integer_registers[] = {
    {"int", "s32", 'r'}, {"unsigned", "u32", 'r'}, {"i64", "s64", 'l'}, {"u64", "u64", 'l'}};

// C leaves a value out of range undefined; `cvt` saturates.
Definition truncation(const Register& from, const Register& to) {
    const std::string name = fmt::format("{}_to_{}", from.c_type, to.c_type);
    return {name, fmt::format(R"(
DEVICE {1} {0}({2} value) {{
    {1} result;
    asm("cvt.rzi.{3}.{4} %0, %1;" : "={5}"(result) : "{6}"(value));
    return result;
}})",
                              name, to.c_type, from.c_type, to.ptx_type, from.ptx_type, to.constraint,
                              from.constraint)};
}

Definition rounding_to_odd(const Register& from) {
    const std::string name = fmt::format("odd_float_of_{}", from.c_type);
    return {name, fmt::format(R"(
// Keeps in its last bit whether anything was cut off, so that a second rounding is still right.
DEVICE float {0}({1} value) {{
    float cut;
    asm("cvt.rz.f32.{2} %0, %1;" : "=f"(cut) : "{3}"(value));
    return __uint_as_float(__float_as_uint(cut) | (({1})cut != value));
}})",
                              name, from.c_type, from.ptx_type, from.constraint)};
}

std::string half_encoder(std::string_view type, bool has_cvt) {
    if (!has_cvt) {
        return R"(
DEVICE bf16 to_bf16(float value) {
    return {(u16)(value != value ? 0x7fff : round_mantissa<16>(__float_as_uint(value)))};
})";
    }
    return fmt::format(R"(
DEVICE {0} to_{0}(float value) {{
    u16 bits;
    asm("cvt.rn.{0}.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return {{bits}};
}})",
                       type);
}

std::string small_encoder(const DTypeInfo& type, bool has_cvt) {
    if (has_cvt) {
        const std::string_view ptx =
            type.bits == 4
                ? "{ .reg .b8 p; cvt.rn.satfinite.e2m1x2.f32 p, 0f00000000, %1; cvt.u16.u8 %0, p; }"
                : "";
        return fmt::format(
            R"(
DEVICE {0} to_{0}(float value) {{
    u16 pair;
    asm("{1}" : "=h"(pair) : "f"(value));
    return {{(u8)pair}};
}})",
            type.ptx_name,
            ptx.empty() ? fmt::format("cvt.rn.satfinite.{}x2.f32 %0, 0f00000000, %1;", type.ptx_name) : ptx);
    }
    return fmt::format(R"(
DEVICE {0} to_{0}(float value) {{
    const unsigned code = encode_small<{1}, {2}>(fminf(fabsf(value), {3:.1f}f));
    return {{(u8)(value != value ? {4:#x} : __float_as_uint(value) >> 31 << {5} | code)}};
}})",
                       type.ptx_name, type.mantissa_bits, (1 << (type.exponent_bits - 1)) - 1,
                       largest_finite(type.dtype), (1 << (type.bits - 1)) - 1, type.bits - 1);
}

std::string small_decoder(const DTypeInfo& type, bool has_cvt) {
    if (has_cvt) {
        const std::string ptx = type.bits == 4
                                    ? "{ .reg .b8 p; cvt.u8.u16 p, %1; cvt.rn.f16x2.e2m1x2 %0, p; }"
                                    : fmt::format("cvt.rn.f16x2.{}x2 %0, %1;", type.ptx_name);
        return fmt::format(R"(
DEVICE float from_{0}({0} value) {{
    unsigned pair;
    asm("{1}" : "=r"(pair) : "h"((u16)value.bits));
    return from_f16(f16{{(u16)pair}});
}})",
                           type.ptx_name, ptx);
    }
    return fmt::format(R"(
DEVICE float from_{0}({0} value) {{
    return {1}decode_small<{2}, {3}>(value.bits);
}})",
                       type.ptx_name,
                       type.bits == 8 ? "(value.bits & 0x7f) == 0x7f ? __uint_as_float(0x7fffffff) : " : "",
                       type.exponent_bits, type.mantissa_bits);
}

void add_conversions(Definitions& definitions, const DTypeInfo& type, const Target& target) {
    const std::string name(type.ptx_name);
    if (type.bits == 16) {
        const bool has_cvt = type.dtype == DType::float16 || target.compute_capability >= 80;
        definitions.push_back({"to_" + name, half_encoder(name, has_cvt)});
    } else if (type.bits <= 8 && type.dtype != DType::float8_e8m0) {
        const bool has_cvt = target.compute_capability >= (type.bits == 8 ? 89 : 100);
        definitions.push_back({"to_" + name, small_encoder(type, has_cvt)});
        if (type.dtype != DType::float8_e5m2) {
            definitions.push_back({"from_" + name, small_decoder(type, has_cvt)});
        }
    }
}

Definition rounded_once(const OpInfo& row, bool is_double) {
    constexpr std::array opcodes{"sqrt", "div", "fma"};
    constexpr std::array modes{"rn", "rz", "rp", "rm"};
    constexpr std::array parameters{"{0} a", "{0} a, {0} b", "{0} a, {0} b, {0} c"};
    // The result replaces the last operand. With an fma's first, ptxas 13.0 spills attention's registers.
    constexpr std::array operands{R"(%0;" : "+{0}"(a))", R"(%1, %0;" : "+{0}"(b) : "{0}"(a))",
                                  R"(%1, %2, %0;" : "+{0}"(c) : "{0}"(a), "{0}"(b))"};
    const auto form = static_cast<size_t>(row.arity - 1);
    const std::string_view type = is_double ? "double" : "float";
    const std::string name = std::string(row.name) + (is_double ? "_double" : "");
    return {name,
            fmt::format(R"(
DEVICE {} {}({}) {{
    asm("{}.{}.{} %0, {});
    return {};
}})",
                        type, name, fmt::format(fmt::runtime(parameters.at(form)), type), opcodes.at(form),
                        modes.at(static_cast<size_t>(row.rounding)), is_double ? "f64" : "f32",
                        fmt::format(fmt::runtime(operands.at(form)), is_double ? 'd' : 'f'), "abc"[form])};
}

}  // namespace

void add_float_definitions(Definitions& definitions, const Target& target) {
    for (const OpInfo& row : all_operations()) {
        if (row.op == Op::multiply_add || row.rounding != Rounding::nearest) {
            definitions.insert(definitions.end(), {rounded_once(row, false), rounded_once(row, true)});
        }
    }
    for (const DTypeInfo& type : all_dtypes()) {
        if (is_float(type.dtype) && type.bits < 32) {
            definitions.push_back(
                {std::string(type.ptx_name), fmt::format("struct {} {{ {} bits; }};  // {}", type.ptx_name,
                                                         type.bits == 16 ? "u16" : "u8", type.name)});
        }
    }
    for (const auto& [name, text] : float_definitions) {
        definitions.push_back({std::string(name), std::string(text)});
    }
    for (const Register& integer : integer_registers) {
        definitions.push_back(truncation(float_register, integer));
        definitions.push_back(truncation(double_register, integer));
    }
    for (const Register& wide : {double_register, integer_registers[2], integer_registers[3]}) {
        definitions.push_back(rounding_to_odd(wide));
    }
    for (const DTypeInfo& type : all_dtypes()) {
        if (is_float(type.dtype)) {
            add_conversions(definitions, type, target);
        }
    }
}

}  // namespace warpglass::emit
