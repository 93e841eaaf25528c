// The one table of element types.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace warpglass {

enum class DType : uint8_t {
    boolean,
    uint1,
    int2,
    uint2,
    int4,
    uint4,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float4_e2m1,
    float6_e2m3,
    float6_e3m2,
    float8_e4m3,
    float8_e5m2,
    float8_e8m0,
    float16,
    bfloat16,
    tfloat32,
    float32,
    float64,
};

enum class NumberKind : uint8_t { boolean, signed_integer, unsigned_integer, floating };

// A boolean and an fp6 value each take the low bits of a byte, and a tfloat32 is stored as a float32.
struct DTypeInfo {
    DType dtype;
    std::string_view name;  // as TileLang spells it: "float4_e2m1fn"
    NumberKind kind;
    int bits;          // of the value
    int storage_bits;  // of one element in memory: a power of two. Below 8, packed lowest bits first
    int exponent_bits;
    int mantissa_bits;
    std::string_view ptx_name;  // "e2m1"
};

std::span<const DTypeInfo> all_dtypes();
const DTypeInfo& info(DType dtype);

// Knows the aliases too.
std::optional<DType> find_dtype(std::string_view name);

// The type of a binary operation on these two, by TileLang's rules.
DType promote(DType left, DType right);

inline std::string_view name_of(DType dtype) {
    return info(dtype).name;
}
inline int storage_bits(DType dtype) {
    return info(dtype).storage_bits;
}
inline bool is_float(DType dtype) {
    return info(dtype).kind == NumberKind::floating;
}
inline bool is_integer(DType dtype) {
    return !is_float(dtype) && dtype != DType::boolean;
}
inline bool is_sub_byte(DType dtype) {
    return storage_bits(dtype) < 8;
}

}  // namespace warpglass
