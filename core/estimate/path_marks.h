// What the estimate has to say of the steps of the instruction path.
#pragma once

#include "core/estimate/estimate.h"

namespace warpglass::estimate {

// Gives the steps their shortfalls. Those of a line with no step go to the kernel's own, which is put first
// if the path has none.
void mark_path(std::vector<PathStep>& path, Span kernel, const Estimate& found);

// Nothing better was passed over, and nothing is wasted.
bool is_at_its_best(const PathStep& step);

}  // namespace warpglass::estimate
