#include "core/types/dtype.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace warpglass {
namespace {

constexpr NumberKind signed_kind = NumberKind::signed_integer;
constexpr NumberKind unsigned_kind = NumberKind::unsigned_integer;
constexpr NumberKind float_kind = NumberKind::floating;

constexpr auto dtypes = std::to_array<DTypeInfo>({
    {DType::boolean, "bool", NumberKind::boolean, 1, 8, 0, 0, "pred"},
    {DType::uint1, "uint1", unsigned_kind, 1, 1, 0, 0, "b1"},
    {DType::int2, "int2", signed_kind, 2, 2, 0, 0, "s2"},
    {DType::uint2, "uint2", unsigned_kind, 2, 2, 0, 0, "u2"},
    {DType::int4, "int4", signed_kind, 4, 4, 0, 0, "s4"},
    {DType::uint4, "uint4", unsigned_kind, 4, 4, 0, 0, "u4"},
    {DType::int8, "int8", signed_kind, 8, 8, 0, 0, "s8"},
    {DType::uint8, "uint8", unsigned_kind, 8, 8, 0, 0, "u8"},
    {DType::int16, "int16", signed_kind, 16, 16, 0, 0, "s16"},
    {DType::uint16, "uint16", unsigned_kind, 16, 16, 0, 0, "u16"},
    {DType::int32, "int32", signed_kind, 32, 32, 0, 0, "s32"},
    {DType::uint32, "uint32", unsigned_kind, 32, 32, 0, 0, "u32"},
    {DType::int64, "int64", signed_kind, 64, 64, 0, 0, "s64"},
    {DType::uint64, "uint64", unsigned_kind, 64, 64, 0, 0, "u64"},
    {DType::float4_e2m1, "float4_e2m1fn", float_kind, 4, 4, 2, 1, "e2m1"},
    {DType::float6_e2m3, "float6_e2m3fn", float_kind, 6, 8, 2, 3, "e2m3"},
    {DType::float6_e3m2, "float6_e3m2fn", float_kind, 6, 8, 3, 2, "e3m2"},
    {DType::float8_e4m3, "float8_e4m3fn", float_kind, 8, 8, 4, 3, "e4m3"},
    {DType::float8_e5m2, "float8_e5m2", float_kind, 8, 8, 5, 2, "e5m2"},
    {DType::float8_e8m0, "float8_e8m0fnu", float_kind, 8, 8, 8, 0, "ue8m0"},
    {DType::float16, "float16", float_kind, 16, 16, 5, 10, "f16"},
    {DType::bfloat16, "bfloat16", float_kind, 16, 16, 8, 7, "bf16"},
    {DType::tfloat32, "tfloat32", float_kind, 32, 32, 8, 10, "tf32"},
    {DType::float32, "float32", float_kind, 32, 32, 8, 23, "f32"},
    {DType::float64, "float64", float_kind, 64, 64, 11, 52, "f64"},
});

constexpr bool dtypes_follow_the_enum() {
    for (size_t row = 0; row < dtypes.size(); ++row) {
        if (static_cast<size_t>(dtypes[row].dtype) != row) {
            return false;
        }
    }
    return dtypes.back().dtype == DType::float64;
}
static_assert(dtypes_follow_the_enum());

struct Alias {
    std::string_view name;
    DType dtype;
};

constexpr auto aliases = std::to_array<Alias>({
    {"half", DType::float16},
    {"float", DType::float32},
    {"double", DType::float64},
    {"short", DType::int16},
    {"int", DType::int32},
    {"long", DType::int64},
    {"uint", DType::uint32},
    {"ulong", DType::uint64},
    {"float4_e2m1", DType::float4_e2m1},
    {"float6_e2m3", DType::float6_e2m3},
    {"float6_e3m2", DType::float6_e3m2},
    {"float8_e4m3", DType::float8_e4m3},
    {"float8_e8m0", DType::float8_e8m0},
    {"e4m3_float8", DType::float8_e4m3},
    {"e5m2_float8", DType::float8_e5m2},
});

// The greater key wins. float16 beats bfloat16, as in TileLang.
std::tuple<bool, bool, int, bool> promotion_key(DType dtype) {
    const DTypeInfo& row = info(dtype);
    if (row.kind == NumberKind::floating) {
        return {true, true, (row.bits * 64) + row.mantissa_bits, false};
    }
    return {false, row.kind != NumberKind::boolean, row.bits, row.kind == NumberKind::unsigned_integer};
}

}  // namespace

std::span<const DTypeInfo> all_dtypes() {
    return dtypes;
}

const DTypeInfo& info(DType dtype) {
    return dtypes[static_cast<size_t>(dtype)];
}

std::optional<DType> find_dtype(std::string_view name) {
    for (const DTypeInfo& row : dtypes) {
        if (row.name == name) {
            return row.dtype;
        }
    }
    for (const Alias& alias : aliases) {
        if (alias.name == name) {
            return alias.dtype;
        }
    }
    return std::nullopt;
}

DType promote(DType left, DType right) {
    return promotion_key(left) >= promotion_key(right) ? left : right;
}

}  // namespace warpglass
