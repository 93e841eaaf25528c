// The same kernels, with a clock read at each wait, multiply and access to a tensor, and where the arithmetic
// between them begins.
#pragma once

#include "core/estimate/timeline.h"
#include "core/ir/launch_plan.h"
#include "core/types/tensor.h"

namespace warpglass::profile {

struct Site {
    Span span;  // of several lines of arithmetic, the one that does the most
    estimate::Activity activity = estimate::Activity::work;
    bool multiplies = false;
    bool starts_tma_loads = false;
};

struct StampedBuild {
    LaunchPlan plan;                       // with a record for each launch, after the program's tensors
    std::vector<std::vector<Site>> sites;  // for each launch; the last is its end
};

StampedBuild with_stamps(LaunchPlan plan, const BoundPlan& bound);

struct Stamps {
    estimate::Timeline timeline;                  // its rate is 0 where the block is too brief to tell
    std::vector<std::vector<const Site*>> sites;  // for each lane, those that it came to
};

Stamps read_stamps(const std::vector<Site>& sites, const thread::Kernel& kernel, const Tensor& record);

}  // namespace warpglass::profile
