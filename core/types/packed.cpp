#include "core/types/packed.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace warpglass {
namespace {

constexpr auto packed_operations = std::to_array<PackedOp>({
    {Op::multiply_add_f16x2, Op::multiply_add, DType::float16, "fma.rn.f16x2", 75},
    {Op::multiply_add_bf16x2, Op::multiply_add, DType::bfloat16, "fma.rn.bf16x2", 80},
    {Op::pack_f16x2, Op::cast, DType::float16, "cvt.rn.f16x2.f32", 80},
    {Op::pack_bf16x2, Op::cast, DType::bfloat16, "cvt.rn.bf16x2.f32", 80},
    {Op::pack_e4m3x2, Op::cast, DType::float8_e4m3, "cvt.rn.satfinite.e4m3x2.f32", 89},
    {Op::pack_e5m2x2, Op::cast, DType::float8_e5m2, "cvt.rn.satfinite.e5m2x2.f32", 89},
    {Op::masked_xor, Op::reinterpret, DType::uint32, "lop3.b32", 75},
    {Op::permute_bytes, Op::reinterpret, DType::uint32, "prmt.b32", 75},
});

// The product is exact in a double. What the sum loses must still break a tie.
Bits fused_half(DType dtype, Bits a, Bits b, Bits c) {
    const double product = to_double(a & 0xffff, dtype) * to_double(b & 0xffff, dtype);
    const double term = to_double(c & 0xffff, dtype);
    const double sum = product + term;
    const double lost =
        std::fabs(product) > std::fabs(term) ? term - (sum - product) : product - (sum - term);
    const double beyond = std::copysign(std::numeric_limits<double>::infinity(), lost);
    return from_double(std::isfinite(sum) && lost != 0 ? std::nextafter(sum, beyond) : sum, dtype);
}

Bits permuted_bytes(Bits bytes, Bits selectors) {
    Bits word = 0;
    for (int at = 0; at < 4; ++at) {
        word |= (bytes >> (8 * (selectors >> (4 * at) & 7)) & 0xff) << (8 * at);
    }
    return word;
}

}  // namespace

std::span<const PackedOp> all_packed_operations() {
    return packed_operations;
}

const PackedOp* find_packed(Op op) {
    const auto* row = std::ranges::find(packed_operations, op, &PackedOp::op);
    return row == packed_operations.end() ? nullptr : row;
}

const PackedOp* find_packed(Op scalar, DType dtype) {
    const auto* row = std::ranges::find_if(packed_operations, [&](const PackedOp& each) {
        return each.scalar == scalar && each.dtype == dtype;
    });
    return row == packed_operations.end() ? nullptr : row;
}

Bits apply_packed(const PackedOp& row, Bits a, Bits b, Bits c) {
    switch (row.scalar) {
    case Op::multiply_add:
        return fused_half(row.dtype, a, b, c) | fused_half(row.dtype, a >> 16, b >> 16, c >> 16) << 16;
    case Op::cast:
        return convert(a, DType::float32, row.dtype) | convert(b, DType::float32, row.dtype)
                                                           << storage_bits(row.dtype);
    default:
        return row.op == Op::masked_xor ? (a & b) ^ c : permuted_bytes(a | b << 32, c);
    }
}

}  // namespace warpglass
