#include <algorithm>

#include "core/ir/index.h"
#include "core/layout/slot_slice.h"
#include "core/lower/codegen/statement_code.h"
#include "core/lower/codegen/wide_run.h"
#include "core/lower/layouts/access_widths.h"
#include "core/lower/layouts/loop_partition.h"

namespace warpglass {
namespace {

// Well above the limit, since ptxas never holds all of a fragment that is used as it is made.
constexpr int most_registers = 4 * max_thread_registers;
constexpr int most_runs = 32;
constexpr int most_iterations = 512;
constexpr int most_iterations_with_maths = 64;

// The inexact functions are the long ones.
bool calls_maths_library(const tile::Block& body) {
    bool calls = false;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        tile::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                calls = calls || (node->kind == ExprKind::operation && info(node->op).error_ulps > 0);
            });
        });
    });
    return calls;
}

int registers_of_largest_fragment(const tile::Kernel& kernel, const tile::Block& body) {
    int most = 0;
    for (const tile::Access& access : tile::all_accesses(body)) {
        const auto storage = kernel.storage.find(access.buffer);
        if (storage != kernel.storage.end() && storage->second.registers) {
            most = std::max(most, registers_taken(*storage->second.registers, access.buffer->dtype));
        }
    }
    return most;
}

// Whether a share of `runs` runs of `length` iterations is unrolled. NVRTC's time grows faster than the code,
// and reaches minutes at a few thousand guarded loads.
bool is_worth_unrolling(const tile::Kernel& kernel, const tile::Parallel& loop, int runs, int length) {
    // Only constant indices keep a fragment in registers, but one that mostly spills has nothing to lose.
    const int registers = registers_of_largest_fragment(kernel, loop.body);
    if (registers > 0 && registers <= most_registers) {
        return true;
    }
    return runs <= most_runs &&
           runs * length <= (calls_maths_library(loop.body) ? most_iterations_with_maths : most_iterations);
}

// The iteration that a thread runs in one slot, with its fragments' elements in their registers.
struct SlotCode {
    ScalarCode code;
    Expr valid;
};

SlotCode slot_code(const Site& site, const tile::Parallel& loop, const Partition& partition,
                   const Expr& guard, const Expr& thread, const Expr& slot) {
    const Iteration iteration = iteration_of(partition, loop, thread, slot);
    const Expr performs_effects =
        partition.canonical_only ? boolean(true) : is_canonical(partition.layout, thread);
    SlotCode made{ScalarCode(site, iteration, performs_effects),
                  both(iteration.valid, simplify(iteration.bind(guard)))};
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        const auto storage = site.kernel().storage.find(access.buffer);
        if (storage != site.kernel().storage.end() && storage->second.registers) {
            const std::optional<Expr> place =
                fitting_slot(partition, loop, access, *storage->second.registers, slot);
            ensure(place.has_value(), "a loop's fragments fit its partition");
            made.code.redirect(access, {site.lowered(access.buffer), *place}, true);
        }
    }
    return made;
}

// One thread's share of a loop, run by run.
thread::Block thread_share(const Site& site, tile::Parallel loop, const Partition& partition,
                           const Expr& thread) {
    GuardedBody guarded = without_guard(loop.body);
    loop.body = std::move(guarded.statements);
    const SlotSlice slice(partition, site.code.unrolled);
    const int length = slice.run();
    const int runs = slice.count() / length;
    const Var member = make_index("e", length);
    const Var run = make_index("run", runs);
    const SlotCode single = slot_code(site, loop, partition, guarded.condition, thread,
                                      slice.slot(use(run) * length + use(member)));
    const bool is_unrolled = is_worth_unrolling(site.kernel(), loop, runs, length);
    const int together = runs_in_flight(site, single.code, loop.body, member, single.valid, runs);
    if (together == 1) {
        return site.repeat(run, lower_run(site, single.code, loop.body, member, single.valid).code,
                           is_unrolled);
    }
    const Var batch = make_index("batch", runs / together);
    const Var among = make_index("run", together);
    const SlotCode several =
        slot_code(site, loop, partition, guarded.condition, thread,
                  slice.slot((use(batch) * together + use(among)) * length + use(member)));
    return site.repeat(batch, lower_runs(site, several.code, loop.body, among, member, several.valid),
                       is_unrolled);
}

}  // namespace

thread::Block lower_loop(const Site& site, const tile::Parallel& loop) {
    if (std::ranges::any_of(loop.extents, [](int64_t extent) { return extent <= 0; })) {
        return {};
    }
    const Partition partition = partition_of(site.kernel(), site.code.uniformity, loop, site.threads);
    return site.on_threads(
        {partition.layout.first_thread, partition.layout.thread_count()}, [&](const Expr& thread) {
            std::optional<thread::Block> matrices = try_matrix_move(site, loop, partition, thread);
            return matrices ? std::move(*matrices) : thread_share(site, loop, partition, thread);
        });
}

}  // namespace warpglass
