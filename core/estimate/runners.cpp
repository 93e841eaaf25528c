#include "core/estimate/runners.h"

#include <algorithm>

namespace warpglass::estimate {

Runners runners_of(ThreadRange threads) {
    Runners runners;
    for (int thread = threads.first; thread < threads.first + threads.count; ++thread) {
        if (thread / warp_size == threads.first / warp_size) {
            runners.lanes.push_back(thread);
        }
        if (thread == threads.first || thread % warp_size == 0) {
            runners.leaders.push_back(thread);
        }
    }
    return runners;
}

Runners those_with(const Runners& all, const Expr& condition, bool truth, SampleValues& values) {
    const auto differs = [&](int thread) { return (values.at(condition, thread) != 0) != truth; };
    Runners chosen = all;
    std::erase_if(chosen.lanes, differs);
    std::erase_if(chosen.leaders, differs);
    if (chosen.lanes.empty() && !chosen.leaders.empty()) {
        const int first = chosen.leaders.front();
        chosen.lanes = runners_of({first, warp_size - (first % warp_size)}).lanes;
        std::erase_if(chosen.lanes, differs);
    } else if (!chosen.lanes.empty() && std::ranges::count(chosen.leaders, chosen.lanes.front()) == 0) {
        chosen.leaders.push_back(chosen.lanes.front());
    }
    return chosen;
}

}  // namespace warpglass::estimate
