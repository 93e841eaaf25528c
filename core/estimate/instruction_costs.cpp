#include "core/estimate/instruction_costs.h"

#include <bit>

namespace warpglass::estimate {
namespace {

InstructionCost cost_of_cast(DType from, DType to) {
    if (is_float(from) != is_float(to)) {
        return {1, 1};
    }
    if (!is_float(from)) {
        return {};
    }
    return {storage_bits(from) < 16 || storage_bits(to) < 16 ? 2.0 : 1.0};
}

InstructionCost cost_of_division(const Expr& divisor) {
    const std::optional<int64_t> known = as_integer(divisor);
    if (!known) {
        return {20, 3};
    }
    return {std::has_single_bit(static_cast<uint64_t>(*known)) ? 1.0 : 3.0};
}

}  // namespace

InstructionCost cost_of(const ExprNode& operation) {
    switch (operation.op) {
    case Op::reinterpret:
    case Op::negate:
    case Op::absolute:
    case Op::logical_not:
        return {};
    case Op::cast:
        return cost_of_cast(operation.arguments[0]->dtype, operation.dtype);
    case Op::floor_divide:
    case Op::floor_modulo:
    case Op::trunc_divide:
    case Op::trunc_modulo:
        return cost_of_division(operation.arguments[1]);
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
        return {4, 1};
    case Op::divide:
    case Op::sqrt:
    case Op::exp:
        return {8, 1};
    case Op::tanh:
        return {18, 2};
    case Op::pow:
        return {60, 2};
    default:
        return info(operation.op).error_ulps > 0 ? InstructionCost{24, 1} : InstructionCost{1};
    }
}

}  // namespace warpglass::estimate
