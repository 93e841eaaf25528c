#include "core/layout/bit_origins.h"

#include <algorithm>
#include <bit>

namespace warpglass {
namespace {

constexpr BitOrigin zero{};
constexpr BitOrigin one{0, 1};

bool is_signed(DType dtype) {
    return info(dtype).kind == NumberKind::signed_integer;
}

// Bit `at` of the result is bit `at + by` of the value.
BitOrigins shifted(const BitOrigins& value, int64_t by, DType from, int width) {
    const int had = storage_bits(from);
    BitOrigins result{.is_picked = value.is_picked};
    for (int at = 0; at < width; ++at) {
        const int64_t source = at + std::clamp<int64_t>(by, -64, 64);
        if (source >= 0 && (source < had || is_signed(from))) {
            result.bits.at(at) = value.bits.at(std::min<int64_t>(source, had - 1));
        }
    }
    return result;
}

// A bit that is inverted still comes from its source.
std::optional<BitOrigin> joined(Op op, BitOrigin left, BitOrigin right, uint32_t yielding) {
    if (left.source == 0) {
        std::swap(left, right);
    }
    if (right.source == 0) {
        if (op == Op::bit_and) {
            return right == one ? left : zero;
        }
        if (right == zero || (op == Op::bit_xor && left.source != 0)) {
            return left;
        }
        if (op == Op::add) {
            return left == zero ? std::optional(one) : std::nullopt;
        }
        return op == Op::bit_xor && left == one ? zero : one;
    }
    if (op != Op::bit_or && left.source != yielding && right.source != yielding) {
        return std::nullopt;
    }
    return left.source == yielding || (right.source != yielding && right.bit < left.bit) ? right : left;
}

std::optional<BitOrigins> joined(Op op, const BitOrigins& left, const BitOrigins& right, int width,
                                 uint32_t yielding) {
    BitOrigins result{.is_picked = left.is_picked || right.is_picked || op == Op::bit_and};
    for (int at = 0; at < width; ++at) {
        const std::optional<BitOrigin> bit =
            joined(op, left.bits.at(at), right.bits.at(at), op == Op::add ? 0 : yielding);
        if (!bit) {
            return std::nullopt;
        }
        result.bits.at(at) = *bit;
    }
    return result;
}

BitOrigins picked(BitOrigins value) {
    value.is_picked = true;
    return value;
}

BitOrigins permuted(std::span<const BitOrigins> operands, Bits selectors) {
    BitOrigins result{.is_picked = true};
    for (int at = 0; at < 32; ++at) {
        const Bits byte = (selectors >> (at / 8 * 4)) & 7;
        result.bits.at(at) = operands[byte / 4].bits.at((byte % 4 * 8) + (at % 8));
    }
    return result;
}

// A quotient or a remainder picks a field of a byte. Of a wider integer, only a small remainder does: the
// rest is arithmetic on an index.
BitOrigins by_power_of_two(Op op, const BitOrigins& value, Bits power, DType dtype) {
    const int width = storage_bits(dtype);
    const int places = std::countr_zero(power);
    if (op == Op::multiply) {
        return shifted(value, -places, dtype, width);
    }
    const bool is_a_byte = std::all_of(value.bits.begin() + 8, value.bits.end(),
                                       [&](BitOrigin bit) { return bit == zero || bit == value.bits[7]; });
    const bool divides = op == Op::floor_divide || op == Op::trunc_divide;
    BitOrigins result = divides
                            ? shifted(value, places, dtype, width)
                            : joined(Op::bit_and, value, constant_bits(power - 1, width), width, 0).value();
    result.is_picked = value.is_picked || is_a_byte || (!divides && power <= 16);
    return result;
}

}  // namespace

BitOrigins constant_bits(Bits value, int width) {
    BitOrigins result;
    for (int at = 0; at < width; ++at) {
        result.bits.at(at) = ((value >> at) & 1) != 0 ? one : zero;
    }
    return result;
}

BitOrigins source_bits(uint32_t source, int width) {
    BitOrigins result;
    for (int at = 0; at < width; ++at) {
        result.bits.at(at) = {source, static_cast<uint32_t>(at)};
    }
    return result;
}

std::optional<Bits> constant_of(const BitOrigins& value, DType dtype) {
    uint64_t word = 0;
    for (int at = 0; at < storage_bits(dtype); ++at) {
        if (value.bits.at(at).source != 0) {
            return std::nullopt;
        }
        word |= uint64_t{value.bits.at(at).bit} << at;
    }
    return from_storage(word, dtype);
}

std::optional<BitOrigins> move_bits(Op op, DType result, DType operand, std::span<const BitOrigins> operands,
                                    uint32_t yielding) {
    const int width = storage_bits(result);
    if (op == Op::reinterpret) {
        return operands[0];
    }
    if (!is_integer(result) || !is_integer(operand)) {
        return std::nullopt;
    }
    const std::optional<Bits> last = constant_of(operands.back(), operand);
    const auto count = static_cast<int64_t>(last.value_or(0));
    switch (op) {
    case Op::cast:
        return shifted(operands[0], 0, operand, width);
    case Op::bit_not:
        return joined(Op::bit_xor, operands[0], constant_bits(~Bits{0}, width), width, 0);
    case Op::add:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
        return joined(op, operands[0], operands[1], width, yielding);
    case Op::masked_xor: {
        const std::optional<BitOrigins> masked = joined(Op::bit_and, operands[0], operands[1], width, 0);
        return masked ? joined(Op::bit_xor, *masked, operands[2], width, 0) : std::nullopt;
    }
    case Op::shift_left:
    case Op::shift_right:
        return last && count >= 0 ? std::optional(picked(shifted(
                                        operands[0], op == Op::shift_left ? -count : count, result, width)))
                                  : std::nullopt;
    case Op::permute_bytes:
        return last ? std::optional(permuted(operands, *last)) : std::nullopt;
    case Op::multiply:
    case Op::floor_divide:
    case Op::trunc_divide:
    case Op::floor_modulo:
    case Op::trunc_modulo:
        return last && std::has_single_bit(*last)
                   ? std::optional(by_power_of_two(op, operands[0], *last, result))
                   : std::nullopt;
    default:
        return std::nullopt;
    }
}

}  // namespace warpglass
