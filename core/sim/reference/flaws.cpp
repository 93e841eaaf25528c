#include "core/sim/reference/flaws.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/support/integers.h"

namespace warpglass::reference {
namespace {

bool is_signed(DType dtype) {
    return info(dtype).kind == NumberKind::signed_integer;
}

// In every float dtype, the NaNs are the magnitudes past the highest value.
class NanTest {
public:
    explicit NanTest(DType dtype)
        : highest_(highest_of(dtype)), magnitude_(~Bits{0} >> std::countl_zero(highest_)) {}

    bool operator()(Bits bits) const { return (bits & magnitude_) > highest_; }

private:
    Bits highest_;
    Bits magnitude_;
};

bool wraps(Op op, Bits left, Bits right, Bits result) {
    const auto a = static_cast<int64_t>(left);
    const auto b = static_cast<int64_t>(right);
    const auto wrapped = static_cast<int64_t>(result);
    int64_t exact = 0;
    switch (op) {
    case Op::add:
        return __builtin_add_overflow(a, b, &exact) || exact != wrapped;
    case Op::subtract:
        return __builtin_sub_overflow(a, b, &exact) || exact != wrapped;
    case Op::multiply:
        return __builtin_mul_overflow(a, b, &exact) || exact != wrapped;
    case Op::pow: {
        const double power = std::pow(static_cast<double>(a), static_cast<double>(b));
        return b > 0 && std::fabs(power - static_cast<double>(wrapped)) > std::fabs(power) * 0x1p-40;
    }
    default:
        return a < 0 && wrapped < 0;
    }
}

// The low bits of the result depend on the low bits of the operands alone.
bool keeps_low_bits(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::negate ||
           op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::bit_not ||
           op == Op::shift_left;
}

// As in a hash: the result is what it would be had nothing wrapped, or the author asks for the low bits.
bool drops_high_bits(Op op, DType result, DType operand, Value left, Value right) {
    const auto is_mask = [](Value value) {
        return !value.doubt.mark.flaw() && static_cast<int64_t>(value.bits) >= 0;
    };
    switch (op) {
    case Op::bit_and:
        return is_mask(left) || is_mask(right);
    case Op::floor_modulo:
        return is_mask(right) && is_power_of_two(static_cast<int64_t>(right.bits));
    case Op::reinterpret:
        return true;
    case Op::cast:
        return is_integer(result) && info(result).bits <= info(operand).bits;
    default:
        return false;
    }
}

void follow_wraps(Op op, DType result, DType operand, std::span<const Column> operands, Column& results) {
    for (size_t index = 0; index < results.doubts.size(); ++index) {
        Mark& mark = results.doubts[index].mark;
        if (mark.flaw().kind() != FlawKind::wrapped) {
            continue;
        }
        if (drops_high_bits(op, result, operand, operands.front().value(index),
                            operands.back().value(index))) {
            mark.set_flaw({});
        } else if (!keeps_low_bits(op)) {
            mark.set_flaw({FlawKind::after_wrap, mark.flaw().place()});
        }
    }
}

void follow_nans(Op op, DType result, DType operand, std::span<const Column> operands, Column& results,
                 int line) {
    const NanTest result_is_nan(is_float(result) ? result : DType::float32);
    const auto is_nan = [&](Bits bits) { return is_float(result) && result_is_nan(bits); };
    const NanTest operand_is_nan(operand);
    for (size_t index = 0; index < results.doubts.size(); ++index) {
        Mark& mark = results.doubts[index].mark;
        // A cast to an integer hides a NaN, and gives no meaning to it.
        const bool is_hidden =
            op == Op::cast && is_integer(result) && operand_is_nan(operands.front().at(index));
        if (mark.flaw().kind() == FlawKind::not_a_number && !is_nan(results.bits[index]) && !is_hidden) {
            mark.set_flaw({});
        }
    }
    if (!is_float(result) || std::ranges::none_of(results.bits, result_is_nan)) {
        return;
    }
    for (size_t index = 0; index < results.size(); ++index) {
        if (result_is_nan(results.bits[index]) && std::ranges::none_of(operands, [&](const Column& column) {
                return operand_is_nan(column.at(index));
            })) {
            results.add_mark(index, Mark(Flaw(FlawKind::not_a_number, line)));
        }
    }
}

}  // namespace

bool can_wrap(Op op, DType dtype) {
    return is_signed(dtype) && (op == Op::add || op == Op::subtract || op == Op::multiply ||
                                op == Op::negate || op == Op::absolute || op == Op::pow);
}

void mark_flaws(Op op, DType result, DType operand, std::span<const Column> operands, Column& results,
                int line) {
    if (is_float(operand)) {
        if (op != Op::reinterpret) {
            follow_nans(op, result, operand, operands, results, line);
        }
        return;
    }
    follow_wraps(op, result, operand, operands, results);
    if (!can_wrap(op, result)) {
        return;
    }
    for (size_t index = 0; index < results.size(); ++index) {
        if (wraps(op, operands.front().bits[index], operands.back().bits[index], results.bits[index]) &&
            results.doubt(index).mark.flaw().kind() < FlawKind::wrapped) {
            results.add_mark(index, Mark(Flaw(FlawKind::wrapped, line)));
        }
    }
}

bool sum_wraps(Bits left, Bits right, DType dtype) {
    return is_signed(dtype) && wraps(Op::add, left, right, from_storage(left + right, dtype));
}

}  // namespace warpglass::reference
