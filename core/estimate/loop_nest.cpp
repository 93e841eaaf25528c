#include "core/estimate/loop_nest.h"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace warpglass::estimate {

void LoopNest::enter(const Loop& loop) {
    values_.set(loop.variable, loop.value());
    loops_.push_back(loop);
}

const Loop* LoopNest::rolled() const {
    const size_t depth = rolled_depth();
    return depth > 0 ? &loops_[depth - 1] : nullptr;
}

// How often the loops up to this depth come round.
double LoopNest::runs(size_t depth) const {
    double product = 1;
    for (size_t at = 0; at < depth; ++at) {
        product *= static_cast<double>(loops_[at].counted_trips());
    }
    return product;
}

// Up to the innermost loop that stays a loop.
size_t LoopNest::rolled_depth() const {
    return loops_.rend() - std::find_if(loops_.rbegin(), loops_.rend(),
                                        [](const Loop& loop) { return !loop.unrolled || loop.trip; });
}

double LoopNest::distinct_runs(const Expr& index, int thread) {
    constexpr int64_t most_tried_iterations = 128;
    const size_t outer = rolled_depth();
    const auto count = static_cast<int64_t>(runs() / runs(outer));
    if (count == 1 || count > most_tried_iterations) {
        return runs();
    }
    std::set<int64_t> found;
    for (int64_t number = 0; number < count; ++number) {
        int64_t rest = number;
        for (size_t at = outer; at < loops_.size(); rest /= loops_[at++].trips) {
            values_.set(loops_[at].variable, loops_[at].start + (rest % loops_[at].trips * loops_[at].step));
        }
        found.insert(values_.at(index, thread));
    }
    for (size_t at = outer; at < loops_.size(); ++at) {
        values_.set(loops_[at].variable, loops_[at].value());
    }
    return runs(outer) * static_cast<double>(found.size());
}

int64_t LoopNest::stride_in(const Loop& loop, const Expr& index, int thread) {
    const int64_t here = values_.at(index, thread);
    values_.set(loop.variable, loop.value() + ((loop.value() == loop.start ? 1 : -1) * loop.step));
    const int64_t apart = std::abs(values_.at(index, thread) - here) % (int64_t{1} << 40);
    values_.set(loop.variable, loop.value());
    return apart;
}

// An index that a thread's scalar or data gives may change with no loop's counter.
double LoopNest::idle_trips(const Expr& index, int thread) {
    double trips = 1;
    const Sources sources = values_.sources_of(index);
    for (size_t depth = rolled_depth(); depth > 0 && !sources.memory; --depth) {
        const auto& loop = loops_[depth - 1];
        if (loop.trip || stride_in(loop, index, thread) != 0) {
            break;
        }
        trips *= static_cast<double>(loop.trips);
    }
    return trips;
}

double LoopNest::novelty(const Expr& index, int thread, int bits, int64_t bytes) {
    int64_t nearest = bytes * 8;
    for (const Loop& loop : loops_) {
        const int64_t apart = stride_in(loop, index, thread) * bits;
        if (apart > 0 && loop.trips > 1) {
            nearest = std::min(nearest, std::max(apart, bytes * 8 / loop.trips));
        }
    }
    return static_cast<double>(nearest) / static_cast<double>(bytes * 8);
}

}  // namespace warpglass::estimate
