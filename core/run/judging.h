// Brings the reference's judgement into a run's report.
#pragma once

#include "core/run/run.h"
#include "core/sim/reference/reference.h"

namespace warpglass {

void add_judgement(const Reference& reference, const std::vector<Tensor>& results, RunReport& run);

// They are moved, so the reference can judge no more.
void take_expected_values(Reference& reference, const std::vector<Tensor>& results, RunReport& run);

}  // namespace warpglass
