// A seeded generator of valid kernels: any shapes, dtypes, threads, stages, slices, scopes and targets.
#pragma once

#include <cstdint>
#include <string>

#include "core/isa/target.h"

namespace warpglass {

struct RandomKernel {
    std::string text;
    Arch arch = Arch::sm_90a;
};

RandomKernel random_gemm(uint32_t seed);

// A chain of copies, fills, loops and reductions through shared buffers and fragments.
RandomKernel random_movement(uint32_t seed);

// A pipelined loop of several gemms, with other work that depends on them in any way.
RandomKernel random_loop(uint32_t seed);

// Warp roles that hand stages to each other through the author's own mbarriers.
RandomKernel random_roles(uint32_t seed);

}  // namespace warpglass
