// The thread-level simulator: executes thread IR a warp at a time, and checks addresses and ordering.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/support/diagnostic.h"
#include "core/support/progress.h"
#include "core/types/tensor.h"

namespace warpglass {

struct SimulatorOptions {
    // For a plan of one launch: the blocks to run, numbered x first. Absent: all.
    std::optional<std::vector<int64_t>> blocks;
    Progress progress;
};

struct Simulation {
    std::vector<Diagnostic> diagnostics;  // races, deadlocks, overruns and time-outs
    bool finished = true;                 // a race does not stop the run, so that its damage can be shown
    int64_t blocks_run = 0;
};

// `tensors` are the plan's, and are updated in place.
Simulation simulate(const LaunchPlan& plan, const BoundPlan& bound, std::vector<Tensor>& tensors,
                    const SimulatorOptions& options);

}  // namespace warpglass
