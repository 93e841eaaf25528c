// Times a job beside the vendor's library.
//
// A sample is a few milliseconds of launches, replayed as one graph between two events, so that the host's
// launch gaps are not in it. Launches rotate through copies of the tensors that together overflow the L2
// cache. After a warm-up, samples of the job and of the baseline alternate, so both meet the same clocks.
#pragma once

#include <optional>
#include <vector>

#include "core/device/job.h"
#include "core/types/tensor.h"

namespace warpglass {

// Leaves in `tensors` the result of one run.
GpuTiming time_job(const Job& job, std::vector<Tensor>& tensors, const std::optional<PlainGemm>& baseline);

}  // namespace warpglass
