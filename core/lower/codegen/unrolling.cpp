#include "core/lower/codegen/unrolling.h"

#include <algorithm>

#include "core/ir/register_layout.h"
#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

// Well above the limit, since ptxas never holds all of a fragment that is used as it is made.
constexpr int most_registers = 4 * max_thread_registers;
constexpr int most_runs = 32;
constexpr int most_iterations = 512;
constexpr int most_iterations_with_maths = 64;

// The inexact functions are the long ones.
bool calls_maths_library(const tile::Block& body) {
    bool calls = false;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        tile::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                calls = calls || (node->kind == ExprKind::operation && info(node->op).error_ulps > 0);
            });
        });
    });
    return calls;
}

int registers_of_largest_fragment(const tile::Kernel& kernel, const tile::Block& body) {
    int most = 0;
    for (const tile::Access& access : tile::all_accesses(body)) {
        const auto storage = kernel.storage.find(access.buffer);
        if (storage != kernel.storage.end() && storage->second.registers) {
            most = std::max(most, registers_taken(*storage->second.registers, access.buffer->dtype));
        }
    }
    return most;
}

}  // namespace

bool is_worth_unrolling(const tile::Kernel& kernel, const tile::Parallel& loop, int runs, int length) {
    // Only constant indices keep a fragment in registers, but one that mostly spills has nothing to lose.
    const int registers = registers_of_largest_fragment(kernel, loop.body);
    if (registers > 0 && registers <= most_registers) {
        return true;
    }
    return runs <= most_runs &&
           runs * length <= (calls_maths_library(loop.body) ? most_iterations_with_maths : most_iterations);
}

}  // namespace warpglass
