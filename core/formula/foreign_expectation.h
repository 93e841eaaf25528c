// Checks the run of another compiler's kernel against saved values, or a function in the user's Python.
#pragma once

#include "core/formula/expectation.h"
#include "core/run/foreign_run.h"

namespace warpglass::formula {

// As `check` does. Nothing measures such a kernel's roundings, so only those of its dtypes are allowed for.
void check_foreign(const ptx::Launch& launch, const RunOptions& options, const Expectation& expectation,
                   RunReport& run);

}  // namespace warpglass::formula
