// With a producer, a result leaves by TMA. Otherwise a warp's store of an accumulator fills only part of each
// 32-byte sector; passing the tile through shared memory makes it whole rows, and costs no memory where a
// finished pipeline leaves some free.
#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/occupancy.h"
#include "core/layout/partition.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/schedule/residency.h"
#include "core/lower/schedule/sliced_store.h"
#include "core/lower/schedule/store_recognition.h"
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
        : kernel_(kernel), context_(context), uniformity_(kernel), bytes_at_first_(bytes_used()) {}

    void plan() {
        tile::Block& body = tile::consumer_of(kernel_);
        walk(body, kernel_.whole_block(), Around::nothing);
        for (tile::For* loop : idle_loops_) {
            append(loop->body, around_.overlapped);
        }
        body.insert(body.begin(), around_.opening.begin(), around_.opening.end());
        append(body, std::move(around_.closing));
    }

private:
    // The loops around a statement.
    enum class Around : uint8_t { nothing, independent_loops, other_loops };

    void walk(tile::Block& block, ThreadRange threads, Around around) {
        for (tile::Statement& statement : block) {
            const auto* copy = std::get_if<tile::Copy>(&statement.node);
            const auto* role = std::get_if<tile::Role>(&statement.node);
            auto* loop = std::get_if<tile::For>(&statement.node);
            repeats_ = kernel_.is_persistent() || around != Around::nothing;
            if (loop != nullptr && loop->carries_multiplies) {
                idle_loops_.push_back(loop);
            } else if (loop != nullptr || is_one_of<tile::While>(statement)) {
                const bool is_independent = loop != nullptr && loop->is_independent;
                walk(*tile::child_blocks(statement).front(), threads,
                     std::max(around, is_independent ? Around::independent_loops : Around::other_loops));
            } else if (is_one_of<tile::Parallel>(statement)) {
                store_as_a_copy(statement, around);
            } else if (copy == nullptr) {
                for (tile::Block* child : tile::child_blocks(statement)) {
                    walk(*child, role != nullptr ? role->threads : threads, around);
                }
            } else if (is_store(*copy) && around != Around::other_loops &&
                       !(tile::roles_of(kernel_) != nullptr && is_for_tma(copy->target.buffer) &&
                         store_by_tma(statement, false))) {
                store_whole_rows(statement, threads);
            }
        }
    }

    // Nothing orders a store by TMA with the kernel's other accesses to the tensor, so there must be none.
    bool is_for_tma(const BufferRef& tensor) const {
        return context_.rules.tensor_store && !storage_of(tensor)->may_overlap &&
               !is_sub_byte(tensor->dtype) && (!tensor->alias_of || !tensor->strides.empty()) &&
               tile::count_accesses(kernel_.body, tensor) == 1;
    }

    bool adds_without_a_producer(const tile::Statement& statement) const {
        return context_.target.has_tma && tile::holds(statement, is_one_of<tile::Atomic>) &&
               !tile::any_statement(kernel_.body, is_one_of<tile::Role, ForeignCall>);
    }

    // Additions need no order, even among themselves. TMA's take subnormal values for 0.
    void store_as_a_copy(tile::Statement& statement, Around around) {
        if (tile::roles_of(kernel_) == nullptr && !adds_without_a_producer(statement)) {
            return;
        }
        const auto kept = kernel_.storage;
        std::optional<RecognisedStore> store = recognise_store(kernel_, uniformity_, statement);
        if (!store) {
            return;
        }
        const BufferRef& tensor = store->copy.target.buffer;
        const bool is_masked = !is_constant(store->condition, 1);
        const bool is_allowed = is_for_tma(tensor) && (!is_masked || context_.rules.mask_dropping) &&
                                (store->adds ? context_.rules.tensor_reduce && kernel_.fast_math &&
                                                   tensor->dtype == DType::float32
                                             : around != Around::other_loops);
        const tile::Statement original = statement;
        store->values.push_back(part_of(original, store->copy));
        statement.node = is_masked ? tile::Node(tile::If{store->condition, store->values, {original}})
                                   : tile::Sequence{store->values};
        tile::Block& parts = *tile::child_blocks(statement).front();
        if (!is_allowed || !store_by_tma(parts.back(), store->adds)) {
            statement = original;
            kernel_.storage = kept;
        } else if (is_masked) {
            context_.remarks.explain(
                original.step,
                say("That is for whole tiles. Where a condition cuts one, the threads store it."),
                &Rules::mask_dropping);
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

    int blocks() const {
        return tile::roles_of(kernel_) != nullptr ? kernel_.resident_blocks
                                                  : std::max(resident_blocks(kernel_, context_), 1);
    }

    // A new buffer, if there is room for it while the store runs.
    BufferRef staging_for(tile::Statement& store, const std::string& name, const Shape& shape) {
        const auto copy = std::get<tile::Copy>(store.node);
        // A block grows only for a store that it repeats, since its stages are then never free.
        const int64_t room =
            repeats_ ? shared_bytes_for(context_.target, blocks()) : std::max(bytes_at_first_, bytes_used());
        const BufferRef staging = new_scratch(kernel_, context_.rules, copy.source.buffer->name + name,
                                              copy.target.buffer->dtype, shape);
        tile::Block trial{{tile::AsyncStore{copy.source, copy.target, staging}}};
        if (repeats_) {
            kernel_.buffers.push_back(staging);
        } else {
            trial.insert(trial.begin(), {tile::Declare{staging}});
        }
        store.node = tile::Sequence{std::move(trial), true};
        const bool fits = shared_bytes_of(kernel_.storage.at(staging)) <= room && bytes_used() <= room;
        std::erase(kernel_.buffers, staging);
        store.node = copy;
        if (!fits) {
            kernel_.storage.erase(staging);
        }
        return fits ? staging : nullptr;
    }

    bool store_by_tma(tile::Statement& statement, bool adds) {
        auto& copy = std::get<tile::Copy>(statement.node);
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
        const bool may_overlap = repeats_ && !adds && !idle_loops_.empty() && around_.overlapped.empty();
        std::optional<SlicedStore> store =
            store_in_slices(kernel_, context_, statement, {repeats_, may_overlap, adds},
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
        if (repeats_ || !is_whole_matrix(copy.source) ||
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
    int64_t bytes_at_first_;
    bool repeats_ = false;                // the statement in hand
    std::vector<tile::For*> idle_loops_;  // whose threads have nothing to do while they multiply
    SlicedStore around_;
};

}  // namespace

tile::Kernel plan_epilogue(tile::Kernel kernel, const Context& context) {
    if (std::ranges::any_of(kernel.rings,
                            [](const tile::Ring& ring) { return ring.stages > 1 || ring.has_producer(); }) ||
        (kernel.fast_math && tile::any_statement(kernel.body, is_one_of<tile::Atomic>))) {
        Epilogue(kernel, context).plan();
    }
    return kernel;
}

}  // namespace warpglass
