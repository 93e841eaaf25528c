// What a run starts from: the values that bind at launch, and the tensors.
#pragma once

#include <vector>

#include "core/report/run.h"

namespace warpglass {

struct Problem {
    BoundPlan bound;
    std::vector<Tensor> tensors;
};

// The shapes of the inputs give the sizes that `--set` does not. Seeded floats have the standard
// deviation `spread`. Throws UserError.
Problem pose_problem(const Report& report, const RunOptions& options, double spread = 1);

}  // namespace warpglass
