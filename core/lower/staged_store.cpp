#include "core/lower/staged_store.h"

#include <algorithm>

#include "core/lower/addressing.h"
#include "core/lower/load_selection.h"
#include "core/lower/loop_code.h"
#include "core/lower/loop_partition.h"

namespace warpglass {
namespace {

constexpr int sector_bits = 256;

bool fills_part_of_a_sector(const RegisterLayout& layout, DType dtype) {
    const int last_axis = static_cast<int>(layout.shape.size()) - 1;
    const bool lanes_are_side_by_side = !layout.threads.empty() && layout.threads.front().axis == last_axis;
    const int neighbours = run_of(layout) * (lanes_are_side_by_side ? layout.threads.front().extent : 1);
    return neighbours * storage_bits(dtype) < sector_bits;
}

int64_t uses_in(const tile::Block& block, const BufferRef& buffer) {
    const std::vector<tile::Access> accesses = tile::all_accesses(block);
    return std::count_if(accesses.begin(), accesses.end(),
                         [&](const tile::Access& access) { return access.buffer == buffer; });
}

}  // namespace

int64_t bytes_left_by_pipelines(const Lowering& lowering) {
    bool has_roles = false;
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        has_roles = has_roles || std::holds_alternative<tile::Role>(statement.node);
    });
    int64_t total = 0;
    int64_t largest = 0;
    bool all_are_free = lowering.pipelines.size() == 1;
    for (const BufferRef& buffer : lowering.source.buffers) {
        const Storage& storage = lowering.storage.at(buffer);
        const int64_t uses = storage.stages > 1 ? uses_in(lowering.source.body, buffer) : 0;
        const bool is_free =
            uses > 0 &&
            std::any_of(lowering.pipelines.begin(), lowering.pipelines.end(), [&](const auto& pipeline) {
                return uses_in(std::get<tile::For>(pipeline.first->node).body, buffer) == uses;
            });
        const int64_t bytes = is_free ? size_bytes(*storage.memory) * storage.stages : 0;
        total += bytes;
        largest = std::max(largest, bytes);
        all_are_free = all_are_free && (is_free || !storage.memory);
    }
    if (has_roles || lowering.is_persistent()) {
        return 0;
    }
    return all_are_free ? total : largest;
}

std::optional<thread::Block> try_staged_store(const Site& site, const tile::Copy& copy) {
    Lowering& lowering = site.lowering;
    const BufferRef& fragment = copy.source.buffer;
    const BufferRef& tensor = copy.target.buffer;
    if (site.in_loop || tensor->scope != Scope::global || !lowering.in_registers(fragment) ||
        !is_whole(copy.source) || copy.source.extents.size() != 2 ||
        (is_sub_byte(tensor->dtype) && !lowering.rules.byte_ownership) ||
        !fills_part_of_a_sector(*lowering.storage.at(fragment).registers, tensor->dtype) ||
        misalignment(lowering, copy.target, copy.source, chunk_bytes) ||
        size_bytes(usual_memory_layout(lowering, copy.source.extents, tensor->dtype)) >
            bytes_left_by_pipelines(lowering)) {
        return std::nullopt;
    }
    const BufferRef rows =
        new_scratch(lowering, fragment->name + "_rows", tensor->dtype, copy.source.extents);
    site.step->details.push_back(say(
        "It passes through shared memory that the pipeline has left free, so that warps store whole rows."));
    thread::Block code = lower_plain_copy(site, copy.source, tile::whole(rows));
    append(code, lower_plain_copy(site, tile::whole(rows), copy.target));
    return code;
}

}  // namespace warpglass
