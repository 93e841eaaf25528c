#include "core/lower/codegen/kernel_code.h"
#include "core/lower/codegen/statement_code.h"

#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/codegen/path_record.h"
#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

// With one axis, and all its stages.
BufferRef flattened(const KernelCode& code, const BufferRef& buffer, const Storage& storage) {
    const Rules& rules = code.context.rules;
    if (storage.memory) {
        return make_buffer(buffer->name, buffer->dtype, Scope::shared,
                           {shared_bytes_of(storage) * 8 / storage.memory->element_bits},
                           buffer->is_ours && rules.barriers && rules.byte_ownership);
    }
    if (storage.tensor_memory) {
        return make_buffer(buffer->name, DType::uint32, Scope::tensor_memory,
                           {tensor_memory_lanes * columns_of(*buffer)});
    }
    if (storage.registers) {
        return make_buffer(buffer->name, buffer->dtype, Scope::local, {storage.registers->slot_count()});
    }
    return make_buffer(buffer->name, buffer->dtype, buffer->scope, {element_count(static_shape(*buffer))},
                       buffer->is_ours && rules.barriers);
}

thread::SharedAllocation allocation_of(const KernelCode& code, const BufferRef& buffer) {
    const Storage& storage = code.source.storage.at(buffer);
    const MemoryLayout layout = storage.memory.value_or(
        MemoryLayout{{element_count(static_shape(*buffer))}, storage_bits(buffer->dtype)});
    thread::SharedAllocation allocation{
        .buffer = code.buffers.at(buffer),
        .byte_offset = storage.offset.value(),
        .bytes = allocated_bytes(code.source, buffer),
        .view_of = buffer->alias_of ? code.buffers.at(buffer->alias_of) : nullptr,
        .shape = layout.shape,
        .stages = storage.stages,
        .orders_itself = orders_itself(code.source, buffer)};
    std::vector<Expr> coordinates;
    for (const int64_t extent : layout.shape) {
        coordinates.push_back(use(allocation.coordinates.emplace_back(
            make_index("axis" + std::to_string(coordinates.size()), extent))));
    }
    allocation.index = index_of(layout, coordinates);
    return allocation;
}

void declare_buffers(const Site& site) {
    KernelCode& code = site.code;
    for (const auto& [buffer, storage] : code.source.storage) {
        code.buffers[buffer] = flattened(code, buffer, storage);
    }
    for (const BufferRef& buffer : code.source.buffers) {
        const Storage& storage = site.storage(buffer);
        if (buffer->alias_of && !storage.memory) {
            code.buffers[buffer] = code.buffers.at(buffer->alias_of);
        } else if (storage.tensor_memory) {
            code.kernel.tensor_memory.push_back({site.lowered(buffer),
                                                 static_cast<int>(storage.offset.value()),
                                                 static_cast<int>(columns_of(*buffer))});
        } else if (site.lowered(buffer)->scope == Scope::local) {
            code.declarations.push_back({thread::Declare{site.lowered(buffer)}, buffer->span});
        }
    }
    for (const BufferRef& buffer : shared_buffers(code.source)) {
        code.kernel.shared.push_back(allocation_of(code, buffer));
        code.kernel.shared_bytes = std::max(code.kernel.shared_bytes, code.kernel.shared.back().byte_offset +
                                                                          code.kernel.shared.back().bytes);
    }
}

thread::Block initialise_barriers(const Site& site) {
    const thread::Kernel& kernel = site.code.kernel;
    thread::Block setup;
    for (const BufferRef& buffer : site.kernel().buffers) {
        for (size_t index = 0; index < buffer->arrive_counts.size(); ++index) {
            setup.push_back(
                {thread::MbarrierInit{{site.lowered(buffer), integer(static_cast<int64_t>(index))},
                                      buffer->arrive_counts[index]},
                 buffer->span});
        }
    }
    if (setup.empty()) {
        // A block's memory is there only once it has started.
        return kernel.cluster_size > 1 ? thread::Block{site.at(thread::ClusterBarrier{})} : thread::Block{};
    }
    if (site.target().has_tma) {
        setup.push_back({thread::ProxyFence{}, setup.back().span});
    }
    thread::Block code = site.when(simplify(equal(use(kernel.thread_index), 0)), std::move(setup));
    append(code, kernel.cluster_size > 1 ? thread::Block{site.at(thread::ClusterBarrier{})}
                                         : thread::barrier_for({0, kernel.threads}, site.span));
    return code;
}

thread::Block prefetch_maps(const Site& site) {
    const thread::Kernel& kernel = site.code.kernel;
    thread::Block prefetches;
    for (size_t map = 0; map < kernel.tensor_maps.size(); ++map) {
        prefetches.push_back(site.at(thread::PrefetchMap{static_cast<int>(map)}));
    }
    return site.when(equal(use(kernel.thread_index), site.kernel().threads), std::move(prefetches));
}

}  // namespace

GeneratedKernel generate_code(const LaunchVariant& variant, const Context& context) {
    const tile::Kernel& source = variant.kernel;
    const bool has_producer = tile::roles_of(source) != nullptr;
    const int threads = source.threads + (has_producer ? warpgroup_size : 0);
    KernelCode code{.source = source,
                    .context = context,
                    .uniformity = Uniformity(source),
                    .written_tensors = tile::written_tensors(source)};
    code.kernel = {.name = variant.symbol,
                   .span = source.span,
                   .threads = threads,
                   .thread_index = has_producer ? make_index("block_thread", threads) : source.thread_index,
                   .block_indices = source.block_indices,
                   .tensors = variant.tensors,
                   .scalars = variant.scalars,
                   .tile_order = source.tile_order,
                   .cluster_size = source.cluster_rank ? source.cluster_size : 1,
                   .cluster_rank = source.cluster_rank,
                   .resident_blocks = source.resident_blocks,
                   .orders_cluster = tile::reaches_peers(source)};
    const Site site{.code = code, .threads = source.whole_block(), .span = source.span};
    declare_buffers(site);
    thread::Block statements = lower_block(site, source.body);
    thread::Block& body = code.kernel.body;
    body = std::move(code.declarations);
    append(body, has_producer ? prefetch_maps(site) : thread::Block{});
    append(body, initialise_barriers(site));
    append(body, std::move(statements));
    // No block may end while a peer can still reach it.
    if (code.kernel.cluster_size > 1) {
        body.push_back(site.at(thread::ClusterBarrier{}));
    }
    record_instructions(code);
    return {std::move(code.kernel), std::move(code.buffers)};
}

}  // namespace warpglass
