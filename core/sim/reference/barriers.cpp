#include "core/sim/reference/barriers.h"

#include "core/isa/target.h"

namespace warpglass::reference {

Barriers::State& Barriers::state(const BufferRef& barriers, int64_t index, const Evaluator& evaluator) {
    const int64_t count = std::ssize(barriers->arrive_counts);
    if (index < 0 || index >= count) {
        BlockMemory::overrun({.buffer = barriers.get(), .shape = {count}}, {index}, evaluator.span());
    }
    return states_[{barriers.get(), index}];
}

void Barriers::arrive(const tile::BarrierArrive& arrive, const Evaluator& evaluator, const Lanes& lanes) {
    const BufferRef& barriers = arrive.barrier.barriers;
    const Column indices = evaluator.value(arrive.barrier.index, lanes);
    evaluator.deciding(indices);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        State& barrier = state(barriers, indices.integer(lane), evaluator);
        if (++barrier.arrived == barriers->arrive_counts[indices.at(lane)]) {
            barrier = {.phase = barrier.phase + 1};
        }
    }
}

std::optional<Diagnostic> Barriers::hindrance(const tile::BarrierWait& wait, const Evaluator& evaluator,
                                              const Lanes& lanes) {
    const BufferRef& barriers = wait.barrier.barriers;
    const Column indices = evaluator.value(wait.barrier.index, lanes);
    const Column parities = evaluator.value(wait.parity, lanes);
    evaluator.deciding(indices);
    evaluator.deciding(parities);
    for (size_t lane = 0; lane < std::max(indices.size(), parities.size()); ++lane) {
        const int64_t index = indices.integer(lane);
        const State& barrier = state(barriers, index, evaluator);
        if ((barrier.phase & 1) != (parities.integer(lane) & 1)) {
            continue;
        }
        const std::string slot = barriers->arrive_counts.size() == 1 ? "" : "[" + std::to_string(index) + "]";
        return Diagnostic{
            .code = Code::deadlock,
            .span = evaluator.span(),
            .message =
                say("Threads {0} to {1} wait forever at the barrier `{2}`: its phase {3} has {4} of {5} "
                    "arrivals, and no other thread can go on. Wait only for a phase that some thread will "
                    "complete.",
                    lanes[lane], lanes.back(), barriers->name + slot, barrier.phase, barrier.arrived,
                    barriers->arrive_counts[index])};
    }
    return std::nullopt;
}

int64_t Barriers::arrive(const tile::NamedBarrier& barrier, const Evaluator& evaluator, const Lanes& lanes) {
    const Column number = evaluator.value(barrier.number, {lanes.front()});
    evaluator.deciding(number);
    State& named = states_[{nullptr, number.integer(0)}];
    named.arrived += static_cast<int>(round_up(std::ssize(lanes), warp_size));
    const int64_t phase = named.phase + ((named.arrived - 1) / barrier.threads);
    named = {named.phase + (named.arrived / barrier.threads), named.arrived % barrier.threads};
    return phase;
}

std::optional<Diagnostic> Barriers::hindrance(const tile::NamedBarrier& barrier, int64_t phase,
                                              const Evaluator& evaluator, const Lanes& lanes) {
    const int64_t number = evaluator.value(barrier.number, {lanes.front()}).integer(0);
    const State& named = states_[{nullptr, number}];
    if (named.phase > phase) {
        return std::nullopt;
    }
    return Diagnostic{
        .code = Code::deadlock,
        .span = evaluator.span(),
        .message = say("Threads {0} to {1} wait forever at barrier {2}: it has {3} of {4} arrivals, and "
                       "no other thread can go on. Give each wait its arrivals.",
                       lanes.front(), lanes.back(), number, named.arrived, barrier.threads)};
}

}  // namespace warpglass::reference
