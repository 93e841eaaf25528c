// The candidates of a space as our compiler and the time model see them. It needs no GPU.
#pragma once

#include "core/estimate/gpus.h"
#include "core/tune/tuning.h"

namespace warpglass::tune {

// Each is `estimated` or `pruned`, and the start is the first. Of a large space it takes a seeded sample, and
// then the neighbours of the best. Throws Cancelled.
std::vector<Candidate> predict_candidates(const std::string& source, const TuneOptions& options,
                                          const Space& space, Arch arch, const estimate::Gpu& gpu);

}  // namespace warpglass::tune
