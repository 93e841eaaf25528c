// `run` for a kernel of another compiler: FILE.ptx or FILE.cu, with its launch.
#pragma once

#include "app/cli/outcome.h"

namespace warpglass::cli {

// Whether the options name such a file, or a launch.
bool names_foreign_kernel(const Options& options);

Status foreign_command(const Options& options);

}  // namespace warpglass::cli
