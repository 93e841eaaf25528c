// `run` for a kernel of another compiler: FILE.ptx or FILE.cu, with its launch.
#pragma once

#include "app/cli/outcome.h"

namespace warpglass::cli {

// Whether the options name such a file, or a launch.
bool names_foreign_kernel(const Options& options);

// Throws a `usage` UserError for a command or an option that does not suit such a kernel.
void check_foreign_options(const Options& options);

Status run_foreign_command(const Options& options);

}  // namespace warpglass::cli
