// With a producer, a result leaves by TMA. Otherwise a warp's store of an accumulator fills only part of each
// 32-byte sector; passing the tile through shared memory makes it whole rows, and costs no memory where a
// finished pipeline leaves some free.
#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/layout/partition.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/schedule/sliced_store.h"
#include "core/lower/select/copy_selection.h"
#include "core/lower/storage.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

constexpr int sector_bits = 256;

bool fills_part_of_a_sector(const RegisterLayout& layout, DType dtype) {
    const int last_axis = static_cast<int>(layout.shape.size()) - 1;
    const bool lanes_are_side_by_side = !layout.threads.empty() && layout.threads.front().axis == last_axis;
    const int neighbours = run_of(layout) * (lanes_are_side_by_side ? layout.threads.front().extent : 1);
    return neighbours * storage_bits(dtype) < sector_bits;
}

class Epilogue {
public:
    Epilogue(tile::Kernel& kernel, const Context& context)
        : kernel_(kernel),
          context_(context),
          uniformity_(kernel),
          room_bytes_(kernel.is_persistent() ? shared_bytes_for(context.target, kernel.resident_blocks)
                                             : bytes_used()) {}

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

    int64_t bytes_used() const { return shared_bytes_used(allocate_shared_memory(kernel_, context_)); }

    // A new buffer, if there is room for it while the store runs.
    BufferRef staging_for(tile::Statement& store, const std::string& name, const Shape& shape) {
        const auto copy = std::get<tile::Copy>(store.node);
        const BufferRef staging = new_scratch(kernel_, context_.rules, copy.source.buffer->name + name,
                                              copy.target.buffer->dtype, shape);
        store.node = tile::Sequence{
            {{tile::Declare{staging}}, {tile::AsyncStore{copy.source, copy.target, staging}}}, true};
        const bool fits =
            shared_bytes_of(kernel_.storage.at(staging)) <= room_bytes_ && bytes_used() <= room_bytes_;
        store.node = copy;
        if (!fits) {
            kernel_.storage.erase(staging);
        }
        return fits ? staging : nullptr;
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
            store_in_slices(kernel_, context_, statement, may_overlap,
                            [&](const Shape& shape) { return staging_for(statement, "_slices", shape); });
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
        const DType dtype = copy.target.buffer->dtype;
        if (kernel_.is_persistent() || !is_whole_matrix(copy.source) ||
            (is_sub_byte(dtype) && !context_.rules.byte_ownership) ||
            !fills_part_of_a_sector(*kernel_.storage.at(copy.source.buffer).registers, dtype) ||
            misalignment(kernel_, copy.target, copy.source, chunk_bytes)) {
            return;
        }
        const BufferRef rows = staging_for(statement, "_rows", copy.source.extents);
        if (!rows) {
            return;
        }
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
    int64_t room_bytes_;  // only a persistent block grows for a store, since its stages are never free
    std::vector<tile::For*> idle_loops_;  // whose threads have nothing to do while they multiply
    SlicedStore around_;
};

}  // namespace

tile::Kernel plan_epilogue(tile::Kernel kernel, const Context& context) {
    if (std::ranges::any_of(kernel.rings,
                            [](const tile::Ring& ring) { return ring.stages > 1 || ring.has_producer(); })) {
        Epilogue(kernel, context).plan();
    }
    return kernel;
}

}  // namespace warpglass
