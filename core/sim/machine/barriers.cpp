#include "core/sim/machine/barriers.h"

#include <algorithm>
#include <utility>

#include "core/sim/machine/async_copies.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/naming.h"

namespace warpglass::machine {
namespace {

// An mbarrier's state is kept apart. Its bytes hold this, to show whether anything has overwritten them.
constexpr uint64_t mbarrier_mark = 0x6d62617272696572;

void check_membership(const Block& block, const Warp& warp, const op::Barrier& barrier) {
    const ThreadRange threads = barrier.threads;
    const int number = barrier.number % named_barrier_count;
    const auto own = [&](int thread) { return block.program.own_thread(thread); };
    const NamedBarrier& state = block.named_barriers[barrier.number];
    const Span span = block.current(warp).span;
    const auto who = [&] { return block.in_this_block(name_threads(warp.threads(warp.lanes))); };
    if (!barrier.takes_any_warps && !warps_of(threads)[warp.number]) {
        refuse(Code::deadlock, span,
               say("Barrier {0} counts threads {1}-{2}, but is also reached by {3}.", number,
                   own(threads.first), own(threads.first + threads.count - 1), who()));
    }
    if (state.arrivals != 0 && barrier.takes_any_warps && state.threads != threads) {
        refuse(
            Code::deadlock, span,
            say("Barrier {0} is told by {1} to count {2} threads while it is counting {3}. Give each count a "
                "number of its own.",
                number, who(), threads.count, state.threads.count));
    }
    if (state.arrivals != 0 && state.threads != threads) {
        refuse(
            Code::deadlock, span,
            say("Barrier {0} is reached by {1} while it is counting threads {2}-{3}. Two groups of threads "
                "cannot use one barrier at the same time.",
                number, who(), own(state.threads.first), own(state.threads.first + state.threads.count - 1)));
    }
}

// The hardware counts whichever warps come first, so an arrival must know that the last phase is full.
void check_phase_is_certain(Block& block, const Warp& warp, const op::Barrier& barrier) {
    const Span span = block.current(warp).span;
    const int thread = warp.thread(0);
    const bool is_certain =
        std::ranges::all_of(block.named_barriers[barrier.number].last_arrivals, [&](auto arrival) {
            return block.ordering.precedes(arrival.first, arrival.second, thread,
                                           *block.ordering.known_to(thread));
        });
    if (!is_certain && block.races.is_new(span.line, span.line)) {
        block.report_race(
            span, span.line,
            say("The arrival of {0} at barrier {1} on line {2} can come early enough to count for the "
                "phase before. Let them wait for that phase first, or use another number.",
                block.in_this_block(name_threads(warp.threads(warp.lanes))),
                barrier.number % named_barrier_count, span.line));
    }
}

int64_t mbarrier_byte(const Block& block, const Warp& warp, int lane, const Place& place) {
    Addresses addresses;
    locate(block, warp, place, lane_bit(lane), mbarrier_bytes * 8, mbarrier_bytes * 8, addresses);
    return addresses[lane] / 8;
}

// A flat program's are numbered as their addresses are met.
int mbarrier_number(Block& block, const Warp& warp, int lane, const Place& place) {
    const int64_t index = block.value(warp, place.index).integer(lane);
    if (!place.counts_bytes) {
        return block.array(place).first_mbarrier + static_cast<int>(index);
    }
    std::vector<int64_t>& bytes = block.flat.mbarrier_bytes;
    const int64_t byte = block.array(place).base_byte + index;
    const auto number = static_cast<int>(std::ranges::find(bytes, byte) - bytes.begin());
    if (number == block.program.mbarrier_count) {
        refuse(Code::limit, block.span(place),
               say("The kernel has more than {0} mbarriers, which is more than the simulator tracks. Run it "
                   "on a GPU.",
                   number));
    }
    if (number == std::ssize(bytes)) {
        bytes.push_back(byte);
    }
    return number;
}

// Calls `visit` with each set of active lanes that hold the same two values.
template <typename Visit>
void for_each_agreeing(const Warp& warp, const Value& first, const Value& second, Visit visit) {
    for (LaneMask left = warp.active; left != 0;) {
        const int leader = first_lane(left);
        LaneMask lanes = left;
        if (!first.uniform || !second.uniform) {
            for_each_lane(left, [&](int lane) {
                if (first.lanes[lane] != first.lanes[leader] || second.lanes[lane] != second.lanes[leader]) {
                    lanes &= ~lane_bit(lane);
                }
            });
        }
        left &= ~lanes;
        visit(lanes);
    }
}

// A wait sees only a phase's parity. One that nothing orders before the end of the next phase may miss its
// own.
void check_witnesses(Block& block, int number) {
    Mbarrier& barrier = block.mbarriers[number];
    for (const Mbarrier::Witness& witness : barrier.witnesses) {
        if (barrier.gathering[block.ordering.agents().warp(witness.warp)] < witness.time &&
            block.races.is_new(witness.span.line, witness.span.line)) {
            const Warp& warp = block.warps[witness.warp];
            block.report_race(
                witness.span, witness.span.line,
                say("Phase {0} of `{1}` can complete before the wait of {2} on line {3} has seen the phase "
                    "before it, and the wait would then hang. Order an arrival after this wait.",
                    barrier.phase, name_mbarrier(block, number),
                    block.in_block_of(warp, name_threads(warp.threads(warp.lanes))), witness.span.line));
        }
    }
    barrier.witnesses.clear();
}

void complete_if_due(Block& block, int number) {
    Mbarrier& barrier = block.mbarriers[number];
    if (barrier.missing_arrivals != 0 || barrier.missing_bytes != 0) {
        return;
    }
    check_witnesses(block, number);
    barrier.missing_arrivals = barrier.count;
    barrier.gathering[block.ordering.agents().phases(number)] = ++barrier.phase;
    barrier.completed = std::make_shared<const Clock>(barrier.gathering);
}

// Lands as few loads as complete the phase, so that one whose bytes were not expected stays in flight.
void land_loads(Block& block, int number) {
    Mbarrier& barrier = block.mbarriers[number];
    while (barrier.missing_arrivals == 0 && !barrier.loads.empty()) {
        barrier.missing_bytes -= land_load(block, barrier.loads.front());
        barrier.gathering[block.ordering.agents().tensor_load(number)] = barrier.loads.front().time;
        barrier.loads.pop_front();
        complete_if_due(block, number);
    }
}

void arrive_once(Block& block, const Warp& warp, int lane, int number, const op::MbarrierArrive& arrive) {
    Mbarrier& barrier = block.mbarriers[number];
    if (barrier.missing_arrivals == 0) {
        const Span span = block.span(arrive.barrier);
        const Message surplus = say(
            "Phase {0} of `{1}` has all its {2} arrivals and is waiting for bytes when {3} arrives on line "
            "{4}. Wait for the phase first, or raise the count.",
            barrier.phase, name_mbarrier(block, number), barrier.count,
            block.in_this_block(say("thread {0}", warp.own_thread(lane))), span.line);
        land_loads(block, number);
        if (barrier.missing_arrivals == 0) {
            refuse(Code::deadlock, span, surplus);
        }
        block.report_race(span, span.line, surplus);
    }
    barrier.missing_bytes += arrive.expected_bytes;
    if (barrier.missing_bytes > largest_mbarrier_count) {
        refuse(Code::deadlock, block.span(arrive.barrier),
               say("The barrier `{0}` expects {1} bytes, and can count only {2}.",
                   name_mbarrier(block, number), barrier.missing_bytes, largest_mbarrier_count));
    }
    barrier.missing_arrivals -= arrive.arrives ? 1 : 0;
}

// The same parity also stood for the phase two before, so the wait must know that the one between is over.
void check_not_early(Block& block, const Warp& warp, LaneMask lanes, int number, Span span) {
    const Mbarrier& barrier = block.mbarriers[number];
    const Clock& known = *block.ordering.known_to(warp.thread(first_lane(lanes)));
    if (known[block.ordering.agents().phases(number)] < barrier.phase - 1 &&
        block.races.is_new(span.line, span.line)) {
        block.report_race(
            span, span.line,
            say("The wait of {0} on line {1} is for phase {2} of `{3}`, but can run before phase {4} has "
                "completed, and would then pass at once. Wait for each phase in turn.",
                block.in_this_block(name_threads(warp.threads(lanes))), span.line, barrier.phase - 1,
                name_mbarrier(block, number), barrier.phase - 2));
    }
}

void pass(Block& block, Warp& warp, LaneMask lanes, int number, Span span) {
    Mbarrier& barrier = block.mbarriers[number];
    check_not_early(block, warp, lanes, number, span);
    if (barrier.completed) {
        block.ordering.acquire(warp.number, lanes, barrier.completed);
    }
    std::erase_if(barrier.witnesses, [&](const auto& witness) { return witness.warp == warp.number; });
    barrier.witnesses.push_back({.warp = warp.number,
                                 .time = block.ordering.now(block.ordering.agents().warp(warp.number)),
                                 .span = span});
}

}  // namespace

void note_peer_access(Block& block, const Warp& warp, const Place& place, bool is_access) {
    const int rank = block.array(place).rank;
    if (rank != warp.rank) {
        std::erase_if(block.peer_arrivals,
                      [&](const PeerArrival& old) { return old.warp == warp.number && old.rank == rank; });
        block.peer_arrivals.push_back({.warp = warp.number,
                                       .rank = rank,
                                       .time = block.ordering.now(block.ordering.agents().warp(warp.number)),
                                       .span = block.span(place),
                                       .is_access = is_access});
    }
}

void check_peer_arrivals(Block& block) {
    const Program& program = block.program;
    for (const PeerArrival& arrival : block.peer_arrivals) {
        const Agent agent = block.ordering.agents().warp(arrival.warp);
        const int first = program.first_thread(arrival.rank);
        bool awaited = false;
        for (int thread = first; thread < first + program.kernel->threads && !awaited; ++thread) {
            awaited = (*block.ordering.known_to(thread))[agent] >= arrival.time;
        }
        const Warp& warp = block.warps[arrival.warp];
        if (!awaited && arrival.is_access) {
            block.report_race(arrival.span, 0,
                              say("The block of rank {0} can end before {1} has used its shared memory on "
                                  "line {2}. End with a cluster barrier.",
                                  arrival.rank, block.in_block_of(warp, say("warp {0}", warp.own_number)),
                                  arrival.span.line));
        } else if (!awaited) {
            block.report_race(arrival.span, 0,
                              say("The block of rank {0} can end before {1} has arrived on its barrier on "
                                  "line {2}, and its "
                                  "memory then goes to another block. Let it wait for that phase, or end "
                                  "with a cluster barrier.",
                                  arrival.rank, block.in_block_of(warp, say("warp {0}", warp.own_number)),
                                  arrival.span.line));
        }
    }
}

WarpSet warps_of(ThreadRange threads) {
    const auto count = static_cast<int>(ceil_div(threads.count, warp_size));
    return (~WarpSet() >> (most_cluster_warps - count)) << (threads.first / warp_size);
}

int open_mbarrier(Block& block, const Warp& warp, LaneMask lanes, const Place& place) {
    const int lane = first_lane(lanes);
    const int64_t byte = mbarrier_byte(block, warp, lane, place);
    uint64_t mark = 0;
    Memory memory(block, place);
    const Agent agent = block.ordering.agents().warp(warp.number);
    // Two lanes are asked, since one of them may have initialised it.
    for (const int asked : {lane, warp_size - 1 - std::countl_zero(lanes)}) {
        memory.act_as(agent, block.ordering.now(agent), warp.thread(asked));
        memory.read(byte, mbarrier_bytes, &mark);
    }
    const int number = mbarrier_number(block, warp, lane, place);
    if (mark != mbarrier_mark || block.mbarriers[number].count == 0) {
        refuse(
            Code::uninitialized, block.span(place),
            say("The barrier `{0}` is used by {1} before it is initialised, or after its memory was "
                "overwritten.",
                name_mbarrier(block, number), block.in_this_block(say("thread {0}", warp.own_thread(lane)))));
    }
    return number;
}

void execute(Block& block, Warp& warp, const op::Barrier& barrier) {
    require_convergence(block, warp,
                        barrier.number == block.program.cluster_barrier() ? "barrier.cluster" : "bar.sync");
    check_membership(block, warp, barrier);
    NamedBarrier& state = block.named_barriers[barrier.number];
    if (state.arrivals++ == 0) {
        state.threads = barrier.threads;
        state.takes_any_warps = barrier.takes_any_warps;
        state.gathering.assign(block.ordering.agents().count(), 0);
    }
    if (barrier.takes_any_warps) {
        check_phase_is_certain(block, warp, barrier);
        const Agent agent = block.ordering.agents().warp(warp.number);
        state.these_arrivals.emplace_back(agent, block.ordering.now(agent));
    }
    block.ordering.release(warp.number, warp.lanes, state.gathering);
    state.arrived_warps.set(warp.number);
    if (barrier.waits) {
        state.waiting_warps.set(warp.number);
        warp.state = WarpState::at_named_barrier;
    }
    release_if_full(block, state);
}

void release_if_full(Block& block, NamedBarrier& barrier) {
    const WarpSet excused = barrier.takes_any_warps
                                ? WarpSet()
                                : warps_of(barrier.threads) & block.flat.ended_warps & ~barrier.arrived_warps;
    if (barrier.arrivals == 0 ||
        barrier.arrivals + static_cast<int>(excused.count()) != ceil_div(barrier.threads.count, warp_size)) {
        return;
    }
    for (const Warp& warp : block.warps) {
        if (excused[warp.number]) {
            block.ordering.release(warp.number, warp.lanes, barrier.gathering);
        }
    }
    const auto clock = std::make_shared<const Clock>(std::move(barrier.gathering));
    for (Warp& warp : block.warps) {
        if (!barrier.waiting_warps[warp.number]) {
            continue;
        }
        // A flat program's warp may have learnt more between its arrival and its wait.
        if (block.program.flat != nullptr) {
            block.ordering.acquire(warp.number, all_lanes, clock);
        } else {
            block.ordering.adopt(warp.number, clock);
        }
        warp.flat.votes = barrier.votes;
        warp.state = WarpState::ready;
    }
    barrier = {.last_arrivals = std::move(barrier.these_arrivals), .completed = clock};
}

void complete_bytes(Block& block, Warp& warp, const Place& place, int bytes) {
    const int number = open_mbarrier(block, warp, warp.active, place);
    Mbarrier& barrier = block.mbarriers[number];
    note_peer_access(block, warp, place, false);
    block.ordering.release(warp.number, warp.active, barrier.gathering);
    barrier.missing_bytes -= int64_t{bytes} * std::popcount(warp.active);
    complete_if_due(block, number);
}

void execute(Block& block, Warp& warp, const op::SyncWarp& sync) {
    const Value& masks = block.value(warp, sync.mask);
    require_members(block, warp, masks, "bar.warp.sync");
    for_each_agreeing(warp, masks, masks, [&](LaneMask lanes) {
        const auto clock = std::make_shared<Clock>(block.ordering.agents().count());
        block.ordering.release(warp.number, lanes, *clock);
        block.ordering.acquire(warp.number, lanes, clock);
    });
}

void execute(Block& block, Warp& warp, const op::MbarrierInit& init) {
    ensure(init.count >= 1 && init.count <= largest_mbarrier_count, "an mbarrier's count is out of range");
    Memory memory(block, init.barrier);
    for_each_lane(warp.active, [&](int lane) {
        memory.act_as_thread(warp.thread(lane));
        memory.write(mbarrier_byte(block, warp, lane, init.barrier), mbarrier_bytes, &mbarrier_mark);
        Mbarrier& barrier = block.mbarriers[mbarrier_number(block, warp, lane, init.barrier)];
        barrier = {.count = init.count,
                   .missing_arrivals = init.count,
                   .gathering = Clock(block.ordering.agents().count()),
                   .loads_issued = barrier.loads_issued,
                   .initialised = block.span(init.barrier)};
    });
}

void execute(Block& block, Warp& warp, const op::MbarrierArrive& arrive) {
    const Value& index = block.value(warp, arrive.barrier.index);
    for_each_agreeing(warp, index, index, [&](LaneMask lanes) {
        const int number = open_mbarrier(block, warp, lanes, arrive.barrier);
        Mbarrier& barrier = block.mbarriers[number];
        note_peer_access(block, warp, arrive.barrier, false);
        if (arrive.after_multiplies) {
            const Agent queue = block.ordering.agents().wgmma(warp.number);
            if (warp.thread(first_lane(lanes)) == warp.multiplier) {
                barrier.gathering[queue] = block.ordering.open_group(queue);
                block.ordering.commit(queue);
            }
        }
        LaneMask unreleased = 0;
        for_each_lane(lanes, [&](int lane) {
            arrive_once(block, warp, lane, number, arrive);
            unreleased |= arrive.arrives ? lane_bit(lane) : 0;
            if (unreleased != 0 && (barrier.missing_arrivals == 0 || (lanes >> lane) == 1)) {
                block.ordering.release(warp.number, std::exchange(unreleased, 0), barrier.gathering);
                complete_if_due(block, number);
            }
        });
    });
}

void execute(Block& block, Warp& warp, const op::MbarrierWait& wait) {
    const Value& parity = block.value(warp, wait.parity);
    warp.state = WarpState::giving_way;
    for_each_agreeing(warp, block.value(warp, wait.barrier.index), parity, [&](LaneMask lanes) {
        const int number = open_mbarrier(block, warp, lanes, wait.barrier);
        const auto is_open = [&] {
            return (block.mbarriers[number].phase & 1) == (parity.integer(first_lane(lanes)) & 1);
        };
        if (is_open()) {
            land_loads(block, number);
        }
        if (is_open()) {
            warp.state = WarpState::at_mbarrier;
            warp.awaited = number;
        } else {
            pass(block, warp, lanes, number, block.span(wait.barrier));
        }
    });
}

}  // namespace warpglass::machine
