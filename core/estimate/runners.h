// The threads that run a statement, by a sample of them.
#pragma once

#include "core/estimate/sample_values.h"
#include "core/ir/thread.h"

namespace warpglass::estimate {

struct Runners {
    std::vector<int> lanes;    // of one warp that stands for all
    std::vector<int> leaders;  // the first thread of each warp

    int threads() const { return static_cast<int>(lanes.size() * leaders.size()); }
};

Runners runners_of(ThreadRange threads);

// Those of `all` for which the condition is `truth`.
Runners those_with(const Runners& all, const Expr& condition, bool truth, SampleValues& values);

}  // namespace warpglass::estimate
