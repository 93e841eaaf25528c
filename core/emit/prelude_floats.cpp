// The narrow float types and their conversions: by `cvt` where the target has it, else exactly the same
// in software.
#include <fmt/core.h>

#include <array>

#include "core/emit/embedded.h"
#include "core/emit/prelude.h"
#include "core/support/text_parts.h"
#include "core/types/arithmetic.h"
#include "core/types/packed.h"

namespace warpglass::emit {
namespace {

struct Register {
    std::string_view c_type;
    std::string_view ptx_type;
    std::string_view constraint;
};

constexpr Register float_register{"float", "f32", "f"};
constexpr Register double_register{"double", "f64", "d"};
constexpr Register integer_registers[] = {
    {"int", "s32", "r"}, {"unsigned", "u32", "r"}, {"i64", "s64", "l"}, {"u64", "u64", "l"}};

// C leaves a value out of range undefined; `cvt` saturates.
Definition truncation(const Register& from, const Register& to) {
    const std::string name = fmt::format("{}_to_{}", from.c_type, to.c_type);
    return {name, part_of(embedded::arithmetic_cuh_in, "truncation",
                          {{"name", name},
                           {"to", to.c_type},
                           {"from", from.c_type},
                           {"to_ptx", to.ptx_type},
                           {"from_ptx", from.ptx_type},
                           {"to_constraint", to.constraint},
                           {"from_constraint", from.constraint}})};
}

Definition rounding_to_odd(const Register& from) {
    const std::string name = fmt::format("odd_float_of_{}", from.c_type);
    return {name, part_of(embedded::arithmetic_cuh_in, "rounding_to_odd",
                          {{"name", name},
                           {"from", from.c_type},
                           {"from_ptx", from.ptx_type},
                           {"constraint", from.constraint}})};
}

std::string half_encoder(std::string_view type, bool has_cvt) {
    return part_of(embedded::arithmetic_cuh_in, has_cvt ? "half_encoder" : "software_bf16_encoder",
                   {{"type", type}});
}

std::string small_encoder(const DTypeInfo& type, bool has_cvt) {
    if (has_cvt) {
        const std::string ptx =
            type.bits == 4
                ? "{ .reg .b8 p; cvt.rn.satfinite.e2m1x2.f32 p, 0f00000000, %1; cvt.u16.u8 %0, p; }"
                : fmt::format("cvt.rn.satfinite.{}x2.f32 %0, 0f00000000, %1;", type.ptx_name);
        return part_of(embedded::arithmetic_cuh_in, "small_encoder", {{"type", type.ptx_name}, {"ptx", ptx}});
    }
    if (type.bits == 4) {
        return part_of(embedded::arithmetic_cuh_in, "software_e2m1_encoder", {});
    }
    return part_of(embedded::arithmetic_cuh_in, "software_small_encoder",
                   {{"type", type.ptx_name},
                    {"mantissa_bits", std::to_string(type.mantissa_bits)},
                    {"bias", std::to_string((1 << (type.exponent_bits - 1)) - 1)},
                    {"largest", fmt::format("{:.1f}", largest_finite(type.dtype))},
                    {"nan", fmt::format("{:#x}", (1 << (type.bits - 1)) - 1)},
                    {"sign_bit", std::to_string(type.bits - 1)}});
}

std::string small_decoder(const DTypeInfo& type, bool has_cvt) {
    if (has_cvt) {
        const std::string ptx = type.bits == 4
                                    ? "{ .reg .b8 p; cvt.u8.u16 p, %1; cvt.rn.f16x2.e2m1x2 %0, p; }"
                                    : fmt::format("cvt.rn.f16x2.{}x2 %0, %1;", type.ptx_name);
        return part_of(embedded::arithmetic_cuh_in, "small_decoder", {{"type", type.ptx_name}, {"ptx", ptx}});
    }
    return part_of(
        embedded::arithmetic_cuh_in, "software_small_decoder",
        {{"type", type.ptx_name},
         {"nan_test", type.bits == 8 ? "(value.bits & 0x7f) == 0x7f ? __uint_as_float(0x7fffffff) : " : ""},
         {"exponent_bits", std::to_string(type.exponent_bits)},
         {"mantissa_bits", std::to_string(type.mantissa_bits)}});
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
    return {name, part_of(embedded::arithmetic_cuh_in, "rounded_once",
                          {{"type", type},
                           {"name", name},
                           {"parameters", fmt::format(fmt::runtime(parameters.at(form)), type)},
                           {"opcode", opcodes.at(form)},
                           {"mode", modes.at(static_cast<size_t>(row.rounding))},
                           {"ptx_type", is_double ? "f64" : "f32"},
                           {"operands", fmt::format(fmt::runtime(operands.at(form)), is_double ? 'd' : 'f')},
                           {"result", std::string(1, "abc"[form])}})};
}

Definition packed_function(const PackedOp& row) {
    const std::string name(info(row.op).name);
    const char* part = row.scalar != Op::cast         ? "on_three_words"
                       : storage_bits(row.dtype) == 8 ? "pack_bytes"
                                                      : "pack_halves";
    return {name, part_of(embedded::arithmetic_cuh_in, part,
                          {{"name", name},
                           {"opcode", row.opcode},
                           {"table", row.op == Op::masked_xor ? ", 0x6a" : ""}})};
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
    add_parts(definitions, embedded::floats_cuh);
    std::ranges::transform(all_packed_operations(), std::back_inserter(definitions), packed_function);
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
