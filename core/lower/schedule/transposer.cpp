#include "core/lower/schedule/transposer.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/isa/target.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

// By the ring that it empties.
using Work = std::map<int, tile::Statement>;

// Acquire, Transpose, Release and the gemm become Acquire, the gemm and Release, of the new ring.
void take_from(tile::Kernel& kernel, tile::Block& block, int most_stages, Work& work) {
    for (size_t at = 0; at < block.size(); ++at) {
        for (tile::Block* child : tile::child_blocks(block[at])) {
            take_from(kernel, *child, most_stages, work);
        }
        const auto* acquire = std::get_if<tile::Acquire>(&block[at].node);
        const auto* turn = acquire != nullptr && at + 1 < block.size()
                               ? std::get_if<tile::Transpose>(&block[at + 1].node)
                               : nullptr;
        if (turn == nullptr || kernel.rings[acquire->ring].buffers != std::vector{turn->source.buffer}) {
            continue;
        }
        const int raw = acquire->ring;
        const auto made = static_cast<int>(kernel.rings.size());
        const BufferRef target = turn->target.buffer;
        const auto place = block.begin() + static_cast<ptrdiff_t>(at);
        const auto user = std::find_if(place + 3, block.end(), [&](const tile::Statement& later) {
            return tile::reads({later}, target);
        });
        const bool only_wgmma = tile::any_statement({*user}, [&](const tile::Statement& inner) {
            const tile::Gemm* gemm = tile::gemm_of(inner);
            return gemm != nullptr && gemm->plan->uses_wgmma() && gemm->plan->threads == kernel.whole_block();
        });
        const int stages = kernel.storage.at(target).stages = std::min(kernel.rings[raw].stages, most_stages);
        kernel.rings.push_back({.buffers = {target},
                                .stages = stages,
                                .threads_an_arrival = only_wgmma ? warp_size : 1,
                                .transposes = raw});
        const Span span = place[1].span;
        work[raw] = {
            tile::Sequence{
                {place[0], {tile::Acquire{made}, span}, place[1], place[2], {tile::Release{made}, span}}},
            span};
        place[2] = {tile::Acquire{made}, span};
        block.insert(user + 1, {tile::Release{made}, span});
        block.erase(block.begin() + static_cast<ptrdiff_t>(at),
                    block.begin() + static_cast<ptrdiff_t>(at) + 2);
    }
}

}  // namespace

tile::Block take_transposes(tile::Kernel& kernel, tile::Block producer, int stages) {
    Work work;
    take_from(kernel, kernel.body, stages, work);
    if (work.empty()) {
        return {};
    }
    rewrite_statements(producer, [&](tile::Statement statement, tile::Block& result) {
        const std::optional<int> ring = tile::ring_of(statement);
        const std::vector<tile::Block*> children = tile::child_blocks(statement);
        if (ring && work.contains(*ring) && is_one_of<tile::Acquire>(statement)) {
            result.push_back(work.at(*ring));
        } else if (!ring && (children.empty() || !std::ranges::all_of(children, &tile::Block::empty))) {
            result.push_back(std::move(statement));
        }
    });
    return producer;
}

}  // namespace warpglass
