// The one table of GPUs that a time can be estimated for.
#pragma once

#include <span>
#include <string_view>

#include "core/isa/target.h"

namespace warpglass::estimate {

// In cycles, with nothing else running.
struct Latencies {
    double shared = 0;
    double shuffle = 0;
    double barrier = 0;
    double mbarrier = 0;         // of a wait that passes
    double cluster_barrier = 0;  // there and back, so an arrival in another block takes half

    double proxy_fence = 0;
    double mma_sync = 0;    // to the next that needs its result
    double wgmma = 0;       // from its last product until its threads go on
    double tma_issue = 0;   // for one box
    double cache = 0;       // L2
    double memory = 0;      // of one line
    double memory_box = 0;  // of the slowest of 64 lines
    double block = 0;       // from a block's end to the start of the next in its place
};

// Of one multiprocessor.
struct Rates {
    double port_bytes_a_cycle = 0;  // from L2. TMA also takes a cycle for each row
    double queued_multiplies = 0;   // wgmmas that a warp can issue before the first is done
    double wgmma_hindrance = 0;     // the share of their rate that other instructions lose beside one
    double outside_byte_cost = 0;   // in bytes of L2, for the part of a box that lies past its tensor
    double cycles_a_block = 0;      // between the starts of blocks
    double cycles_a_warp = 0;       // the same, where that is more
};

struct Gpu {
    std::string_view name;
    Arch arch = Arch::sm_90a;
    int multiprocessors = 0;
    double hertz = 0;
    double tensor_hertz = 0;  // once the tensor cores are in use
    double read_bytes_a_second = 0;
    double copy_bytes_a_second = 0;  // read and written together
    double cache_bytes_a_second = 0;
    double float16_flops = 0;   // of dense multiplies on random values, which the power limit holds back
    double mma_sync_share = 1;  // of that rate
    double launch_seconds = 0;  // within a CUDA graph
    double start_seconds =
        0;  // that a short read from memory takes beyond the launch, its latency and its bytes
    Latencies latencies;
    Rates rates;
    bool is_measured = false;
};

std::span<const Gpu> all_gpus();
const Gpu& usual_gpu(Arch arch);

// The one that the driver calls so, such as "NVIDIA H100 80GB HBM3", else the usual one.
const Gpu& nearest_gpu(std::string_view device, Arch arch);

// Code for an older target runs through its PTX.
bool can_run(const Gpu& gpu, Arch arch);

}  // namespace warpglass::estimate
