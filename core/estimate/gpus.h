// The one table of GPUs that a time can be estimated for.
#pragma once

#include <span>
#include <string_view>

#include "core/isa/target.h"

namespace warpglass::estimate {

// In cycles, with nothing else running.
struct Latencies {
    double shared = 0;
    double barrier = 0;
    double cache = 0;  // L2
    double memory = 0;
};

struct Gpu {
    std::string_view name;
    Arch arch = Arch::sm_90a;
    int multiprocessors = 0;
    double hertz = 0;
    double memory_bytes_a_second = 0;
    double cache_bytes_a_second = 0;
    double float16_flops = 0;   // of dense multiplies on random values, which the power limit holds back
    double mma_sync_share = 1;  // of that rate
    double launch_seconds = 0;  // within a CUDA graph
    Latencies latencies;
    bool is_measured = false;
};

std::span<const Gpu> all_gpus();
const Gpu& usual_gpu(Arch arch);

// Code for an older target runs through its PTX.
bool can_run(const Gpu& gpu, Arch arch);

}  // namespace warpglass::estimate
