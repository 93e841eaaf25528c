// The worker's end of core/device/trial.h.
#pragma once

#include "core/device/trial.h"

namespace warpglass {

// On all cores. The builds go to the cache, where the jobs' runs find them.
JobBuilds build_jobs(const std::vector<Job>& jobs);

// `tensors` is empty unless the last answer asked for them. One problem is kept at a time.
TrialResult run_trial(const Trial& trial, const std::vector<Tensor>& tensors);

}  // namespace warpglass
