#include "core/lower/copy_recognition.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

// The box that the loop walks, if each variable in turn steps along an axis of its own.
std::optional<tile::Region> box_of(const Uniformity& uniformity, const tile::Parallel& loop,
                                   const BufferRef& buffer, const std::vector<Expr>& indices, Span span) {
    tile::Region box{.buffer = buffer, .span = span};
    size_t next = 0;
    for (const Expr& index : indices) {
        const bool steps = next < loop.variables.size() && depends_on(index, loop.variables[next]);
        const Expr offset = simplify(steps ? index - use(loop.variables[next]) : index);
        const auto moves = [&](const Var& variable) { return depends_on(offset, variable); };
        if (offset->dtype != DType::int32 || offset->reads_memory || !uniformity.is_uniform(offset) ||
            std::ranges::any_of(loop.variables, moves)) {
            return std::nullopt;
        }
        box.offsets.push_back(offset);
        box.extents.push_back(steps ? loop.extents[next++] : 1);
    }
    return next == loop.variables.size() ? std::optional(box) : std::nullopt;
}

std::optional<tile::Copy> as_copy(const Uniformity& uniformity, const tile::Statement& statement) {
    const auto* loop = std::get_if<tile::Parallel>(&statement.node);
    const auto* store = loop != nullptr && loop->body.size() == 1
                            ? std::get_if<tile::Store>(&loop->body.front().node)
                            : nullptr;
    if (store == nullptr || store->buffer->scope != Scope::shared || is_sub_byte(store->buffer->dtype) ||
        store->value->kind != ExprKind::load || store->value->buffer->scope != Scope::global ||
        std::ranges::any_of(loop->extents, [](int64_t extent) { return extent < 2; })) {
        return std::nullopt;
    }
    const auto source =
        box_of(uniformity, *loop, store->value->buffer, store->value->arguments, statement.span);
    const auto target = box_of(uniformity, *loop, store->buffer, store->indices, statement.span);
    // A copy would mask what leaves the tile, where the loop is at fault.
    const auto fills_the_tile = [&] {
        return target->extents == static_shape(*store->buffer) &&
               std::ranges::all_of(target->offsets,
                                   [](const Expr& offset) { return is_constant(offset, 0); });
    };
    return source && target && fills_the_tile() ? std::optional(tile::Copy{*source, *target}) : std::nullopt;
}

}  // namespace

void recognise_copies(Lowering& lowering) {
    const Uniformity uniformity(lowering.source);
    tile::change_each_statement(lowering.source.body, [&](tile::Statement& outer) {
        auto* pipelined = std::get_if<tile::For>(&outer.node);
        if (pipelined == nullptr || pipelined->stages < 2) {
            return;
        }
        for (tile::Statement& statement : pipelined->body) {
            if (std::optional<tile::Copy> copy = as_copy(uniformity, statement)) {
                lowering.rewrites.push_back(
                    {statement.span, say("It only loads a box of `{0}`, so it is treated as a copy.",
                                         copy->source.buffer->name)});
                statement.node = std::move(*copy);
            }
        }
    });
}

}  // namespace warpglass
