// A file that defines no kernel stands for one that it launches.
#pragma once

#include "app/cli/options.h"

namespace warpglass::cli {

// If the one file named is such a launcher, the options now name the kernel's file, with the launcher as its
// caller.
Options following_launcher(Options options);

}  // namespace warpglass::cli
