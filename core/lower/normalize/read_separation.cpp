// Threads run a statement in step: all of them read before any writes. A barrier can only stand between
// statements, so where one reads memory that it also writes, the reading becomes a statement of its own.
#include <algorithm>

#include "core/analysis/uniformity.h"
#include "core/layout/partition.h"
#include "core/lower/normalize/passes.h"

namespace warpglass {
namespace {

// A thread that updates an element of its own needs no barrier.
bool reads_what_others_write(const Uniformity& uniformity, const Expr& expr, const tile::Access& written,
                             bool is_store) {
    const bool is_own = is_store && !std::ranges::all_of(written.indices, [&](const Expr& index) {
                            return uniformity.is_uniform(index);
                        });
    bool found = false;
    for_each_node(expr, [&](const Expr& node) {
        found = found || (node->buffer && storage_of(node->buffer) == storage_of(written.buffer) &&
                          !(is_own && same_element({node->buffer, node->arguments}, written)));
    });
    return found;
}

void separate(const Uniformity& uniformity, tile::Block& block) {
    tile::Block result;
    for (tile::Statement& statement : block) {
        const bool is_store = is_one_of<tile::Store>(statement);
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (!access.writes || access.buffer->scope == Scope::local || is_one_of<ForeignCall>(statement)) {
                continue;
            }
            tile::for_each_expr(statement, [&](Expr& expr) {
                if (expr->reads_memory && reads_what_others_write(uniformity, expr, access, is_store)) {
                    const Var value = std::make_shared<const Variable>(
                        Variable{access.buffer->name + "_before", expr->dtype, expr->bounds});
                    result.push_back({tile::Let{value, expr}, statement.span});
                    expr = use(value);
                }
            });
        }
        if (!tile::is_collective(statement) && !uniformity.diverges(statement)) {
            for (tile::Block* child : tile::child_blocks(statement)) {
                separate(uniformity, *child);
            }
        }
        result.push_back(std::move(statement));
    }
    block = std::move(result);
}

}  // namespace

tile::Kernel separate_reads_from_writes(tile::Kernel kernel, const Context& /*context*/) {
    separate(Uniformity(kernel), kernel.body);
    return kernel;
}

}  // namespace warpglass
