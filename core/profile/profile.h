// Where a kernel's time goes on a GPU, by clock reads in the kernel itself. It needs no performance counters.
#pragma once

#include "core/estimate/estimate.h"
#include "core/estimate/timeline.h"
#include "core/run/run.h"

namespace warpglass::profile {

struct Profile {
    std::string device;
    double seconds = 0;           // of the kernel as it is
    double stamped_seconds = 0;   // and with the clock reads, timed in turns with it
    estimate::Estimate expected;  // on the nearest GPU that has an estimate
    estimate::Limit limit = estimate::Limit::launch;
    std::vector<estimate::LineShare> lines;  // the largest first
    estimate::Timeline timeline;             // of the longest launch
};

// Of the options, it takes the inputs, the seed, the launcher and the progress. Throws UserError and
// Cancelled.
Profile profile_kernel(const Report& report, RunOptions options);

}  // namespace warpglass::profile
