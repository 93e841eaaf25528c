#include "core/ir/bounds.h"

#include <algorithm>
#include <bit>

namespace warpglass {
namespace {

constexpr Interval everything{std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max()};

Interval negated(Interval value) {
    return interval_product(value, {-1, -1});
}

Interval quotient(Op op, Interval value, Interval divisor) {
    if (divisor.low < 0 || (op == Op::trunc_divide && value.low < 0)) {
        return everything;
    }
    if (divisor.low == 0) {  // division by zero gives 0
        return {std::min<int64_t>(value.low, 0), std::max<int64_t>(value.high, 0)};
    }
    return {std::min(floor_div(value.low, divisor.low), floor_div(value.low, divisor.high)),
            std::max(floor_div(value.high, divisor.low), floor_div(value.high, divisor.high))};
}

Interval remainder(Op op, Interval value, Interval divisor) {
    if (op == Op::floor_modulo && divisor.high < 0) {
        return {divisor.low + 1, 0};
    }
    if (divisor.low < 0 || (op == Op::trunc_modulo && value.low < 0)) {
        return everything;
    }
    const int64_t largest = std::max<int64_t>(divisor.high - 1, 0);
    return {0, value.low >= 0 ? std::min(largest, value.high) : largest};
}

Interval bitwise(Op op, Interval left, Interval right) {
    if (op == Op::bit_and && (left.low >= 0 || right.low >= 0)) {
        return {0, std::min(left.low >= 0 ? left.high : everything.high,
                            right.low >= 0 ? right.high : everything.high)};
    }
    if (left.low < 0 || right.low < 0) {
        return everything;
    }
    const int width = static_cast<int>(std::bit_width(static_cast<uint64_t>(left.high | right.high)));
    return {0, static_cast<int64_t>((uint64_t{1} << width) - 1)};
}

Interval shifted(Op op, Interval value, Interval count, DType dtype) {
    if (count.low < 0 || count.high >= std::min(info(dtype).bits, 62)) {
        return everything;
    }
    const Interval factor{int64_t{1} << count.low, int64_t{1} << count.high};
    return op == Op::shift_left ? interval_product(value, factor) : quotient(Op::floor_divide, value, factor);
}

Interval unwrapped_bounds(const ExprNode& node) {
    const Interval first = node.arguments.front()->bounds;
    const Interval last = node.arguments.back()->bounds;
    switch (node.op) {
    case Op::add:
        return interval_sum(first, last);
    case Op::subtract:
        return interval_sum(first, negated(last));
    case Op::multiply:
        return interval_product(first, last);
    case Op::negate:
        return negated(first);
    case Op::bit_not:
        return interval_sum(negated(first), {-1, -1});
    case Op::floor_divide:
    case Op::trunc_divide:
        return quotient(node.op, first, last);
    case Op::floor_modulo:
    case Op::trunc_modulo:
        return remainder(node.op, first, last);
    case Op::minimum:
        return {std::min(first.low, last.low), std::min(first.high, last.high)};
    case Op::maximum:
        return {std::max(first.low, last.low), std::max(first.high, last.high)};
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
        return bitwise(node.op, first, last);
    case Op::shift_left:
    case Op::shift_right:
        return shifted(node.op, first, last, node.dtype);
    case Op::select:
        return {std::min(node.arguments[1]->bounds.low, last.low),
                std::max(node.arguments[1]->bounds.high, last.high)};
    case Op::cast:
        return first;
    default:
        return everything;
    }
}

}  // namespace

// uint64 does not fit an Interval, so nothing is ever known of it.
Interval range_of(DType dtype) {
    const DTypeInfo& type = info(dtype);
    if (type.kind == NumberKind::boolean) {
        return {0, 1};
    }
    if (type.kind == NumberKind::floating || type.bits == 64) {
        return everything;
    }
    const int64_t values = int64_t{1} << type.bits;
    return type.kind == NumberKind::signed_integer ? Interval{-values / 2, values / 2 - 1}
                                                   : Interval{0, values - 1};
}

Interval interval_sum(Interval left, Interval right) {
    if (!fits(left, DType::int64) || !fits(right, DType::int64)) {
        return everything;
    }
    return {saturating_add(left.low, right.low), saturating_add(left.high, right.high)};
}

Interval interval_product(Interval left, Interval right) {
    const auto [low, high] =
        std::minmax({saturating_multiply(left.low, right.low), saturating_multiply(left.low, right.high),
                     saturating_multiply(left.high, right.low), saturating_multiply(left.high, right.high)});
    return {low, high};
}

bool fits(Interval interval, DType dtype) {
    const Interval range = range_of(dtype);
    const int64_t lowest = dtype == DType::uint64 ? 0 : std::max(range.low, -everything.high + 1);
    return interval.low >= lowest && interval.high <= std::min(range.high, everything.high - 1);
}

Interval derive_bounds(const ExprNode& node) {
    Interval found = everything;
    if (node.kind == ExprKind::constant) {
        found = {static_cast<int64_t>(node.bits), static_cast<int64_t>(node.bits)};
    } else if (node.kind == ExprKind::variable) {
        found = node.variable->bounds;
    } else if (node.kind == ExprKind::operation && node.dtype != DType::uint64) {
        found = unwrapped_bounds(node);
    }
    return !is_float(node.dtype) && fits(found, node.dtype) ? found : range_of(node.dtype);
}

}  // namespace warpglass
