// `--each` and `--awkward`: one command, for several values of its parameters.
#pragma once

#include "app/cli/outcome.h"

namespace warpglass::cli {

// With neither option, it only calls `command`.
Status for_each_setting(const Options& options, Status (*command)(const Options&));

}  // namespace warpglass::cli
