// A gemm's plan while it is being chosen.
#pragma once

#include <vector>

#include "core/lower/decisions.h"

namespace warpglass {

struct GemmChoice {
    GemmTiling tiling;
    std::vector<PassedOver> passed_over;
    std::vector<Diagnostic> diagnostics;
};

}  // namespace warpglass
