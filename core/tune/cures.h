// Fixes for an estimate's findings. Each is applied, compiled and estimated, and is offered with what it
// gains.
#pragma once

#include "core/estimate/estimate.h"

namespace warpglass::tune {

// `options` are those that gave the report. Only the first `findings` get cures. Throws Cancelled.
void add_cures(estimate::Estimate& found, const Report& report, const CompileOptions& options,
               const RunOptions& run = {}, size_t findings = 3);

// Estimates the report on its target's usual GPU, marks its path, and adds the `bottleneck` note with its
// fixes.
std::optional<estimate::Estimate> add_advice(Report& report, const CompileOptions& options,
                                             estimate::Detail detail = estimate::Detail::findings);

}  // namespace warpglass::tune
