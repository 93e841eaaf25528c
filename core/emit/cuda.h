// Thread IR printed as one self-contained CUDA file.
#pragma once

#include <string>
#include <vector>

#include "core/ir/launch_plan.h"

namespace warpglass {

struct CudaSource {
    std::string text;
    std::vector<int> source_lines;  // for each line of `text`, the user's line that it comes from, or 0
};

// Each kernel is `extern "C"`, under its own name. `source` is the user's text, quoted in comments.
CudaSource emit_cuda(const LaunchPlan& plan, const std::string& source);

}  // namespace warpglass
