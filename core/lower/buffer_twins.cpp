#include "core/lower/buffer_twins.h"

#include <algorithm>

#include "core/ir/tile_walk.h"

namespace warpglass {

void replace_buffers(tile::Kernel& kernel, const std::map<BufferRef, BufferRef>& twins) {
    const auto replace = [&](BufferRef& buffer) {
        buffer = twins.contains(buffer) ? twins.at(buffer) : buffer;
    };
    std::for_each(kernel.buffers.begin(), kernel.buffers.end(), replace);
    for (tile::LayoutWish& wish : kernel.layouts) {
        replace(wish.buffer);
    }
    tile::change_each_statement(kernel.body, [&](tile::Statement& statement) {
        tile::for_each_region(statement, [&](tile::Region& region) { replace(region.buffer); });
        tile::for_each_expr(statement, [&](Expr& expr) {
            expr = rewrite(expr, [&](const Expr& node) {
                return twins.contains(node->buffer) ? load(twins.at(node->buffer), node->arguments) : node;
            });
        });
        if (auto* store = std::get_if<tile::Store>(&statement.node)) {
            replace(store->buffer);
        } else if (auto* atomic = std::get_if<tile::Atomic>(&statement.node)) {
            replace(atomic->buffer);
        }
    });
}

}  // namespace warpglass
