#include <algorithm>

#include "core/analysis/uniformity.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"
#include "core/types/tensor.h"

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

int64_t bytes_of(const Buffer& buffer) {
    return buffer.scope == Scope::shared && !buffer.alias_of
               ? padded_bytes(buffer.dtype, element_count(static_shape(buffer)))
               : 0;
}

// What is left if no buffers share memory, and every copy in a pipelined loop gets its stages.
int64_t spare_shared_bytes(const tile::Kernel& kernel, const Target& target) {
    constexpr int64_t reserve = 2048;  // for barriers, alignment and reductions
    int64_t spare = target.block_shared_bytes - reserve;
    for (const BufferRef& buffer : kernel.buffers) {
        spare -= bytes_of(*buffer);
    }
    tile::for_each_statement(kernel.body, [&](const tile::Statement& outer) {
        const auto* loop = std::get_if<tile::For>(&outer.node);
        for (size_t at = 0; loop != nullptr && loop->stages > 1 && at < loop->body.size(); ++at) {
            const auto* copy = std::get_if<tile::Copy>(&loop->body[at].node);
            spare -= copy != nullptr ? bytes_of(*copy->target.buffer) * (loop->stages - 1) : 0;
        }
    });
    return spare;
}

}  // namespace

tile::Kernel recognise_copies(tile::Kernel kernel, const Context& context) {
    int64_t spare = spare_shared_bytes(kernel, context.target);
    const Uniformity uniformity(kernel);
    tile::change_each_statement(kernel.body, [&](tile::Statement& outer) {
        auto* pipelined = std::get_if<tile::For>(&outer.node);
        if (pipelined == nullptr || pipelined->stages < 2) {
            return;
        }
        for (tile::Statement& statement : pipelined->body) {
            std::optional<tile::Copy> copy = as_copy(uniformity, statement);
            const int64_t more = copy ? bytes_of(*copy->target.buffer) * (pipelined->stages - 1) : 0;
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
