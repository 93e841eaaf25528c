// From a run's race, deadlock or uninitialised read to the edit that cures it. The symptom seldom names the
// mistake, so the usual mistakes are undone one at a time, until the kernel runs clean on the simulator.
#pragma once

#include "core/run/run.h"

namespace warpglass::debug {

// Where one edit cures all the errors, they become one, with the cause, that edit, and the others as related
// places. `compiled_with` made the report, and `options` are the run's. Throws only Cancelled.
void add_repair(std::vector<Diagnostic>& diagnostics, const Report& report,
                const CompileOptions& compiled_with, const RunOptions& options);

}  // namespace warpglass::debug
