#include "core/eval/device/assumed_ranges.h"

#include <algorithm>

#include "core/eval/conversions.h"
#include "core/ir/bounds.h"

namespace warpglass::eval {
namespace {

struct Ranges {
    Interval real;
    Interval assumed;
};

// Its folding errs for casts to signed dtypes alone.
Interval assumed_range(const Expr& expr) {
    const auto unwrapping = [](const Expr& node) {
        if (node->kind != ExprKind::operation || node->op != Op::cast || !is_integer(node->dtype) ||
            !is_integer(node->arguments[0]->dtype)) {
            return node;
        }
        const Interval from = node->arguments[0]->bounds;
        const Interval room = range_of(node->dtype);
        const Interval kept{std::max(from.low, room.low), std::min(from.high, room.high)};
        return kept.low < kept.high && room.low < 0
                   ? use(std::make_shared<const Variable>(Variable{"cast", node->dtype, kept}))
                   : node;
    };
    return rewrite(expr, unwrapping)->bounds;
}

Ranges ranges_of(const Interpreter& in, const Value& value) {
    const Expr own = to_expr(in, value);
    const auto* symbolic = value.as<Symbolic>();
    if (symbolic == nullptr || !symbolic->unwrapped || symbolic->wrapped_by_cast) {
        return {own->bounds, assumed_range(own)};
    }
    // It follows sums and products out of a narrow dtype, but not `~`.
    const bool is_followed = own->kind != ExprKind::operation || own->op != Op::bit_not;
    return {symbolic->unwrapped->bounds, assumed_range(is_followed ? symbolic->unwrapped : own)};
}

bool is_decided(Op op, Interval left, Interval right) {
    switch (op) {
    case Op::absolute:
    case Op::floor_divide:
    case Op::floor_modulo:
        return left.low >= 0;
    case Op::minimum:
    case Op::maximum:
        return left.high <= right.low || right.high <= left.low;
    case Op::less:
        return left.high < right.low || right.high <= left.low;
    case Op::less_equal:
        return left.high <= right.low || right.high < left.low;
    case Op::equal:
    case Op::not_equal:
        return left.high < right.low || right.high < left.low;
    default:
        return false;
    }
}

void warn(Interpreter& in) {
    in.warn_of_tilelang(
        say("An integer may wrap and change its sign here, which TileLang takes to be impossible, so "
            "it gets this wrong. Put the value in a `T.alloc_var` first."));
}

}  // namespace

void warn_if_folded(Interpreter& in, Op op, const Values& operands) {
    const bool may_fold = is_decided(op, {0, 0}, {1, 1});  // by any ranges
    const auto is_whole = [&](const Value& operand) { return is_integer(to_expr(in, operand)->dtype); };
    if (!may_fold || !std::ranges::all_of(operands, is_whole)) {
        return;
    }
    const Ranges left = ranges_of(in, operands.front());
    const Ranges right = ranges_of(in, operands.back());
    if (is_decided(op, left.assumed, right.assumed) && !is_decided(op, left.real, right.real)) {
        warn(in);
    }
}

void warn_if_narrowed(Interpreter& in, const Expr& stored) {
    const auto is_cast = [](const Expr& node, DType dtype) {
        return node->kind == ExprKind::operation && node->op == Op::cast && node->dtype == dtype;
    };
    if (!is_cast(stored, DType::int64) || stored->arguments[0]->dtype != DType::uint32 ||
        fits(stored->bounds, DType::int32)) {
        return;
    }
    bool was_negative = false;
    for_each_node(stored, [&](const Expr& node) {
        was_negative =
            was_negative || (is_cast(node, DType::uint32) && is_integer(node->arguments[0]->dtype) &&
                             node->arguments[0]->bounds.low < 0);
    });
    if (was_negative) {
        warn(in);
    }
}

}  // namespace warpglass::eval
