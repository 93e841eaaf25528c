// A verdict on the first few blocks, to be shown while a long run goes on.
#pragma once

#include <optional>

#include "core/run/problem.h"

namespace warpglass {

// Nothing if the whole run is quick, or if those blocks cannot be judged alone. `run` is the report so far.
// On a GPU the problem's tensors hold its results, and `first_values` what the written ones started from.
std::optional<RunReport> find_first_result(const Report& report, const Problem& problem, RunReport run,
                                           const std::vector<Tensor>& first_values, const Progress& progress);

}  // namespace warpglass
