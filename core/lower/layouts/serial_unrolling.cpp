#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/layouts/passes.h"

namespace warpglass {
namespace {

constexpr int64_t most_unrolled_trips = 256;

bool should_unroll(const tile::Kernel& kernel, const tile::For& loop) {
    const std::optional<int64_t> span = as_integer(simplify(loop.stop - loop.start));
    if (!span || ceil_div(*span, loop.step) > most_unrolled_trips) {
        return false;
    }
    const std::vector<tile::Access> accesses = tile::all_accesses(loop.body);
    return loop.unrolled || std::ranges::any_of(accesses, [&](const tile::Access& access) {
               return (access.buffer->scope == Scope::local || kernel.in_registers(access.buffer)) &&
                      std::ranges::any_of(access.indices, [&](const Expr& index) {
                          return depends_on(index, loop.variable);
                      });
           });
}

}  // namespace

tile::Kernel choose_unrolling(tile::Kernel kernel, const Context& /*context*/) {
    tile::change_each_statement(kernel.body, [&](tile::Statement& statement) {
        if (auto* loop = std::get_if<tile::For>(&statement.node)) {
            loop->unrolled = should_unroll(kernel, *loop);
        }
    });
    return kernel;
}

}  // namespace warpglass
