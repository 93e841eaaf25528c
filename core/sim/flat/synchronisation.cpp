// Barriers and mbarriers whose numbers, counts and addresses are in registers, and a warpgroup's waits.
#include <algorithm>

#include "core/sim/flat/execution.h"
#include "core/sim/flat/operations.h"
#include "core/sim/machine/async_copies.h"
#include "core/sim/machine/barriers.h"

namespace warpglass::flat {
namespace {

namespace op = machine::op;
using machine::Agent;
using machine::Clock;
using machine::Time;

// A test that fails may lead on to other work, such as polling several barriers, but not for so many rounds.
constexpr int most_time_outs = 1024;
constexpr int warpgroup_warps = warpgroup_size / warp_size;

uint32_t agreed_word(const Block& block, const Warp& warp, Slot slot) {
    const uint32_t word = word_of(block, warp, slot);
    const machine::Value& value = block.value(warp, slot);
    for_each_lane(value.uniform ? 0 : warp.active, [&](int lane) {
        if (static_cast<uint32_t>(value.lanes[lane]) != word) {
            refuse(Code::deadlock, block.current(warp).span,
                   say("The threads of a warp must name one barrier and one count, but {0} do not.",
                       name_active(block, warp)));
        }
    });
    return word;
}

int count_in(const Block& block, const Warp& warp, Slot slot, uint32_t least) {
    const uint32_t count = word_of(block, warp, slot);
    if (count < least || count > machine::largest_mbarrier_count) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("An mbarrier counts from {0} to {1}, but {2} gives it {3}.", least,
                   machine::largest_mbarrier_count, name_active(block, warp), count));
    }
    return static_cast<int>(count);
}

// The copies land now, but only those who wait for the phase learn that.
void tell_of_copies(Block& block, Warp& warp, machine::Mbarrier& barrier) {
    const machine::Agents& agents = block.ordering.agents();
    if (agents.has_cp_async()) {
        for_each_lane(warp.active, [&](int lane) {
            const Agent queue = agents.cp_async(warp.thread(lane));
            barrier.gathering[queue] = block.ordering.open_group(queue);
            block.ordering.commit(queue);
        });
        machine::land_copies(block, warp, warp.active);
    }
}

// The active lanes agree on all operands.
void update_one(Block& block, Warp& warp, const MbarrierUpdate& update, const Place& place) {
    using Kind = MbarrierUpdate::Kind;
    require_shared(block, warp, place);
    if (update.kind == Kind::init) {
        machine::execute(block, warp, op::MbarrierInit{place, count_in(block, warp, update.count, 1)});
        return;
    }
    const int bytes = count_in(block, warp, update.bytes, 0);
    const int count = count_in(block, warp, update.count, 0);
    if (update.kind == Kind::complete_bytes) {
        machine::complete_bytes(block, warp, place, bytes);
        return;
    }
    if (update.kind != Kind::arrive || update.phase) {
        machine::Mbarrier& barrier = block.mbarriers[machine::open_mbarrier(block, warp, warp.active, place)];
        if (update.phase) {
            deliver(warp, *update.phase, static_cast<Bits>(barrier.phase));
        }
        if (update.kind == Kind::after_copies) {
            tell_of_copies(block, warp, barrier);
        }
        barrier.count =
            update.kind == Kind::invalidate ? 0 : barrier.count - (update.kind == Kind::drop ? count : 0);
    }
    for (int arrival = 0; arrival < std::max(count, bytes > 0 ? 1 : 0); ++arrival) {
        machine::execute(block, warp,
                         op::MbarrierArrive{.barrier = place,
                                            .expected_bytes = arrival == 0 ? bytes : 0,
                                            .arrives = count > 0,
                                            .after_multiplies = update.kind == Kind::after_multiplies});
    }
}

int first_of_warpgroup(const Warp& warp) {
    return warp.number - (warp.own_number % warpgroup_warps);
}

}  // namespace

void run(Block& block, Warp& warp, const BlockBarrier& barrier) {
    const machine::Program& program = block.program;
    const uint32_t number = agreed_word(block, warp, barrier.number);
    const auto all = static_cast<uint32_t>(program.first_thread(1));
    const uint32_t threads = barrier.threads ? agreed_word(block, warp, *barrier.threads) : all;
    if (number >= named_barrier_count || threads == 0 || threads % warp_size != 0 ||
        threads > max_block_threads) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("Barriers are numbered up to 15 and count whole warps, but {0} name barrier {1} for {2} "
                   "threads.",
                   name_active(block, warp), number, threads));
    }
    const int in_cluster = machine::Program::first_barrier(warp.rank) + static_cast<int>(number);
    // A phase that opens with bar.arrive counts whichever warps come, however many it counts.
    const machine::NamedBarrier& open = block.named_barriers[in_cluster];
    const bool is_for_all = threads == all && barrier.waits && (open.arrivals == 0 || !open.takes_any_warps);
    const op::Barrier found{.number = in_cluster,
                            .threads = {program.first_thread(warp.rank), static_cast<int>(threads)},
                            .takes_any_warps = !is_for_all,
                            .waits = barrier.waits};
    if (barrier.vote) {
        Votes& votes = block.named_barriers[found.number].votes;
        votes.given += std::popcount(warp.active);
        votes.yes += std::popcount(warp.active & block.value(warp, *barrier.vote).true_lanes());
    }
    warp.flat.held_by = found;
    machine::execute(block, warp, found);
}

void run(Block& /*block*/, Warp& warp, const ReadVotes& read) {
    deliver(warp, read.given, static_cast<Bits>(warp.flat.votes.given));
    deliver(warp, read.yes, static_cast<Bits>(warp.flat.votes.yes));
}

void run(Block& block, Warp& warp, const ClusterBarrier& barrier) {
    const op::Barrier found{.number = block.program.cluster_barrier(),
                            .threads = {0, block.program.warp_count() * warp_size},
                            .waits = false};
    machine::NamedBarrier& state = block.named_barriers[found.number];
    const bool has_arrived = state.arrived_warps[warp.number];
    if (barrier.waits != warp.flat.owes_cluster_wait) {
        refuse(Code::deadlock, block.current(warp).span,
               say("Each arrival at the cluster's barrier needs one wait after it, but {0} do not take turns "
                   "at the two.",
                   name_active(block, warp)));
    }
    warp.flat.owes_cluster_wait = !barrier.waits;
    if (!barrier.waits) {
        machine::execute(block, warp, found);
    } else if (has_arrived) {
        state.waiting_warps.set(warp.number);
        warp.flat.held_by = found;
        warp.state = machine::WarpState::at_named_barrier;
    } else {
        block.ordering.acquire(warp.number, all_lanes, state.completed);
    }
}

void run(Block& block, Warp& warp, const MbarrierUpdate& update) {
    block.flat.time_outs = 0;
    const auto update_active = [&] {
        const Spot spot = find_spot(block, warp, update.barrier, first_lane(warp.active));
        for_each_rank(block, warp, update.ranks, [&](std::optional<int> rank) {
            update_one(block, warp, update,
                       place_at(block, warp, rank ? in_rank(block, warp, spot, *rank) : spot,
                                update.barrier.site, 0));
        });
    };
    const bool agree = std::ranges::all_of(std::array{update.barrier.base, update.count, update.bytes},
                                           [&](Slot slot) { return block.value(warp, slot).uniform; });
    if (agree && !update.ranks && update.kind != MbarrierUpdate::Kind::drop) {
        update_active();
    } else {
        for_each_thread(warp, update_active);
    }
}

void run(Block& block, Warp& warp, const MbarrierTest& test) {
    bool passes = true;
    for_each_place(block, warp, test.barrier, 0, [&](const Place& place) {
        require_shared(block, warp, place);
        if (passes) {
            const op::MbarrierWait wait{place, test.parity};
            machine::execute(block, warp, wait);
            warp.flat.held_by = wait;
            passes = warp.state != machine::WarpState::at_mbarrier;
        }
    });
    if (passes) {
        deliver(warp, test.passed, 1);
    } else {
        wait_aside(block, warp);
    }
}

bool time_out_waits(Block& block) {
    if (block.program.flat == nullptr || block.flat.time_outs++ >= most_time_outs) {
        return false;
    }
    bool any = false;
    for (Warp& warp : block.warps) {
        if (warp.state == machine::WarpState::at_mbarrier) {
            const Instruction& held = *std::get<op::Flat>(block.current(warp).action).instruction;
            deliver(warp, std::get<MbarrierTest>(held.action).passed, 0);
            warp.state = machine::WarpState::ready;
            warp.flat.polls = polls_per_turn;  // so that its other paths try their own barriers again
            any = true;
        }
    }
    return any;
}

void run(Block& block, Warp& warp, const WgmmaCommit& /*commit*/) {
    const Agent queue = block.ordering.agents().wgmma(warp.number);
    Clock& known = block.flat.commits[{first_of_warpgroup(warp), block.ordering.open_group(queue)}];
    known.resize(block.ordering.agents().count());
    block.ordering.release(warp.number, warp.lanes, known);
    known[queue] = block.ordering.open_group(queue);
    block.ordering.commit(queue);
}

// A wgmma is the work of four warps, so it has not finished before each has issued it. CUTLASS relies on
// that: one thread's wait frees a stage for the warpgroup.
void run(Block& block, Warp& warp, const WgmmaWait& wait) {
    machine::Ordering& ordering = block.ordering;
    const Agent queue = ordering.agents().wgmma(warp.number);
    const Time group = ordering.committed_groups(queue) - wait.pending;
    const int first = first_of_warpgroup(warp);
    const int end = std::min(first + warpgroup_warps, (warp.rank + 1) * block.program.block_warps());
    warp.state = machine::WarpState::ready;
    if (group <= ordering.finished_groups(queue)) {
        return;
    }
    Time all_finished = group;
    for (int other = first; other < end; ++other) {
        if (ordering.committed_groups(ordering.agents().wgmma(other)) < group) {
            warp.state = machine::WarpState::at_warpgroup;
            return;
        }
        all_finished = std::min(all_finished, ordering.finished_groups(ordering.agents().wgmma(other)));
    }
    ordering.wait(queue, wait.pending);
    auto& commits = block.flat.commits;
    ordering.acquire(warp.number, all_lanes, std::make_shared<const Clock>(commits.at({first, group})));
    commits.erase(commits.lower_bound({first, 0}), commits.lower_bound({first, all_finished}));
}

void check_warpgroup_waits(const Block& block) {
    const auto is_held = [](const Warp& warp) {
        return warp.state == machine::WarpState::at_mbarrier ||
               warp.state == machine::WarpState::at_named_barrier;
    };
    for (const Warp& warp : block.warps) {
        if (warp.state == machine::WarpState::at_warpgroup) {
            Diagnostic found{
                .code = Code::deadlock,
                .span = block.current(warp).span,
                .message = say(
                    "The four warps of a warpgroup execute each wgmma together, but {0} wait for one that "
                    "another "
                    "warp never issues. Make the conditions around a multiply the same for all 128 threads.",
                    name_active(block, warp))};
            if (const auto other = std::ranges::find_if(block.warps, is_held); other != block.warps.end()) {
                found.related.push_back({block.current(*other).span,
                                         say("A barrier holds {0} here.", name_active(block, *other))});
            }
            throw UserError(std::move(found));
        }
    }
}

}  // namespace warpglass::flat
