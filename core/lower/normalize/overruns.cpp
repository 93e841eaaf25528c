// Refuses an access to an on-chip buffer that is certain to be outside it. One that only might be is masked
// when it is lowered, and a run reports it if it happens.
#include <algorithm>
#include <set>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"

namespace warpglass {
namespace {

class OverrunSearch {
public:
    explicit OverrunSearch(const tile::Kernel& kernel) : exact_{kernel.thread_index} {}

    // Looks only where every statement is sure to run, for every value of the variables.
    void search(const tile::Block& block) {
        for (const tile::Statement& statement : block) {
            check(statement);
            if (const auto* parallel = std::get_if<tile::Parallel>(&statement.node);
                parallel != nullptr && element_count(parallel->extents) > 0) {
                exact_.insert(parallel->variables.begin(), parallel->variables.end());
                search(parallel->body);
            } else if (const auto* loop = std::get_if<tile::For>(&statement.node);
                       loop != nullptr && takes_every_value(*loop)) {
                exact_.insert(loop->variable);
                search(loop->body);
            }
        }
    }

private:
    static bool takes_every_value(const tile::For& loop) {
        bool breaks = false;
        tile::for_each_statement(loop.body, [&](const tile::Statement& statement) {
            breaks = breaks || is_one_of<tile::Break>(statement);
        });
        const Interval values = loop.variable->bounds;
        return !breaks && loop.step == 1 && is_constant(loop.start, values.low) &&
               is_constant(loop.stop, values.high + 1);
    }

    // In a simplified sum each variable stands once, so the sum reaches both ends of its bounds.
    bool reaches_its_bounds(const Expr& index) const {
        if (index->kind != ExprKind::operation) {
            return index->kind == ExprKind::constant || exact_.contains(index->variable);
        }
        const bool is_linear = index->op == Op::add || index->op == Op::subtract ||
                               (index->op == Op::multiply && as_integer(index->arguments[1]));
        return is_linear && reaches_its_bounds(index->arguments[0]) &&
               reaches_its_bounds(index->arguments[1]);
    }

    void check_box(const BufferRef& buffer, const std::vector<Expr>& offsets, const Shape& extents,
                   Span span) const {
        if (buffer->scope == Scope::global || element_count(extents) == 0) {
            return;
        }
        for (size_t axis = 0; axis < offsets.size(); ++axis) {
            const Expr index = simplify(offsets[axis]);
            const int64_t extent = static_shape(*buffer)[axis];
            const int64_t last = saturating_add(index->bounds.high, extents.empty() ? 0 : extents[axis] - 1);
            if (reaches_its_bounds(index) && (index->bounds.low < 0 || last >= extent)) {
                refuse(Code::out_of_bounds, span,
                       say("This reaches index {0} on axis {1} of `{2}`, which runs from 0 to {3}. Guard the "
                           "access, or enlarge the buffer.",
                           index->bounds.low < 0 ? index->bounds.low : last, axis, buffer->name, extent - 1));
            }
        }
    }

    void check_loads(const Expr& expr, Span span) const {
        const bool is_lazy =
            expr->kind == ExprKind::operation &&
            (expr->op == Op::select || expr->op == Op::logical_and || expr->op == Op::logical_or);
        for (size_t at = 0; expr->reads_memory && at < (is_lazy ? 1 : expr->arguments.size()); ++at) {
            check_loads(expr->arguments[at], span);
        }
        if (expr->kind == ExprKind::load) {
            check_box(expr->buffer, expr->arguments, {}, span);
        }
    }

    void check(const tile::Statement& statement) const {
        tile::for_each_expr(statement, [&](const Expr& expr) { check_loads(expr, statement.span); });
        if (const auto* store = std::get_if<tile::Store>(&statement.node)) {
            check_box(store->buffer, store->indices, {}, statement.span);
        } else if (const auto* atomic = std::get_if<tile::Atomic>(&statement.node)) {
            check_box(atomic->buffer, atomic->indices, {}, statement.span);
        } else if (tile::is_collective(statement) && tile::child_blocks(statement).empty() &&
                   !is_one_of<tile::Copy>(statement)) {
            tile::Statement operation = statement;
            tile::for_each_region(operation, [&](const tile::Region& region) {
                check_box(region.buffer, region.offsets, region.extents, statement.span);
            });
        }
    }

    std::set<Var> exact_;
};

}  // namespace

tile::Kernel check_overruns(tile::Kernel kernel, const Context& /*context*/) {
    OverrunSearch(kernel).search(kernel.body);
    return kernel;
}

}  // namespace warpglass
