#include <algorithm>

#include "core/ir/index.h"
#include "core/layout/inference.h"
#include "core/layout/partition.h"
#include "core/lower/normalize/passes.h"

namespace warpglass {
namespace {

// Those of a collective statement include its body's.
std::vector<tile::Access> accesses_of(const tile::Statement& statement) {
    return tile::is_collective(statement) ? tile::all_accesses({statement}) : tile::own_accesses(statement);
}

// The fragments whose views must go on sharing their memory: one is used by single elements, or a statement
// writes under one name and also uses another.
void find_entangled(const tile::Block& block, std::set<BufferRef>& entangled) {
    for (const tile::Statement& statement : block) {
        const std::vector<tile::Access> accesses = accesses_of(statement);
        for (const tile::Access& access : accesses) {
            const auto clashes = [&](const tile::Access& other) {
                return other.buffer != access.buffer && storage_of(other.buffer) == storage_of(access.buffer);
            };
            if (!tile::is_collective(statement) ||
                (access.writes && std::ranges::any_of(accesses, clashes))) {
                entangled.insert(storage_of(access.buffer));
            }
        }
        if (!tile::is_collective(statement)) {
            for (const tile::Block* child : tile::child_blocks(statement)) {
                find_entangled(*child, entangled);
            }
        }
    }
}

tile::Statement reshaping(const BufferRef& view, const BufferRef& fragment, bool is_back, Span span) {
    tile::Parallel loop = loop_over(tile::whole(view));
    const std::vector<Expr> own = indices_in(tile::whole(view), loop);
    Expr position = integer(0);
    for (size_t axis = 0; axis < own.size(); ++axis) {
        position = position * view->shape[axis] + own[axis];
    }
    const Shape shape = static_shape(*fragment);
    std::vector<Expr> original(shape.size());
    for (size_t axis = shape.size(); axis-- > 0; position = position / shape[axis]) {
        original[axis] = simplify(position % shape[axis]);
    }
    loop.body.push_back({is_back
                             ? tile::Store{fragment, original, reinterpret(load(view, own), fragment->dtype)}
                             : tile::Store{view, own, reinterpret(load(fragment, original), view->dtype)},
                         span});
    return {std::move(loop), span, std::string(reshape_operation)};
}

}  // namespace

tile::Kernel separate_fragment_views(tile::Kernel kernel, const Context& /*context*/) {
    std::vector<BufferRef> candidates = kernel.buffers;
    std::erase_if(candidates, [](const BufferRef& buffer) {
        return buffer->scope != Scope::fragment || !buffer->alias_of ||
               element_count(static_shape(*buffer)) == 0;
    });
    if (candidates.empty()) {
        return kernel;
    }
    std::set<BufferRef> entangled;
    find_entangled(kernel.body, entangled);
    for (const BufferRef& view : candidates) {
        // Its elements are not the fragment's, one for one.
        if (info(view->dtype).bits != info(view->alias_of->dtype).bits) {
            entangled.insert(view->alias_of);
        }
    }
    std::map<BufferRef, BufferRef> separated;
    std::vector<std::pair<BufferRef, BufferRef>> views;
    for (const BufferRef& view : candidates) {
        if (!entangled.contains(view->alias_of)) {
            Buffer own = *view;
            own.alias_of = nullptr;
            separated[view] = std::make_shared<const Buffer>(std::move(own));
            views.emplace_back(separated[view], view->alias_of);
        }
    }
    tile::replace_buffers(kernel, separated);
    rewrite_statements(kernel.body, [&](const tile::Statement& statement, tile::Block& result) {
        const tile::Block alone = tile::is_collective(statement) ? tile::Block{statement} : tile::Block{};
        tile::Block rest{statement};
        for (const auto& [view, fragment] : views) {
            if (tile::count_accesses(alone, view) > 0) {
                result.push_back(reshaping(view, fragment, false, statement.span));
            }
            if (tile::writes(alone, view)) {
                rest.push_back(reshaping(view, fragment, true, statement.span));
            }
        }
        append(result, std::move(rest));
    });
    return kernel;
}

}  // namespace warpglass
