// The simulator or the reference behind a worker, which may be on a larger machine. The worker is sent the
// source and compiles it itself; it runs only if that gives the CUDA that we have. The client then asks again
// and again how the run stands, which brings it the progress and the first result.
#pragma once

#include <string>

#include "core/run/run.h"

namespace warpglass {

// As run_kernel, through `options.via`, which becomes the result's `device`. `compiled_with` made the report.
// Throws UserError where the worker fails, and Cancelled.
RunReport simulate_remotely(const Report& report, const CompileOptions& compiled_with,
                            const RunOptions& options);

// The same, with a failure among the result's diagnostics. Throws only Cancelled.
RunReport run_through_launcher(const Report& report, const CompileOptions& compiled_with,
                               const RunOptions& options);

// The worker's end.
std::string answer_simulation(const std::string& request);

}  // namespace warpglass
