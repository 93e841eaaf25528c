// A GPU's timings, with what it takes to read them: the work done, the ceilings and the baseline.
#pragma once

#include "core/device/job.h"
#include "core/device/machine.h"
#include "core/run/problem.h"

namespace warpglass {

// `flops` are those of the kernel's gemms, as the reference counts them.
Timing describe_timing(const GpuTiming& measured, const tile::Program& program, const Problem& problem,
                       const Gpu& gpu, const std::optional<PlainGemm>& gemm, double flops);

}  // namespace warpglass
