// From the command line's options to a run, for the commands that run a kernel.
#pragma once

#include <functional>
#include <optional>

#include "app/cli/options.h"
#include "core/formula/expectation.h"

namespace warpglass::cli {

RunOptions run_options_from(const Options& options);

// With the GPU's target, where the run is on one and no target was given.
CompileOptions compile_options_from(const Options& options, const RunOptions& run);

std::map<std::string, Tensor> read_inputs_for(const Report& report, const Options& options);

// For a command that has not compiled the file yet.
std::map<std::string, Tensor> read_inputs(const Options& options);

using DTypeOfTensor = std::function<std::optional<DType>(const std::string& name)>;
formula::Expectation read_expectation(const Options& options, const DTypeOfTensor& dtype_of);

// For an option that changes the sizes. Throws a `usage` UserError.
void refuse_fixed_shapes(const Options& options, const char* option);

// Adds the run's diagnostics to the report's. The tensors of a failed run are written too: they show the
// damage.
std::optional<RunReport> run_with_files(Report& report, RunOptions run_options, const Options& options);

}  // namespace warpglass::cli
