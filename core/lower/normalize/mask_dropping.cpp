// A mask such as `x if k * 128 + j <= row + i else -inf` hides nothing in most tiles of attention. Where a
// loop around a gemm has one, the block first tests the tile's worst corner, and runs a copy without the mask
// if that passes.
#include <algorithm>
#include <utility>

#include "core/analysis/uniformity.h"
#include "core/ir/bounds.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"

namespace warpglass {
namespace {

// In smaller tiles the test costs as much as the mask.
constexpr int64_t fewest_values_a_thread = 8;
constexpr int largest_condition = 128;

class MaskDropper {
public:
    MaskDropper(const Uniformity& uniformity, const tile::Parallel& loop)
        : uniformity_(uniformity), loop_(loop) {}

    // The loop without its masks, under the condition on which they hide nothing.
    std::optional<std::pair<Expr, tile::Parallel>> unmasked() {
        tile::Parallel plain = loop_;
        for (tile::Statement& statement : plain.body) {
            tile::for_each_expr(statement, [&](Expr& expr) {
                expr = rewrite(expr, [&](const Expr& node) { return without_mask(node); });
            });
            if (const auto* let = std::get_if<tile::Let>(&statement.node)) {
                values_[let->variable] =
                    let->value->size > largest_condition ? nullptr : written_out(let->value);
            } else if (!is_one_of<tile::Store>(statement)) {
                return std::nullopt;
            }
        }
        const Expr holds = simplify(holds_);
        return holds->kind == ExprKind::constant ? std::nullopt
                                                 : std::optional(std::pair(holds, std::move(plain)));
    }

private:
    // Null if it is too large.
    Expr written_out(const Expr& expr) const {
        const Expr whole = rewrite(expr, [&](const Expr& node) {
            const auto found = values_.find(node->variable);
            return found == values_.end() || !found->second ? node : found->second;
        });
        const bool names_one =
            std::ranges::any_of(values_, [&](const auto& value) { return depends_on(whole, value.first); });
        return names_one || whole->size > largest_condition ? nullptr : whole;
    }

    bool varies(const Expr& expr) const {
        return std::ranges::any_of(loop_.variables,
                                   [&](const Var& variable) { return depends_on(expr, variable); });
    }

    // A bound on the value over all iterations. Null unless it only rises or falls with each index.
    Expr extreme(const Expr& expr, bool highest) const {
        if (!varies(expr)) {
            return expr;
        }
        if (expr->kind == ExprKind::variable) {
            const auto axis = std::ranges::find(loop_.variables, expr->variable) - loop_.variables.begin();
            return integer(highest ? loop_.extents[axis] - 1 : 0, expr->dtype);
        }
        const Interval range = range_of(expr->dtype);
        if (expr->kind != ExprKind::operation || !is_integer(expr->dtype) ||
            (expr->bounds.low == range.low && expr->bounds.high == range.high)) {
            return nullptr;
        }
        const Op op = expr->op;
        const bool scales =
            (op == Op::multiply || op == Op::floor_divide) && as_integer(expr->arguments[1]) > 0;
        const bool widens = op == Op::cast && is_integer(expr->arguments[0]->dtype) &&
                            fits(expr->arguments[0]->bounds, expr->dtype);
        if (!scales && !widens && op != Op::add && op != Op::subtract && op != Op::minimum &&
            op != Op::maximum) {
            return nullptr;
        }
        std::vector<Expr> operands;
        for (const Expr& operand : expr->arguments) {
            operands.push_back(
                extreme(operand, op == Op::subtract && !operands.empty() ? !highest : highest));
        }
        return std::ranges::count(operands, nullptr) > 0 ? nullptr
                                                         : with_arguments(expr, std::move(operands));
    }

    // Implies that the condition is `wanted` in every iteration. Null if none is found.
    Expr everywhere(const Expr& condition, bool wanted) const {
        if (!varies(condition)) {
            return wanted ? condition : operation(Op::logical_not, {condition});
        }
        if (is_operation(condition, Op::logical_not)) {
            return everywhere(condition->arguments[0], !wanted);
        }
        const bool is_logical =
            is_operation(condition, Op::logical_and) || is_operation(condition, Op::logical_or);
        const bool compares =
            (is_operation(condition, Op::less) || is_operation(condition, Op::less_equal)) &&
            is_integer(condition->arguments[0]->dtype);
        if (!is_logical && !compares) {
            return nullptr;
        }
        const Expr left = is_logical ? everywhere(condition->arguments[0], wanted)
                                     : extreme(condition->arguments[0], wanted);
        const Expr right = is_logical ? everywhere(condition->arguments[1], wanted)
                                      : extreme(condition->arguments[1], !wanted);
        if (!left || !right) {
            return nullptr;
        }
        if (is_logical) {
            return operation((condition->op == Op::logical_and) == wanted ? Op::logical_and : Op::logical_or,
                             {left, right});
        }
        return everywhere(operation(condition->op, {left, right}), wanted);
    }

    // The arm that hides is a constant; of two constants, it is the one that is not zero.
    Expr without_mask(const Expr& node) {
        if (!is_operation(node, Op::select)) {
            return node;
        }
        const auto rank = [&](size_t arm) {
            const Expr& value = node->arguments[arm];
            return value->kind != ExprKind::constant ? 2 : value->bits == 0 ? 1 : 0;
        };
        const Expr condition = written_out(node->arguments[0]);
        if (rank(1) == rank(2) || !condition || condition->reads_memory || !varies(condition)) {
            return node;
        }
        const bool keeps_first = rank(1) > rank(2);
        const Expr holds = everywhere(condition, keeps_first);
        if (!holds || !uniformity_.is_uniform(holds) || is_constant(simplify(holds), 0)) {
            return node;
        }
        holds_ = both(holds_, holds);
        return node->arguments[keeps_first ? 1 : 2];
    }

    const Uniformity& uniformity_;
    const tile::Parallel& loop_;
    std::map<Var, Expr> values_;  // named within the loop
    Expr holds_ = boolean(true);
};

}  // namespace

tile::Kernel drop_masks(tile::Kernel kernel, const Context& context) {
    if (!context.rules.mask_dropping) {
        return kernel;
    }
    const Uniformity uniformity(kernel);
    tile::change_each_statement(kernel.body, [&](tile::Statement& outer) {
        auto* around = std::get_if<tile::For>(&outer.node);
        const auto is_gemm = [](const tile::Statement& statement) {
            return is_one_of<tile::Gemm>(statement);
        };
        if (around == nullptr || std::ranges::none_of(around->body, is_gemm)) {
            return;
        }
        for (tile::Statement& statement : around->body) {
            const auto* loop = std::get_if<tile::Parallel>(&statement.node);
            if (loop == nullptr || element_count(loop->extents) < fewest_values_a_thread * kernel.threads) {
                continue;
            }
            if (auto found = MaskDropper(uniformity, *loop).unmasked()) {
                context.remarks.explain(
                    statement.span,
                    say("Where `{0}` holds, the mask hides nothing, and a copy of the loop without it runs.",
                        to_text(found->first)),
                    &Rules::mask_dropping);
                const Span span = statement.span;
                statement = {
                    tile::If{found->first, {{std::move(found->second), span}}, {std::move(statement)}}, span};
            }
        }
    });
    return kernel;
}

}  // namespace warpglass
