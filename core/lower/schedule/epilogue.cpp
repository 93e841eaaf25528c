// With a producer, a result leaves by TMA. Otherwise a warp's store of an accumulator fills only part of each
// 32-byte sector; passing the tile through shared memory makes it whole rows, and costs no memory where a
// finished pipeline leaves some free.
#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/lower/layouts/access_widths.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/schedule/sliced_store.h"
#include "core/lower/select/copy_selection.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int sector_bits = 256;
constexpr int64_t barrier_room_bytes = 512;

bool fills_part_of_a_sector(const RegisterLayout& layout, DType dtype) {
    const int last_axis = static_cast<int>(layout.shape.size()) - 1;
    const bool lanes_are_side_by_side = !layout.threads.empty() && layout.threads.front().axis == last_axis;
    const int neighbours = run_of(layout) * (lanes_are_side_by_side ? layout.threads.front().extent : 1);
    return neighbours * storage_bits(dtype) < sector_bits;
}

// The largest stretch of shared memory that is sure to be free outside the pipelined loops.
int64_t bytes_left_by_pipelines(const tile::Kernel& kernel) {
    if (kernel.is_persistent() || tile::any_statement(kernel.body, is_one_of<tile::Role>)) {
        return 0;
    }
    const tile::Block& body = tile::consumer_of(kernel);
    std::vector<const tile::Block*> pipelines;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        if (loop != nullptr && !staged_buffers(kernel, *loop).empty()) {
            pipelines.push_back(&loop->body);
        }
    });
    int64_t total = 0;
    int64_t largest = 0;
    bool all_are_free = pipelines.size() == 1;
    for (const BufferRef& buffer : kernel.buffers) {
        const Storage& storage = kernel.storage.at(buffer);
        const int64_t uses = storage.stages > 1 ? tile::count_accesses(body, buffer) : 0;
        const bool is_free = uses > 0 && std::ranges::any_of(pipelines, [&](const tile::Block* loop) {
                                 return tile::count_accesses(*loop, buffer) == uses;
                             });
        total += is_free ? shared_bytes_of(storage) : 0;
        largest = std::max(largest, is_free ? shared_bytes_of(storage) : 0);
        all_are_free = all_are_free && (is_free || !storage.memory);
    }
    return all_are_free ? total : largest;
}

class Epilogue {
public:
    Epilogue(tile::Kernel& kernel, const Context& context)
        : kernel_(kernel), context_(context), uniformity_(kernel) {}

    void plan() {
        tile::Block& body = tile::consumer_of(kernel_);
        walk(body, kernel_.whole_block());
        for (tile::For* loop : idle_loops_) {
            append(loop->body, around_.overlapped);
        }
        body.insert(body.begin(), around_.opening.begin(), around_.opening.end());
        append(body, std::move(around_.closing));
    }

private:
    void walk(tile::Block& block, ThreadRange threads) {
        for (tile::Statement& statement : block) {
            const auto* copy = std::get_if<tile::Copy>(&statement.node);
            const auto* role = std::get_if<tile::Role>(&statement.node);
            if (is_one_of<tile::For, tile::While, tile::Parallel>(statement)) {
                note_idle_loops(statement);
            } else if (copy == nullptr) {
                for (tile::Block* child : tile::child_blocks(statement)) {
                    walk(*child, role != nullptr ? role->threads : threads);
                }
            } else if (is_store(*copy) && !store_by_tma(statement)) {
                store_whole_rows(statement, threads);
            }
        }
    }

    void note_idle_loops(tile::Statement& statement) {
        if (auto* loop = std::get_if<tile::For>(&statement.node);
            loop != nullptr && loop->carries_multiplies) {
            idle_loops_.push_back(loop);
        }
        for (tile::Block* child : tile::child_blocks(statement)) {
            std::ranges::for_each(*child, [&](tile::Statement& inner) { note_idle_loops(inner); });
        }
    }

    static bool is_store(const tile::Copy& copy) {
        const Scope from = copy.source.buffer->scope;
        return copy.target.buffer->scope == Scope::global && from != Scope::global && !copy.barrier;
    }

    bool is_whole_matrix(const tile::Region& source) const {
        return kernel_.in_registers(source.buffer) && is_whole(source) && source.extents.size() == 2;
    }

    // A persistent block's stages are already being filled for its next tile.
    int64_t room_for_slices() const {
        if (!kernel_.is_persistent()) {
            return bytes_left_by_pipelines(kernel_);
        }
        int64_t room = shared_bytes_for(context_.target, kernel_.resident_blocks) - barrier_room_bytes;
        for (const auto& [buffer, storage] : kernel_.storage) {
            room -= buffer->alias_of ? 0 : shared_bytes_of(storage);
        }
        return room;
    }

    // Nothing orders such a store with the kernel's other accesses to the tensor, so there must be none.
    bool store_by_tma(tile::Statement& statement) {
        auto& copy = std::get<tile::Copy>(statement.node);
        if (tile::roles_of(kernel_) == nullptr || !context_.rules.tensor_store ||
            is_sub_byte(copy.target.buffer->dtype) || copy.target.buffer->alias_of ||
            tile::count_accesses(kernel_.body, copy.target.buffer) != 1) {
            return false;
        }
        if (is_in_memory(kernel_, copy.source.buffer)) {
            const std::optional<CopyPlan> plan = plan_store(kernel_, context_, copy.source, copy.target);
            if (plan) {
                copy.plan = *plan;
                context_.remarks.explain(statement.step,
                                         say("One thread has TMA store it, in boxes of {0} x {1}.",
                                             plan->box_rows, plan->box_columns),
                                         &Rules::tensor_store);
            }
            return plan.has_value();
        }
        if (!is_whole_matrix(copy.source) || copy.source.extents[0] % swizzle_rows != 0 ||
            copy.source.extents[1] == 1) {
            return false;
        }
        const bool may_overlap =
            kernel_.is_persistent() && !idle_loops_.empty() && around_.overlapped.empty();
        std::optional<SlicedStore> store =
            store_in_slices(kernel_, context_, statement, room_for_slices(), may_overlap);
        if (store) {
            statement.node = std::move(store->in_place);
            append(around_.opening, std::move(store->opening));
            append(around_.closing, std::move(store->closing));
            append(around_.overlapped, std::move(store->overlapped));
        }
        return store.has_value();
    }

    void store_whole_rows(tile::Statement& statement, ThreadRange threads) {
        const tile::Copy copy = std::get<tile::Copy>(statement.node);
        const BufferRef& fragment = copy.source.buffer;
        const DType dtype = copy.target.buffer->dtype;
        if (!is_whole_matrix(copy.source) || (is_sub_byte(dtype) && !context_.rules.byte_ownership) ||
            !fills_part_of_a_sector(*kernel_.storage.at(fragment).registers, dtype) ||
            misalignment(kernel_, copy.target, copy.source, chunk_bytes) ||
            size_bytes(usual_memory_layout(context_.rules, copy.source.extents, dtype)) >
                bytes_left_by_pipelines(kernel_)) {
            return;
        }
        const BufferRef rows =
            new_scratch(kernel_, context_.rules, fragment->name + "_rows", dtype, copy.source.extents);
        context_.remarks.explain(statement.step, say("It passes through shared memory that the pipeline has "
                                                     "left free, so that warps store whole rows."));
        const auto copying = [&](const tile::Region& source, const tile::Region& target) {
            return distributed(kernel_, context_, uniformity_, part_of(statement, tile::Copy{source, target}),
                               threads);
        };
        statement.node =
            tile::Sequence{{part_of(statement, tile::Declare{rows}), copying(copy.source, tile::whole(rows)),
                            copying(tile::whole(rows), copy.target)}};
    }

    tile::Kernel& kernel_;
    const Context& context_;
    Uniformity uniformity_;
    std::vector<tile::For*> idle_loops_;  // whose threads have nothing to do while they multiply
    SlicedStore around_;
};

}  // namespace

tile::Kernel plan_epilogue(tile::Kernel kernel, const Context& context) {
    Epilogue(kernel, context).plan();
    return kernel;
}

}  // namespace warpglass
