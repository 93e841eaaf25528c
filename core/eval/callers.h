// What a project's other files say of a kernel: which they launch, and with what values.
#pragma once

#include <string>
#include <vector>

#include "core/eval/front_end.h"

namespace warpglass {

struct ProjectCall {
    std::string file;  // empty if there is no call
    Settings values;   // a launcher's is empty where only running it could give the value
};

// The first call of `options.kernel` that `options.caller` makes, or else any file of the
// project around `options.file`. The files that gave them are noted in `seen`.
ProjectCall call_in_project(const FrontEndOptions& options, ModuleFiles& seen);

struct LaunchedKernel {
    std::string path;
    std::string name;
    int line = 0;
};

// The kernels of other files that this one calls, and then those that it only imports. None if it defines a
// kernel itself, or cannot be read. `source` is its bytes.
std::vector<LaunchedKernel> launched_kernels(const std::string& source, const FrontEndOptions& options);

}  // namespace warpglass
