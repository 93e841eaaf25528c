#include "core/estimate/replay.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "core/estimate/memory_system.h"
#include "core/estimate/request_meter.h"

namespace warpglass::estimate {
namespace {

using Kind = Operation::Kind;

// Warps take turns at a unit in slices of about so many cycles.
constexpr double slice_cycles = 96;
constexpr double most_slices = 12;

constexpr std::array own_units{Unit::issue, Unit::integer, Unit::special, Unit::shared, Unit::tensor};

// An operation, with the work that follows it on the same line.
struct Action {
    Operation operation;
    Demand demand;
    Demand in_flight;
    double multiplies = 0;
    double alone = 0;    // the cycles that it takes with no other warp there, and no wait for memory
    double issuing = 0;  // of those, the ones in which it needs its registers
    int slices = 1;
};

struct Script {
    std::vector<Action> actions;
    int rank = 1;  // those of the highest lead: 2 if it multiplies, 0 if it starts TMA loads
};

bool is_empty(const Demand& demand) {
    return std::ranges::max(demand.amounts.of) <= 0;
}

Script script_of(const Stream& stream, const Relief& relief) {
    constexpr double negligible_cycles = 24;
    Script script;
    for (const Operation& operation : stream.operations) {
        Action next{operation};
        if (const Work* work = operation.work) {
            next = {operation, work->demand, work->in_flight, work->multiplies};
            if (relief) {
                relief(*work, next.demand, next.in_flight);
            }
            script.rank = work->float16_flops > 0 || script.rank == 2 ? 2
                          : operation.barrier >= 0                    ? 0
                                                                      : script.rank;
        }
        Action* last = script.actions.empty() ? nullptr : &script.actions.back();
        const bool joins =
            last != nullptr && next.operation.kind == Kind::work && last->operation.kind == Kind::work &&
            is_empty(last->in_flight) && last->operation.weight == operation.weight &&
            last->operation.is_of_last_tile == operation.is_of_last_tile &&
            (last->operation.line == operation.line ||
             (last->demand.busy + last->demand.stalled < negligible_cycles && last->demand.waits == 0));
        if (joins) {
            next.demand.add(last->demand);
            *last = next;
        } else {
            script.actions.push_back(next);
        }
    }
    // A warp has one scheduler's part of a unit.
    const double spread = std::max(schedulers * warp_size / stream.threads.count, 1.0);
    for (Action& action : script.actions) {
        const Amounts& amounts = action.demand.amounts;
        action.alone =
            action.demand.stalled +
            std::max(
                {action.demand.busy, amounts[Unit::shared],
                 spread * std::max({amounts[Unit::integer], amounts[Unit::special], amounts[Unit::tensor]})});
        action.issuing = std::max(action.demand.busy, spread * amounts[Unit::integer]);
        action.slices = static_cast<int>(
            std::clamp(std::max(action.alone / slice_cycles, action.demand.waits), 1.0, most_slices));
    }
    return script;
}

// When something is ready, and the line that it waited for.
struct Moment {
    double time = 0;
    int line = 0;

    void raise(const Moment& other) { *this = other.time > time ? other : *this; }
};

struct Barrier {
    int arrivals = 0;
    int64_t bytes = 0;
    int phase = 0;
    Moment ready;
    Moment last_phase;
    std::vector<size_t> waiting;
};

struct Slot {
    std::vector<Barrier> barriers;  // the mbarriers, then the numbered ones
    int64_t blocks = 0;             // that have started in it
    size_t running = 0;
    double start = 0;
    double end = 0;
    double skipped = 0;  // the cycles of the iterations that its blocks did not run
};

struct Warps {
    size_t next = 0;
    int slice = 0;
    double since = 0;  // its action began
    double skipped = 0;
    int last_line = 0;
    std::array<Moment, 3> open;  // for each queue
    std::array<std::deque<Moment>, 3> groups;
};

class Simulation {
public:
    Simulation(const Trace& trace, const Multiprocessor& machine, const Relief& relief, bool draws)
        : trace_(trace),
          machine_(machine),
          latencies_(machine.gpu->latencies),
          memory_(latencies_, machine.cache_bytes_a_cycle, machine.memory_bytes_a_cycle),
          slots_(std::min<int64_t>(machine.resident, machine.tiles)),
          warps_(slots_.size() * trace.streams.size()),
          draws_(draws) {
        for (const Stream& stream : trace.streams) {
            rank_ = std::max(rank_, scripts_.emplace_back(script_of(stream, relief)).rank);
            threads_ += stream.threads.count;
        }
        // Of many waves, the second and third stand for all but the first and the last.
        const int64_t resident = std::ssize(slots_);
        blocks_ = machine.is_persistent
                      ? resident
                      : std::min(machine.tiles, (3 * resident) + 1 + ((machine.tiles - 1) % resident));
        if (draws) {
            for (const Stream& stream : trace.streams) {
                result_.timeline.lanes.push_back({name_of_warps(stream.threads)});
            }
            for (const Message& name : {say("TMA"), say("memory"), say("tensor cores"), say("arithmetic")}) {
                result_.timeline.lanes.push_back({name});
            }
        }
    }

    Replay run() && {
        for (size_t slot = 0; slot < slots_.size(); ++slot) {
            start_block(slot, 0);
        }
        while (!result_.timeline.is_cut && (!events_.empty() || release_all())) {
            const size_t who = events_.top().second;
            now_ = events_.top().first;
            events_.pop();
            advance(who);
        }
        for (const Slot& slot : slots_) {
            result_.cycles = std::max(result_.cycles, slot.end + slot.skipped);
        }
        result_.cycles += skipped_waves_ +
                          std::max(memory_.idle_from() - std::ranges::max(slots_, {}, &Slot::end).end, 0.0);
        std::erase_if(result_.timeline.lanes, [](const Lane& lane) { return lane.stretches.empty(); });
        return std::move(result_);
    }

private:
    enum UnitLane : uint8_t { tma_lane, memory_lane, tensor_lane, arithmetic_lane };

    Slot& slot_of(size_t who) { return slots_[who / scripts_.size()]; }
    const Script& script_at(size_t who) const { return scripts_[who % scripts_.size()]; }

    void start_block(size_t index, double time) {
        const Rates& rates = machine_.gpu->rates;
        Slot& slot = slots_[index];
        const double start = std::max(time, next_launch_);
        next_launch_ = start + std::max(rates.cycles_a_block, rates.cycles_a_warp * threads_ / warp_size);
        slot = {std::vector<Barrier>(trace_.arrival_counts.size() + named_barrier_count + 1),
                slot.blocks + 1,
                scripts_.size(),
                start,
                slot.end,
                slot.skipped};
        for (size_t who = index * scripts_.size(); who < (index + 1) * scripts_.size(); ++who) {
            warps_[who] = {.since = start};
            events_.emplace(start, who);
        }
    }

    void end_block(size_t index) {
        Slot& slot = slots_[index];
        double skipped = 0;
        for (size_t stream = 0; stream < scripts_.size(); ++stream) {
            skipped = std::max(skipped, scripts_[stream].rank == rank_
                                            ? warps_[(index * scripts_.size()) + stream].skipped
                                            : 0);
        }
        const auto resident = static_cast<double>(slots_.size());
        if (!machine_.is_persistent && (slot.blocks == 2 || slot.blocks == 3)) {
            skipped_waves_ += (now_ - slot.end + skipped) * static_cast<double>(machine_.tiles - blocks_) /
                              (2 * resident * resident);
        }
        slot.end = now_;
        slot.skipped += skipped;
        if (static_cast<int64_t>(index) + (slot.blocks * std::ssize(slots_)) < blocks_) {
            start_block(index, now_ + latencies_.block);
        }
    }

    // A trace that skips iterations may leave a hand-written protocol waiting for ever.
    bool release_all() {
        for (Slot& slot : slots_) {
            for (Barrier& barrier : slot.barriers) {
                for (const size_t who : std::exchange(barrier.waiting, {})) {
                    finish(who, {now_});
                }
            }
        }
        return !events_.empty();
    }

    // The first block of the first slot is the one that is drawn.
    void draw(size_t who, size_t lane, const Stretch& stretch) {
        if (draws_ && who < scripts_.size() && slots_[0].blocks == 1) {
            result_.timeline.lanes[lane].add(stretch);
        }
    }

    void draw_unit(size_t who, UnitLane lane, double start, double end, int line) {
        if (draws_) {
            const std::vector<Stretch>& drawn = result_.timeline.lanes[scripts_.size() + lane].stretches;
            draw(who, scripts_.size() + lane,
                 {std::max(start, drawn.empty() ? 0 : drawn.back().end), end, line});
        }
    }

    void account(size_t who, const Operation& operation, Activity activity, const Moment& until) {
        Warps& warps = warps_[who];
        const double cycles = until.time - warps.since;
        if (cycles > 0) {
            warps.skipped += cycles * (operation.weight - 1);
            if (script_at(who).rank == rank_) {
                result_.times[{until.line > 0 ? until.line : operation.line, activity}] +=
                    cycles * operation.weight;
            }
            draw(who, who, {warps.since, until.time, operation.line, activity});
            warps.since = until.time;
        }
    }

    void finish(size_t who, Moment at) {
        Warps& warps = warps_[who];
        const Operation& operation = script_at(who).actions[warps.next++].operation;
        at = at.time > warps.since ? at : Moment{warps.since};
        at.time += operation.kind == Kind::meet    ? latencies_.barrier
                   : operation.kind == Kind::await ? latencies_.mbarrier
                                                   : 0;
        account(who, operation, operation.activity, at);
        events_.emplace(at.time, who);
    }

    // When the unit has done so much more.
    double reserve(Unit unit, double start, double cycles) {
        return free_[unit] = std::max(free_[unit], start) + cycles;
    }

    void work(size_t who, const Action& action) {
        constexpr double brief_cycles = 8;  // for which a warp need not queue
        Warps& warps = warps_[who];
        const double share = 1.0 / action.slices;
        const Amounts& amounts = action.demand.amounts;
        double start = now_;
        if (amounts[Unit::cache] > 0 || action.demand.waits > 0) {
            start = std::max(now_, memory_.request(now_, action.demand, share, action.demand.waits * share));
            account(who, action.operation, Activity::memory, {start});
            draw_unit(who, memory_lane, now_, start, action.operation.line);
        }
        // A wgmma's accumulators take a part of the register file's ports.
        const double hindrance = machine_.gpu->rates.wgmma_hindrance;
        const double issuing = action.issuing * share;
        const double lost = hindrance * std::clamp(wgmmas_end_ - start, 0.0, issuing / (1 - hindrance));
        double end = start + std::max(action.alone * share, issuing + lost);
        for (const Unit unit : own_units) {
            const double done =
                amounts[unit] > 0
                    ? reserve(unit, now_,
                              amounts[unit] * share *
                                  (unit <= Unit::integer && lost > 0 ? 1 + (lost / issuing) : 1))
                    : 0;
            end = amounts[unit] > brief_cycles ? std::max(end, done) : end;
        }
        draw_unit(who, amounts[Unit::tensor] > 0 ? tensor_lane : arithmetic_lane, start,
                  amounts[Unit::issue] > brief_cycles ? end : 0, action.operation.line);
        warps.last_line = action.operation.line;
        if (++warps.slice < action.slices) {
            account(who, action.operation, Activity::work, {end});
            events_.emplace(end, who);
            return;
        }
        warps.slice = 0;
        finish(who, {is_empty(action.in_flight) ? end : start_async(who, action, end)});
    }

    // Returns when the warps go on.
    double start_async(size_t who, const Action& action, double issued) {
        const Operation& operation = action.operation;
        const Amounts& amounts = action.in_flight.amounts;
        Warps& warps = warps_[who];
        if (action.multiplies > 0) {
            const double cycles = std::max(amounts[Unit::tensor], amounts[Unit::shared]);
            const double end = reserve(Unit::tensor, now_, cycles);
            wgmmas_end_ = target_of(machine_.gpu->arch).has_wgmma ? end : 0;
            warps.open[static_cast<size_t>(thread::Queue::wgmma)].raise(
                {std::max(end, issued) + latencies_.wgmma, operation.line});
            draw_unit(who, tensor_lane, end - cycles, end, operation.line);
            return std::max(issued,
                            end - (cycles * machine_.gpu->rates.queued_multiplies / action.multiplies));
        }
        const bool reads = action.in_flight.read_bytes > 0;
        const double sent = amounts[Unit::tma] > 0 ? reserve(Unit::tma, issued, amounts[Unit::tma])
                                                   : reserve(Unit::shared, now_, amounts[Unit::shared]);
        const double answered = memory_.request(now_, action.in_flight, 1, reads ? 1 : 0);
        const Moment done{
            std::max(answered, sent + (reads ? memory_.latency_of(action.in_flight) : latencies_.shared)),
            operation.line};
        draw_unit(who, tma_lane, sent - amounts[Unit::tma], sent, operation.line);
        draw_unit(who, memory_lane, issued, done.time, operation.line);
        if (operation.barrier >= 0) {
            arrive(who, operation.barrier, 0, -operation.bytes, done);
        } else {
            warps.open.at(static_cast<size_t>(operation.queue)).raise(done);
        }
        return issued;
    }

    void end_phase(Barrier& barrier) {
        ++barrier.phase;
        barrier.last_phase = std::exchange(barrier.ready, {});
        for (const size_t waiter : std::exchange(barrier.waiting, {})) {
            finish(waiter, barrier.last_phase);
        }
    }

    void arrive(size_t who, int index, int arrivals, int64_t bytes, const Moment& when) {
        Barrier& barrier = slot_of(who).barriers[index];
        barrier.arrivals += arrivals;
        barrier.bytes += bytes;
        barrier.ready.raise(when);
        if (barrier.arrivals >= trace_.arrival_counts[index] && barrier.bytes <= 0) {
            barrier.arrivals = 0;
            barrier.bytes = 0;
            end_phase(barrier);
        }
    }

    void meet(size_t who, const Operation& operation, const Moment& when) {
        Barrier& barrier =
            slot_of(who)
                .barriers[trace_.arrival_counts.size() + std::min(operation.barrier, named_barrier_count)];
        barrier.ready.raise(when);
        if (operation.kind == Kind::meet) {
            barrier.waiting.push_back(who);
        } else {
            finish(who, {now_});
        }
        barrier.arrivals += operation.number;
        if (barrier.arrivals >= operation.count) {
            barrier.arrivals = 0;
            end_phase(barrier);
        }
    }

    void advance(size_t who) {
        Warps& warps = warps_[who];
        const std::vector<Action>& actions = script_at(who).actions;
        const auto slot = static_cast<int64_t>(who / scripts_.size());
        const bool takes_fewer = machine_.is_persistent && slot > (machine_.tiles - 1) % std::ssize(slots_);
        while (takes_fewer && warps.next < actions.size() && actions[warps.next].operation.is_of_last_tile) {
            ++warps.next;
        }
        if (warps.next == actions.size()) {
            if (--slot_of(who).running == 0) {
                end_block(slot);
            }
            return;
        }
        const Operation& operation = actions[warps.next].operation;
        const double remote = latencies_.cluster_barrier / (operation.kind == Kind::meet ? 1 : 2);
        const Moment here{now_ + (operation.is_remote ? remote : 0), warps.last_line};
        const auto queue = static_cast<size_t>(operation.queue);
        Moment until{now_};
        switch (operation.kind) {
        case Kind::work:
            work(who, actions[warps.next]);
            return;
        case Kind::meet:
        case Kind::pass:
            meet(who, operation, here);
            return;
        case Kind::cut:
            result_.timeline.is_cut = true;
            return;
        case Kind::commit:
            warps.groups.at(queue).push_back(warps.open.at(queue));
            break;
        case Kind::drain:
            for (; std::ssize(warps.groups.at(queue)) > operation.number;
                 warps.groups.at(queue).pop_front()) {
                until.raise(warps.groups.at(queue).front());
            }
            break;
        case Kind::arrive:
            arrive(who, operation.barrier, operation.number, operation.bytes, here);
            break;
        case Kind::signal:
            until = warps.open.at(queue);
            until.raise(here);
            arrive(who, operation.barrier, operation.number, 0, std::exchange(until, {now_}));
            break;
        case Kind::await:
            Barrier& barrier = slot_of(who).barriers[operation.barrier];
            if (barrier.phase % 2 == operation.number) {
                barrier.waiting.push_back(who);
                return;
            }
            until.raise(barrier.last_phase);
        }
        finish(who, until);
    }

    using Event = std::pair<double, size_t>;

    const Trace& trace_;
    const Multiprocessor& machine_;
    const Latencies& latencies_;
    MemorySystem memory_;
    std::vector<Script> scripts_;
    std::vector<Slot> slots_;
    std::vector<Warps> warps_;
    bool draws_;
    int rank_ = 0;
    int threads_ = 0;
    int64_t blocks_ = 0;  // that are run
    std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
    Amounts free_;  // when each unit is
    double now_ = 0;
    double next_launch_ = 0;
    double wgmmas_end_ = 0;
    double skipped_waves_ = 0;
    Replay result_;
};

}  // namespace

Replay replay(const Trace& trace, const Multiprocessor& multiprocessor, const Relief& relief, bool draws) {
    return Simulation(trace, multiprocessor, relief, draws).run();
}

}  // namespace warpglass::estimate
