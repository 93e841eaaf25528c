#include "core/lower/loop_code.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/addressing.h"
#include "core/lower/loop_partition.h"
#include "core/lower/matrix_move.h"
#include "core/lower/slot_slice.h"
#include "core/lower/unrolling.h"
#include "core/lower/wide_run.h"

namespace warpglass {
namespace {

// The iteration that a thread runs in one slot, with its fragments' elements in their registers.
struct SlotCode {
    ScalarCode code;
    Expr valid;
};

SlotCode slot_code(const Site& site, const tile::Parallel& loop, const Partition& partition,
                   const Expr& thread, const Expr& slot) {
    const Iteration iteration = iteration_of(partition, loop, thread, slot);
    const Expr performs_effects =
        partition.canonical_only ? boolean(true) : is_canonical(partition.layout, thread);
    SlotCode made{ScalarCode(site, iteration, performs_effects), iteration.valid};
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        const auto storage = site.lowering.storage.find(access.buffer);
        if (storage != site.lowering.storage.end() && storage->second.registers) {
            const std::optional<Expr> place =
                fitting_slot(partition, loop, access, *storage->second.registers, slot);
            ensure(place.has_value(), "a loop's fragments fit its partition");
            made.code.redirect(access, {storage->second.lowered, *place}, true);
        }
    }
    return made;
}

// One thread's share of a loop, run by run.
thread::Block thread_share(const Site& site, const tile::Parallel& loop, const Partition& partition,
                           const Expr& thread) {
    const SlotSlice slice(site.lowering, partition);
    const int length = slice.run();
    const int runs = slice.count() / length;
    const Var member = make_index("e", length);
    const Var run = make_index("run", runs);
    const SlotCode single =
        slot_code(site, loop, partition, thread, slice.slot(use(run) * length + use(member)));
    const bool is_unrolled = is_worth_unrolling(site.lowering, loop, runs, length);
    const int together = runs_in_flight(site, single.code, loop.body, member, single.valid, runs);
    if (together == 1) {
        return site.repeat(run, lower_run(site, single.code, loop.body, member, single.valid).code,
                           is_unrolled);
    }
    const Var batch = make_index("batch", runs / together);
    const Var turn = make_index("run", together);
    const SlotCode several =
        slot_code(site, loop, partition, thread,
                  slice.slot((use(batch) * together + use(turn)) * length + use(member)));
    return site.repeat(batch, lower_runs(site, several.code, loop.body, turn, member, several.valid),
                       is_unrolled);
}

thread::Block partitioned_code(const Site& site, const tile::Parallel& loop, const Partition& partition) {
    return site.on_threads(
        {partition.layout.first_thread, partition.layout.thread_count()}, [&](const Expr& thread) {
            std::optional<thread::Block> matrices = try_matrix_move(site, loop, partition, thread);
            return matrices ? std::move(*matrices) : thread_share(site, loop, partition, thread);
        });
}

// While the loop is lowered, the fragment's name stands for a copy of it in shared memory.
thread::Block lower_with_conversion(const Site& site, const tile::Parallel& loop, const BufferRef& fragment) {
    Lowering& lowering = site.lowering;
    const BufferRef copy =
        new_scratch(lowering, fragment->name + "_exchange", fragment->dtype, static_shape(*fragment));
    const bool is_written = tile::writes(loop.body, fragment);
    const int64_t bytes = size_bytes(*lowering.storage.at(copy).memory);
    site.note(is_written ? say("`{0}` is held by other threads than those that write it here, so it passes "
                               "through {1} bytes of shared memory and back, with two barriers.",
                               fragment->name, bytes)
                         : say("`{0}` is held by other threads than those that need it here, so it passes "
                               "through {1} bytes of shared memory, with a barrier.",
                               fragment->name, bytes));
    Site converting = site;
    converting.title = "layout conversion: " + fragment->name;
    thread::Block code = lower_plain_copy(converting, tile::whole(fragment), tile::whole(copy));
    const Storage own = std::exchange(lowering.storage.at(fragment), lowering.storage.at(copy));
    append(code, lower_loop(site, loop));
    lowering.storage.at(fragment) = own;
    if (is_written) {
        append(code, lower_plain_copy(converting, tile::whole(copy), tile::whole(fragment)));
    }
    return code;
}

}  // namespace

thread::Block lower_loop(const Site& site, const tile::Parallel& loop) {
    const int64_t iterations = element_count(loop.extents);
    if (std::any_of(loop.extents.begin(), loop.extents.end(), [](int64_t extent) { return extent <= 0; })) {
        return {};
    }
    if (iterations > max_dynamic_size) {
        refuse(Code::limit, site.span,
               say("This parallel loop has {0} iterations in one block, and the limit is {1}. Split it over "
                   "the grid.",
                   iterations, max_dynamic_size));
    }
    const LoopChoice choice = choose_partition(site, loop);
    if (!choice.misfits.empty()) {
        return lower_with_conversion(site, loop, choice.misfits.front());
    }
    return {site.as_step(partitioned_code(site, loop, choice.partition))};
}

thread::Block lower_fitting_loop(const Site& site, const tile::Parallel& loop) {
    return partitioned_code(site, loop, choose_partition(site, loop).partition);
}

thread::Block lower_plain_copy(const Site& site, const tile::Region& source, const tile::Region& target) {
    return lower_loop(site, loop_of(tile::Copy{source, target}));
}

}  // namespace warpglass
