// The checked build: the same kernels, with a bound on every wait that could last for ever.
#pragma once

#include "core/ir/launch_plan.h"

namespace warpglass {

// Gives each mbarrier wait and each while loop a WatchSite. A kernel that has neither is unchanged.
LaunchPlan with_bounded_waits(LaunchPlan plan);

}  // namespace warpglass
