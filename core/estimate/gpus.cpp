#include "core/estimate/gpus.h"

#include <algorithm>
#include <array>

namespace warpglass::estimate {
namespace {

// By tests/benchmarks/micro.py.
constexpr Gpu h200{"h200",   Arch::sm_90a,       132, 1.945e9, 4.132e12, 9.185e12, 825.2e12, 0.711,
                   0.611e-6, {32, 20, 294, 698}, true};

// From the maker's data sheet, and the shares of such figures that an H200 reaches.
constexpr Gpu published(std::string_view name, Arch arch, int multiprocessors, double hertz, double memory,
                        double flops) {
    constexpr double h200_memory = 4.8e12;
    constexpr double h200_flops = 989e12;
    return {name,
            arch,
            multiprocessors,
            hertz,
            memory * h200.memory_bytes_a_second / h200_memory,
            h200.cache_bytes_a_second * multiprocessors * hertz / (h200.multiprocessors * h200.hertz),
            flops * h200.float16_flops / h200_flops,
            arch == Arch::sm_90a ? h200.mma_sync_share : 1,
            h200.launch_seconds,
            h200.latencies};
}

constexpr std::array gpus{
    h200,
    published("h100", Arch::sm_90a, 132, 1.98e9, 3.35e12, 989e12),
    published("t4", Arch::sm_75, 40, 1.59e9, 0.32e12, 65e12),
    published("a100", Arch::sm_80, 108, 1.41e9, 2.039e12, 312e12),
    published("a10", Arch::sm_86, 72, 1.695e9, 0.6e12, 125e12),
    published("rtx4090", Arch::sm_89, 128, 2.52e9, 1.008e12, 165e12),
    published("b200", Arch::sm_100a, 148, 1.965e9, 8e12, 2250e12),
    published("rtx5090", Arch::sm_120a, 170, 2.407e9, 1.792e12, 210e12),
};

}  // namespace

std::span<const Gpu> all_gpus() {
    return gpus;
}

const Gpu& usual_gpu(Arch arch) {
    return *std::ranges::find(gpus, arch, &Gpu::arch);
}

bool can_run(const Gpu& gpu, Arch arch) {
    return arch == gpu.arch || (!name_of(arch).ends_with('a') && arch < gpu.arch);
}

}  // namespace warpglass::estimate
