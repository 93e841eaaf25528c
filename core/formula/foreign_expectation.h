// Checks the run of another compiler's kernel against saved values, or a function in the user's Python.
#pragma once

#include "core/formula/expectation.h"
#include "core/run/foreign_run.h"

namespace warpglass::formula {

// As `check` does.
void check_foreign(const ForeignKernel& kernel, const RunOptions& options, const Expectation& expectation,
                   RunReport& run);

}  // namespace warpglass::formula
