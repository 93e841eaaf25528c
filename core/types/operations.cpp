// The one table of scalar operations.
#include <algorithm>
#include <array>

#include "core/support/diagnostic.h"
#include "core/types/arithmetic.h"

namespace warpglass {
namespace {

// The errors are those of the CUDA C++ Programming Guide, "Mathematical Functions".
constexpr auto operations = std::to_array<OpInfo>({
    {Op::add, "add", 2, false, 0},
    {Op::subtract, "subtract", 2, false, 0},
    {Op::multiply, "multiply", 2, false, 0},
    {Op::divide, "divide", 2, false, 0},
    {Op::floor_divide, "floor_divide", 2, false, 0},
    {Op::floor_modulo, "floor_modulo", 2, false, 0},
    {Op::trunc_divide, "trunc_divide", 2, false, 0},
    {Op::trunc_modulo, "trunc_modulo", 2, false, 0},
    {Op::minimum, "min", 2, false, 0},
    {Op::maximum, "max", 2, false, 0},
    {Op::negate, "negate", 1, false, 0},
    {Op::absolute, "abs", 1, false, 0},
    {Op::bit_and, "bit_and", 2, false, 0},
    {Op::bit_or, "bit_or", 2, false, 0},
    {Op::bit_xor, "bit_xor", 2, false, 0},
    {Op::bit_not, "bit_not", 1, false, 0},
    {Op::shift_left, "shift_left", 2, false, 0},
    {Op::shift_right, "shift_right", 2, false, 0},
    {Op::popcount, "popcount", 1, false, 0},
    {Op::count_leading_zeros, "clz", 1, false, 0},
    {Op::equal, "equal", 2, true, 0},
    {Op::not_equal, "not_equal", 2, true, 0},
    {Op::less, "less", 2, true, 0},
    {Op::less_equal, "less_equal", 2, true, 0},
    {Op::logical_and, "and", 2, true, 0},
    {Op::logical_or, "or", 2, true, 0},
    {Op::logical_not, "not", 1, true, 0},
    {Op::select, "select", 3, false, 0},
    {Op::cast, "cast", 1, false, 0},
    {Op::reinterpret, "reinterpret", 1, false, 0},
    {Op::floor, "floor", 1, false, 0},
    {Op::ceil, "ceil", 1, false, 0},
    {Op::round, "round", 1, false, 0},
    {Op::trunc, "trunc", 1, false, 0},
    {Op::copy_sign, "copysign", 2, false, 0},
    {Op::is_nan, "isnan", 1, true, 0},
    {Op::is_infinite, "isinf", 1, true, 0},
    {Op::sqrt, "sqrt", 1, false, 0},
    {Op::rsqrt, "rsqrt", 1, false, 2},
    {Op::exp, "exp", 1, false, 2},
    {Op::exp2, "exp2", 1, false, 2},
    {Op::log, "log", 1, false, 1},
    {Op::log2, "log2", 1, false, 1},
    {Op::log10, "log10", 1, false, 2},
    {Op::log1p, "log1p", 1, false, 1},
    {Op::pow, "pow", 2, false, 4},
    {Op::sin, "sin", 1, false, 2},
    {Op::cos, "cos", 1, false, 2},
    {Op::tan, "tan", 1, false, 4},
    {Op::tanh, "tanh", 1, false, 2},
    {Op::erf, "erf", 1, false, 2},
    {Op::multiply_add, "multiply_add", 3, false, 0},
    {Op::flushed_exp2, "flushed_exp2", 1, false, 2},
    {Op::minimum_or_nan, "min_or_nan", 2, false, 0},
    {Op::maximum_or_nan, "max_or_nan", 2, false, 0},
    {Op::multiply_add_rz, "multiply_add_rz", 3, false, 0, Rounding::toward_zero, Op::multiply_add},
    {Op::multiply_add_ru, "multiply_add_ru", 3, false, 0, Rounding::up, Op::multiply_add},
    {Op::multiply_add_rd, "multiply_add_rd", 3, false, 0, Rounding::down, Op::multiply_add},
    {Op::divide_rz, "divide_rz", 2, false, 0, Rounding::toward_zero, Op::divide},
    {Op::divide_ru, "divide_ru", 2, false, 0, Rounding::up, Op::divide},
    {Op::divide_rd, "divide_rd", 2, false, 0, Rounding::down, Op::divide},
    {Op::sqrt_rz, "sqrt_rz", 1, false, 0, Rounding::toward_zero, Op::sqrt},
    {Op::sqrt_ru, "sqrt_ru", 1, false, 0, Rounding::up, Op::sqrt},
    {Op::sqrt_rd, "sqrt_rd", 1, false, 0, Rounding::down, Op::sqrt},
    {Op::multiply_add_f16x2, "multiply_add_f16x2", 3, false, 0},
    {Op::multiply_add_bf16x2, "multiply_add_bf16x2", 3, false, 0},
    {Op::pack_f16x2, "pack_f16x2", 2, false, 0},
    {Op::pack_bf16x2, "pack_bf16x2", 2, false, 0},
    {Op::pack_e4m3x2, "pack_e4m3x2", 2, false, 0},
    {Op::pack_e5m2x2, "pack_e5m2x2", 2, false, 0},
    {Op::masked_xor, "masked_xor", 3, false, 0},
    {Op::permute_bytes, "permute_bytes", 3, false, 0},

});

constexpr bool operations_follow_the_enum() {
    for (size_t row = 0; row < operations.size(); ++row) {
        if (static_cast<size_t>(operations[row].op) != row) {
            return false;
        }
    }
    return true;
}
static_assert(operations_follow_the_enum());

}  // namespace

std::span<const OpInfo> all_operations() {
    return operations;
}

const OpInfo& info(Op op) {
    return operations[static_cast<size_t>(op)];
}

Op with_rounding(Op op, Rounding rounding) {
    const auto* row = std::ranges::find_if(
        operations, [&](const OpInfo& each) { return each.nearest == op && each.rounding == rounding; });
    ensure(row != operations.end(), "the operation has this rounding");
    return row->op;
}

std::string_view name_of(Rounding rounding) {
    constexpr std::array names{"rn", "rz", "ru", "rd"};
    return names.at(static_cast<size_t>(rounding));
}

}  // namespace warpglass
