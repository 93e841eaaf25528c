// A tile that goes from an accumulator through shared memory only to be the next gemm's A costs two barriers
// in every iteration, which keep the warpgroups in step. If each has the same rows in both gemms, it needs
// none.
#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/occupancy.h"
#include "core/analysis/ranges.h"
#include "core/lower/select/passes.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int wgmma_rows = 64;
constexpr int wgmma_depth = 16;

bool divides_by_rows(const tile::Kernel& kernel, const tile::Gemm& gemm) {
    return is_whole(gemm.c) && gemm.c.extents.size() == 2 && gemm.c.buffer->scope == Scope::fragment &&
           gemm.b.buffer->scope == Scope::shared && !gemm.metadata &&
           gemm.policy != tile::WarpPolicy::full_column && gemm.c.extents[1] % wgmma_depth == 0 &&
           gemm.c.extents[0] % (kernel.threads / warpgroup_size * wgmma_rows) == 0;
}

bool is_filled_from_an_accumulator(const tile::Kernel& kernel, const tile::Block& body,
                                   const BufferRef& tile) {
    const auto filling = std::ranges::find_if(
        body, [&](const tile::Statement& statement) { return overwrites(statement, tile); });
    return filling != body.end() && std::any_of(body.begin(), filling, [&](const tile::Statement& statement) {
               const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
               if (gemm == nullptr || !divides_by_rows(kernel, *gemm) ||
                   gemm->c.extents != static_shape(*tile)) {
                   return false;
               }
               const auto* copy = std::get_if<tile::Copy>(&filling->node);
               const auto* loop = std::get_if<tile::Parallel>(&filling->node);
               return copy != nullptr
                          ? copy->source.buffer == gemm->c.buffer
                          : loop != nullptr && tile::reads(loop->body, gemm->c.buffer) &&
                                std::ranges::all_of(
                                    tile::all_accesses(loop->body), [&](const tile::Access& access) {
                                        const bool is_either =
                                            access.buffer == tile || access.buffer == gemm->c.buffer;
                                        return !is_either ||
                                               access.indices[0]->variable == loop->variables[0];
                                    });
           });
}

bool has_registers_for(const tile::Kernel& kernel, const Buffer& tile) {
    return declared_registers(kernel) + declared_bytes(tile) / 4 / kernel.threads <=
           register_budget(kernel.threads);
}

}  // namespace

tile::Kernel hold_operands(tile::Kernel kernel, const Context& context) {
    if (!context.rules.register_operands || !context.target.has_wgmma ||
        kernel.threads % warpgroup_size != 0 || kernel.threads == warpgroup_size) {
        return kernel;
    }
    std::map<BufferRef, BufferRef> held;
    tile::for_each_block_statement(
        kernel.body, kernel.whole_block(), [&](const tile::Statement& outer, ThreadRange threads) {
            const auto* loop = std::get_if<tile::For>(&outer.node);
            for (size_t at = 0; loop != nullptr && loop->stages > 0 && threads == kernel.whole_block() &&
                                at < loop->body.size();
                 ++at) {
                const auto* gemm = std::get_if<tile::Gemm>(&loop->body[at].node);
                const BufferRef tile = gemm != nullptr ? gemm->a.buffer : nullptr;
                if (tile && held.empty() && tile->scope == Scope::shared && storage_bits(tile->dtype) == 16 &&
                    is_whole(gemm->a) && !gemm->transpose_a && divides_by_rows(kernel, *gemm) &&
                    tile::count_accesses(kernel.body, tile) == 2 && !is_viewed(kernel, tile) &&
                    !needs_old_values(loop->body, tile) &&
                    is_filled_from_an_accumulator(kernel, loop->body, tile) &&
                    has_registers_for(kernel, *tile)) {
                    Buffer fragment = *tile;
                    fragment.scope = Scope::fragment;
                    held[tile] = std::make_shared<const Buffer>(std::move(fragment));
                    context.remarks.explain(loop->body[at].span,
                                            say("`{0}` stays in registers, since the threads that compute "
                                                "its rows also multiply them.",
                                                tile->name),
                                            &Rules::register_operands);
                }
            }
        });
    std::erase_if(kernel.layouts,
                  [&](const tile::AuthoredLayout& layout) { return held.contains(layout.buffer); });
    tile::replace_buffers(kernel, held);
    return kernel;
}

}  // namespace warpglass
