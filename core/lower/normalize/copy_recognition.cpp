#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/occupancy.h"
#include "core/analysis/ranges.h"
#include "core/analysis/uniformity.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"
#include "core/types/tensor.h"

namespace warpglass {
namespace {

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
    std::optional<WalkedBox> source =
        box_of(uniformity, *loop, {store->value->buffer, store->value->arguments});
    std::optional<WalkedBox> target = box_of(uniformity, *loop, {store->buffer, store->indices});
    // A copy would mask what leaves the tile, where the loop is at fault.
    if (!source || !target || source->order != target->order || !is_whole(target->region)) {
        return std::nullopt;
    }
    source->region.span = target->region.span = statement.span;
    return tile::Copy{source->region, target->region};
}

}  // namespace

tile::Kernel recognise_copies(tile::Kernel kernel, const Context& context) {
    int64_t spare = context.target.block_shared_bytes - declared_shared_bytes(kernel);
    const Uniformity uniformity(kernel);
    tile::change_each_statement(kernel.body, [&](tile::Statement& outer) {
        auto* pipelined = std::get_if<tile::For>(&outer.node);
        if (pipelined == nullptr || pipelined->stages < 2) {
            return;
        }
        for (tile::Statement& statement : pipelined->body) {
            std::optional<tile::Copy> copy = as_copy(uniformity, statement);
            const int64_t more = copy ? declared_bytes(*copy->target.buffer) * (pipelined->stages - 1) : 0;
            if (copy && more > spare) {
                context.remarks.explain(
                    statement.span,
                    say("It is not issued ahead: its stages might not fit in shared memory."));
            } else if (copy) {
                spare -= more;
                context.remarks.explain(statement.span,
                                        say("It only loads a box of `{0}`, so it is treated as a copy.",
                                            copy->source.buffer->name));
                statement.node = std::move(*copy);
            }
        }
    });
    return kernel;
}

}  // namespace warpglass
