// CUDA C++ Programming Guide, "Technical Specifications per Compute Capability".
#include "core/analysis/occupancy.h"

#include <algorithm>
#include "core/ir/tile_walk.h"
#include "core/types/tensor.h"

namespace warpglass {
namespace {

// Each quarter of a multiprocessor has a scheduler and its own registers, which it hands out eight a thread.
constexpr int schedulers = 4;
constexpr int register_granule = 8;
constexpr int shared_granule_bytes = 128;

int reserved_shared_bytes(const Target& target) {
    return target.multiprocessor_shared_bytes - target.block_shared_bytes;
}

}  // namespace

int blocks_that_fit(const Target& target, const BlockResources& block) {
    const int most_blocks = target.arch == Arch::sm_86 ? 16 : target.multiprocessor_threads / (2 * warp_size);
    const int64_t warps = ceil_div(block.threads, warp_size);
    const int64_t warp_registers = round_up(std::max(block.registers, 1), register_granule) * warp_size;
    const int64_t shared_bytes =
        round_up(block.shared_bytes + reserved_shared_bytes(target), shared_granule_bytes);
    return static_cast<int>(
        std::min<int64_t>({most_blocks, target.multiprocessor_threads / warp_size / warps,
                           multiprocessor_registers / schedulers / warp_registers * schedulers / warps,
                           target.multiprocessor_shared_bytes / std::max<int64_t>(shared_bytes, 1)}));
}

int64_t shared_bytes_for(const Target& target, int resident_blocks) {
    const int share = target.multiprocessor_shared_bytes / resident_blocks;
    return share / shared_granule_bytes * shared_granule_bytes - reserved_shared_bytes(target);
}

int register_budget(int threads) {
    const auto share =
        static_cast<int>(multiprocessor_registers / round_up(threads, int64_t{schedulers} * warp_size));
    return std::min(max_thread_registers, share / register_granule * register_granule);
}

int64_t declared_bytes(const Buffer& buffer) {
    return buffer.scope == Scope::shared && !buffer.alias_of
               ? padded_bytes(buffer.dtype, element_count(static_shape(buffer)))
               : 0;
}

int64_t declared_shared_bytes(const tile::Kernel& kernel) {
    int64_t bytes = 2048;  // for barriers, alignment and reductions
    for (const BufferRef& buffer : kernel.buffers) {
        bytes += declared_bytes(*buffer);
    }
    tile::for_each_statement(kernel.body, [&](const tile::Statement& outer) {
        const auto* loop = std::get_if<tile::For>(&outer.node);
        for (size_t at = 0; loop != nullptr && loop->stages > 1 && at < loop->body.size(); ++at) {
            const auto* copy = std::get_if<tile::Copy>(&loop->body[at].node);
            bytes += copy != nullptr ? declared_bytes(*copy->target.buffer) * (loop->stages - 1) : 0;
        }
    });
    return bytes;
}

int64_t declared_registers(const tile::Kernel& kernel) {
    int64_t bits = 0;
    for (const BufferRef& buffer : kernel.buffers) {
        bits += buffer->scope == Scope::fragment
                    ? element_count(static_shape(*buffer)) * storage_bits(buffer->dtype)
                    : 0;
    }
    return bits / 32 / kernel.threads;
}

int registers_needed(const tile::Kernel& kernel) {
    const tile::Block* body = &tile::consumer_of(kernel);
    if (const auto tiles = std::ranges::find_if(*body, is_one_of<tile::ForEachTile>); tiles != body->end()) {
        body = tile::child_blocks(*tiles).front();
    }
    std::map<BufferRef, std::pair<size_t, size_t>> lives;
    for (size_t at = 0; at < body->size(); ++at) {
        tile::holds((*body)[at], [&](const tile::Statement& statement) {
            for (const tile::Access& access : tile::own_accesses(statement)) {
                lives.try_emplace(storage_of(access.buffer), at, at).first->second.second = at;
            }
            return false;
        });
    }
    std::vector<int64_t> bits(body->size() + 1);
    for (const BufferRef& buffer : kernel.buffers) {
        const std::optional<RegisterLayout>& layout = kernel.storage.at(buffer).registers;
        if (const auto life = lives.find(buffer);
            life != lives.end() && (layout || buffer->scope == Scope::local)) {
            for (size_t at = life->second.first; at <= life->second.second; ++at) {
                bits[at] += (layout ? layout->slot_count() : element_count(static_shape(*buffer))) *
                            storage_bits(buffer->dtype);
            }
        }
    }
    return static_cast<int>(
               std::min<int64_t>(ceil_div(std::ranges::max(bits), 32), multiprocessor_registers)) +
           address_registers;
}

}  // namespace warpglass
