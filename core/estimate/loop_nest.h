// The loops around a statement, each in its middle iteration: how often it runs, and how an index changes.
#pragma once

#include "core/estimate/sample_values.h"

namespace warpglass::estimate {

struct Loop {
    Var variable;
    int64_t start = 0;
    int64_t step = 1;
    int64_t trips = 1;
    bool unrolled = false;
    bool overlaps_loads = false;  // nothing keeps ptxas from issuing those of several iterations together
    double ahead = 0;             // the fewest stages that its asynchronous loads have; 0 if it has none

    int64_t middle() const { return start + (trips / 2 * step); }
};

class LoopNest {
public:
    explicit LoopNest(SampleValues& values) : values_(values) {}

    void enter(const Loop& loop);
    Loop leave();

    // The innermost that stays a loop; null if none does.
    Loop* rolled();

    double runs() const { return runs(loops_.size()); }
    double rolled_runs() const { return runs(rolled_depth()); }

    // ptxas computes a value once for each that it can take within the unrolled loops.
    double distinct_runs(const Expr& index, int thread);

    // The share of a piece of so many bytes that is new, where the next iteration comes back to it.
    double novelty(const Expr& index, int thread, int bits, int64_t bytes);

private:
    double runs(size_t depth) const;
    size_t rolled_depth() const;

    SampleValues& values_;
    std::vector<Loop> loops_;
};

}  // namespace warpglass::estimate
