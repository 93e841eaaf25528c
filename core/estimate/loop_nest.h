// The loops around a statement, each in one of its iterations: how often it runs, and how an index changes.
#pragma once

#include <optional>

#include "core/estimate/sample_values.h"

namespace warpglass::estimate {

struct Loop {
    Var variable;
    int64_t start = 0;
    int64_t step = 1;
    int64_t trips = 1;
    bool unrolled = false;
    bool is_guessed = false;      // its length comes from data that is not known
    bool overlaps_loads = false;  // nothing keeps ptxas from issuing those of several iterations together
    std::optional<int64_t> trip;  // set where each iteration is followed; else the middle one stands for all

    int64_t value() const { return start + (trip.value_or(trips / 2) * step); }
    int64_t counted_trips() const { return trip ? 1 : trips; }
};

class LoopNest {
public:
    explicit LoopNest(SampleValues& values) : values_(values) {}

    void enter(const Loop& loop);
    void leave() { loops_.pop_back(); }

    // The innermost that stays a loop; null if none does.
    const Loop* rolled() const;

    // These count the loops whose iterations are not followed.
    double runs() const { return runs(loops_.size()); }
    double rolled_runs() const { return runs(rolled_depth()); }

    // ptxas computes a value once for each that it can take within the unrolled loops.
    double distinct_runs(const Expr& index, int thread);

    // How often the innermost loops that stay loops come back to the same index.
    double idle_trips(const Expr& index, int thread);

    // The share of a piece of so many bytes that is new, where the next iteration comes back to it.
    double novelty(const Expr& index, int thread, int bits, int64_t bytes);

private:
    double runs(size_t depth) const;
    size_t rolled_depth() const;
    int64_t stride_in(const Loop& loop, const Expr& index, int thread);

    SampleValues& values_;
    std::vector<Loop> loops_;
};

}  // namespace warpglass::estimate
