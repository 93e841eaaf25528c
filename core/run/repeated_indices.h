// Seeded indices of stores are distinct, so that a result can be judged. Real ones may not be, so the
// simulator also looks for the races that equal ones would bring.
#pragma once

#include <vector>

#include "core/run/problem.h"

namespace warpglass {

// Warnings, which hold only if the kernel has no race on the problem's own tensors. `work` is the reference's
// on every block, or 0 if that is not known. The problem is left as it was.
std::vector<Diagnostic> try_repeated_indices(const Report& report, Problem& problem, int64_t work,
                                             const Progress& progress);

}  // namespace warpglass
