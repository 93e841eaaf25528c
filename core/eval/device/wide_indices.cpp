#include "core/eval/device/wide_indices.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "core/ir/bounds.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

// Operations on bits are not among these: hashes and packed values rely on wrapping.
constexpr std::array arithmetic_ops{Op::add,          Op::subtract,     Op::multiply,     Op::negate,
                                    Op::floor_divide, Op::floor_modulo, Op::trunc_divide, Op::trunc_modulo,
                                    Op::minimum,      Op::maximum,      Op::select,       Op::equal,
                                    Op::not_equal,    Op::less,         Op::less_equal};
constexpr std::array bit_ops{Op::shift_left, Op::shift_right, Op::bit_and, Op::bit_or, Op::bit_xor};

// What an element of int32 keeps of a sum or a product is what int32 arithmetic gives, whose wraps a run
// reports.
Expr stored_as(const Expr& value, DType dtype) {
    if (value->dtype == dtype || value->kind != ExprKind::operation ||
        (value->op != Op::add && value->op != Op::subtract && value->op != Op::multiply)) {
        return cast(value, dtype);
    }
    return operation(value->op,
                     {stored_as(value->arguments[0], dtype), stored_as(value->arguments[1], dtype)});
}

class Widener {
public:
    explicit Widener(const tile::Kernel& kernel) : counted_{kernel.thread_index} {
        for (size_t axis = 0; axis < kernel.grid.size(); ++axis) {
            if (as_integer(kernel.grid.at(axis))) {
                counted_.insert(kernel.block_indices.at(axis));
            }
        }
        find_long_indices(kernel.body);
    }

    void widen(tile::Block& block) {
        for (tile::Statement& statement : block) {
            const bool is_long = long_indices_.contains(tile::variable_bound_by(statement));
            tile::for_each_expr(statement, [&](Expr& expr) { expr = widened(expr, is_long); });
            std::visit([&](auto& node) { settle(node); }, statement.node);
            for (tile::Block* inner : tile::child_blocks(statement)) {
                widen(*inner);
            }
        }
    }

private:
    static bool is_long_axis(const Buffer& buffer, size_t axis) {
        return as_integer(buffer.shape.at(axis)) > range_of(DType::int32).high;
    }

    void note_long_index(const Expr& index) {
        if (index->kind == ExprKind::variable) {
            long_indices_.insert(index->variable);
        } else if (index->kind == ExprKind::operation) {
            std::ranges::for_each(index->arguments, [&](const Expr& part) { note_long_index(part); });
        }
    }

    // Backwards, so that a name's uses are seen before the statement that binds it.
    void find_long_indices(const tile::Block& block) {
        for (const tile::Statement& statement : std::views::reverse(block)) {
            for (const tile::Block* inner : tile::child_blocks(statement)) {
                find_long_indices(*inner);
            }
            if (long_indices_.contains(tile::variable_bound_by(statement))) {
                tile::for_each_expr(statement, [&](const Expr& expr) { note_long_index(expr); });
            }
            for (const tile::Access& access : tile::own_accesses(statement)) {
                for (size_t axis = 0; axis < access.indices.size(); ++axis) {
                    if (is_long_axis(*access.buffer, axis)) {
                        note_long_index(access.indices[axis]);
                    }
                }
            }
        }
    }

    bool is_counted(const Expr& expr) const {
        return expr->kind == ExprKind::variable
                   ? counted_.contains(expr->variable)
                   : !expr->reads_memory && std::all_of(expr->arguments.begin(), expr->arguments.end(),
                                                        [&](const Expr& part) { return is_counted(part); });
    }

    // An int32 may come back as an int64.
    Expr widened(const Expr& expr, bool on_long_axis) const {
        if (expr->arguments.empty()) {
            const auto found = replacements_.find(expr->variable);
            return found == replacements_.end() ? expr : use(found->second);
        }
        std::vector<Expr> parts;
        for (const Expr& argument : expr->arguments) {
            parts.push_back(widened(argument, on_long_axis && expr->kind != ExprKind::load));
        }
        if (expr->kind == ExprKind::load) {
            widen_on_long_axes(*expr->buffer, parts);
        } else if (expr->op != Op::cast) {
            return widened_operation(expr, std::move(parts), on_long_axis);
        }
        return expr->kind == ExprKind::load || parts == expr->arguments ? with_arguments(expr, parts)
                                                                        : cast(parts[0], expr->dtype);
    }

    Expr widened_operation(const Expr& expr, std::vector<Expr> parts, bool on_long_axis) const {
        const auto is_in = [&](const auto& ops) { return std::count(ops.begin(), ops.end(), expr->op) > 0; };
        std::vector<Expr> narrow;
        for (size_t at = 0; at < parts.size(); ++at) {
            narrow.push_back(cast(parts[at], expr->arguments[at]->dtype));
        }
        const bool has_wide_part = narrow != parts;
        Expr plain = with_arguments(expr, std::move(narrow));
        const bool may_wrap = plain->bounds.low == range_of(DType::int32).low;
        if (expr->arguments.back()->dtype != DType::int32 ||
            !(is_in(arithmetic_ops) || (on_long_axis && is_in(bit_ops))) ||
            !(has_wide_part || (may_wrap && (on_long_axis || is_counted(plain))))) {
            return plain;
        }
        for (Expr& part : parts) {
            part = part->dtype == DType::int32 ? cast(part, DType::int64) : part;
        }
        const Expr wide = operation(expr->op, std::move(parts));
        const bool is_unbounded = !fits(wide->bounds, DType::int64);
        if (!has_wide_part && (fits(wide->bounds, DType::int32) || (is_unbounded && !on_long_axis))) {
            return plain;
        }
        return fits(wide->bounds, DType::int32) ? cast(wide, expr->dtype) : wide;
    }

    void widen_on_long_axes(const Buffer& buffer, std::vector<Expr>& indices) const {
        for (size_t axis = 0; axis < indices.size(); ++axis) {
            if (is_long_axis(buffer, axis)) {
                indices[axis] = widened(indices[axis], true);
            }
        }
    }

    void bind(Var& variable, DType dtype, Interval bounds, bool counted) {
        if (dtype != variable->dtype) {
            const Var narrow = variable;
            variable =
                std::make_shared<const Variable>(Variable{narrow->name, dtype, bounds, narrow->multiple_of});
            replacements_[narrow] = variable;
        }
        if (counted) {
            counted_.insert(variable);
        }
    }

    // Brings a statement's dtypes back into agreement.
    template <typename Node>
    void settle(Node& node) {
        if constexpr (std::is_same_v<Node, tile::Let>) {
            bind(node.variable, node.value->dtype, node.value->bounds, is_counted(node.value));
        } else if constexpr (std::is_same_v<Node, tile::For>) {
            const DType dtype = promote(node.start->dtype, node.stop->dtype);
            node.start = cast(node.start, dtype);
            node.stop = cast(node.stop, dtype);
            bind(node.variable, dtype,
                 {std::min(node.start->bounds.low, node.stop->bounds.low),
                  std::max(node.start->bounds.high, node.stop->bounds.high)},
                 is_counted(node.start) && is_counted(node.stop));
        } else if constexpr (std::is_same_v<Node, tile::Parallel>) {
            counted_.insert(node.variables.begin(), node.variables.end());
        } else if constexpr (std::is_same_v<Node, tile::Store> || std::is_same_v<Node, tile::Atomic>) {
            widen_on_long_axes(*node.buffer, node.indices);
            node.value = stored_as(node.value, node.buffer->dtype);
        } else if constexpr (std::is_same_v<Node, tile::Copy>) {
            widen_on_long_axes(*node.source.buffer, node.source.offsets);
            widen_on_long_axes(*node.target.buffer, node.target.offsets);
        } else if constexpr (std::is_same_v<Node, tile::Fill>) {
            widen_on_long_axes(*node.target.buffer, node.target.offsets);
            node.value = stored_as(node.value, node.target.buffer->dtype);
        } else if constexpr (std::is_same_v<Node, tile::Shuffle>) {
            node.value = cast(node.value, node.result->dtype);
        }
    }

    std::set<Var> counted_;  // their bounds are really reached, unlike those of data and of dynamic sizes
    std::set<Var> long_indices_;  // they go into an index along an axis of more than 2^31 elements
    std::map<Var, Var> replacements_;
};

}  // namespace

void widen_indices(tile::Kernel& kernel) {
    Widener(kernel).widen(kernel.body);
}

}  // namespace warpglass::eval
