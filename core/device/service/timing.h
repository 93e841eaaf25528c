// Times a job beside the vendor's library. After a warm-up, their samples alternate.
#pragma once

#include <optional>
#include <vector>

#include "core/device/job.h"
#include "core/types/tensor.h"

namespace warpglass {

// Leaves in `tensors` the result of one run.
GpuTiming time_job(const Job& job, std::vector<Tensor>& tensors, const std::optional<PlainGemm>& baseline);

}  // namespace warpglass
