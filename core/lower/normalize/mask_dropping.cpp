// A mask such as `x if k * 128 + j <= row + i else -inf` hides nothing in most tiles of attention. Where a
// serial loop has one beside a gemm or a load, the block first tests the tile's worst corner, and runs a copy
// without the mask if that passes.
#include <algorithm>
#include <utility>

#include "core/analysis/iterations.h"
#include "core/analysis/uniformity.h"
#include "core/ir/bounds.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"

namespace warpglass {
namespace {

// In smaller tiles the test costs as much as the mask.
constexpr int64_t fewest_values_a_thread = 8;

bool loads_a_tensor(const tile::Parallel& loop) {
    return std::ranges::any_of(tile::all_accesses(loop.body), [](const tile::Access& access) {
        return access.reads && access.buffer->scope == Scope::global;
    });
}

// The last but one value of the variable, if the condition fails only for the last: a ragged end.
std::optional<int64_t> last_where(const Expr& condition, const Var& variable) {
    const auto is_within = [&](Interval values, bool wanted) {
        const Var some = std::make_shared<const Variable>(Variable{variable->name, variable->dtype, values});
        return is_constant(simplify(substitute(condition, variable, use(some))), wanted ? 1 : 0);
    };
    const auto [low, high] = variable->bounds;
    return low < high && is_within({high, high}, false) && is_within({low, high - 1}, true)
               ? std::optional(high - 1)
               : std::nullopt;
}

// The copy's loads are then proven to be in range too.
void narrow(tile::Block& body, const Var& variable, int64_t last) {
    tile::substitute_in(body, variable, binary(Op::minimum, use(variable), integer(last, variable->dtype)));
}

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
            names_.add(statement);
            if (!is_one_of<tile::Let, tile::Store>(statement)) {
                return std::nullopt;
            }
        }
        const Expr holds = simplify(holds_);
        return holds->kind == ExprKind::constant ? std::nullopt
                                                 : std::optional(std::pair(holds, std::move(plain)));
    }

private:
    // The arm that hides is a constant; of two constants, it is the one that is not zero.
    Expr without_mask(const Expr& node) {
        if (!is_operation(node, Op::select)) {
            return node;
        }
        const auto rank = [&](size_t arm) {
            const Expr& value = node->arguments[arm];
            return value->kind != ExprKind::constant ? 2 : value->bits == 0 ? 1 : 0;
        };
        const Expr condition = names_.written_out(node->arguments[0]);
        if (rank(1) == rank(2) || condition->reads_memory ||
            depends_on_any(condition, variables_bound_in(loop_.body)) ||
            !depends_on_any(condition, loop_.variables)) {
            return node;
        }
        const bool keeps_first = rank(1) > rank(2);
        const Expr holds = in_every_iteration(loop_, condition, keeps_first);
        if (!holds || !uniformity_.is_uniform(holds) || is_constant(simplify(holds), 0)) {
            return node;
        }
        holds_ = both(holds_, holds);
        return node->arguments[keeps_first ? 1 : 2];
    }

    const Uniformity& uniformity_;
    const tile::Parallel& loop_;
    Definitions names_;  // of the loop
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
        if (around == nullptr) {
            return;
        }
        const bool has_gemm = std::ranges::any_of(around->body, is_gemm);
        for (tile::Statement& statement : around->body) {
            const auto* loop = std::get_if<tile::Parallel>(&statement.node);
            if (loop == nullptr || element_count(loop->extents) < fewest_values_a_thread * kernel.threads ||
                !(has_gemm || loads_a_tensor(*loop))) {
                continue;
            }
            if (auto found = MaskDropper(uniformity, *loop).unmasked()) {
                context.remarks.explain(
                    statement.span,
                    say("Where `{0}` holds, the mask hides nothing, and a copy of the loop without it runs.",
                        to_text(found->first)),
                    &Rules::mask_dropping);
                const Span span = statement.span;
                if (const std::optional<int64_t> last =
                        has_gemm ? std::nullopt : last_where(found->first, around->variable)) {
                    narrow(found->second.body, around->variable, *last);
                }
                statement = {
                    tile::If{found->first, {{std::move(found->second), span}}, {std::move(statement)}}, span};
            }
        }
    });
    return kernel;
}

}  // namespace warpglass
