// CUDA C++ Programming Guide, "Throughput of Native Arithmetic Instructions".
#include "core/estimate/instruction_costs.h"

#include <bit>

namespace warpglass::estimate {
namespace {

constexpr InstructionCost on_integer_unit(double count) {
    return {count, 0, count};
}

bool divides_integers(Op op) {
    return op == Op::floor_divide || op == Op::floor_modulo || op == Op::trunc_divide ||
           op == Op::trunc_modulo;
}

}  // namespace

InstructionCost cost_of_cast(DType from, DType to) {
    if (is_float(from) != is_float(to)) {
        return {1, 1};
    }
    if (!is_float(from)) {
        return {};
    }
    if (storage_bits(to) < 8) {
        return {12, 0, 9};  // there is no instruction for it
    }
    // One instruction narrows two values.
    return on_integer_unit(storage_bits(from) < 16 ? 2 : storage_bits(to) == 16 ? 0.5 : 1);
}

// Data-centre GPUs have half the lanes for it. The others have two, an eighth of the special function unit's.
InstructionCost in_float64(const InstructionCost& single, Arch arch) {
    constexpr double steps_for_a_special = 8;
    const double count = single.issued + (steps_for_a_special * single.special);
    const bool is_fast = arch == Arch::sm_80 || arch == Arch::sm_90a || arch == Arch::sm_100a;
    return is_fast ? on_integer_unit(count) : InstructionCost{count, 8 * count};
}

InstructionCost cost_of(const ExprNode& operation) {
    if (operation.op == Op::cast) {
        return cost_of_cast(operation.arguments[0]->dtype, operation.dtype);
    }
    if (const auto known =
            divides_integers(operation.op) ? as_integer(operation.arguments[1]) : std::nullopt) {
        return std::has_single_bit(static_cast<uint64_t>(*known)) ? on_integer_unit(1)
                                                                  : InstructionCost{3, 0, 1};
    }
    return cost_of(operation.op);
}

InstructionCost cost_of(Op op) {
    if (divides_integers(op)) {
        return {20, 3, 8};
    }
    switch (op) {
    case Op::reinterpret:
    case Op::negate:
    case Op::absolute:
    case Op::logical_not:
    case Op::logical_and:
    case Op::logical_or:
        return {};
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::bit_not:
        return on_integer_unit(0.5);  // lop3 does two or three
    case Op::minimum:
    case Op::maximum:
    case Op::minimum_or_nan:
    case Op::maximum_or_nan:
    case Op::shift_left:
    case Op::shift_right:
    case Op::equal:
    case Op::not_equal:
    case Op::less:
    case Op::less_equal:
    case Op::select:
    case Op::copy_sign:
    case Op::pack_f16x2:
    case Op::pack_bf16x2:
    case Op::pack_e4m3x2:
    case Op::pack_e5m2x2:
    case Op::masked_xor:
    case Op::permute_bytes:
        return on_integer_unit(1);
    case Op::flushed_exp2:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::trunc:
    case Op::popcount:
    case Op::count_leading_zeros:
        return {1, 1};
    case Op::exp2:
    case Op::rsqrt:
        return {4, 1, 1};
    case Op::divide:
    case Op::sqrt:
    case Op::exp:
        return {8, 1, 1};
    case Op::tanh:
        return {18, 2, 4};
    case Op::pow:
        return {60, 2, 15};
    default:
        return info(op).error_ulps > 0 ? InstructionCost{24, 1, 6} : InstructionCost{1};
    }
}

}  // namespace warpglass::estimate
