#include "core/estimate/gpus.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace warpglass::estimate {
namespace {

// By tests/benchmarks/micro.py. Where its runs differ, this is their median.
constexpr Latencies hopper_latencies{.shared = 32,
                                     .shuffle = 24,
                                     .barrier = 20,
                                     .mbarrier = 41,
                                     .cluster_barrier = 327,
                                     .proxy_fence = 34,
                                     .mma_sync = 25,
                                     .wgmma = 66,
                                     .tma_issue = 64,
                                     .cache = 293,
                                     .memory = 693,
                                     .memory_box = 1135,
                                     .block = 330};

constexpr Gpu h200{.name = "h200",
                   .arch = Arch::sm_90a,
                   .multiprocessors = 132,
                   .hertz = 1.945e9,
                   .tensor_hertz = 1.813e9,
                   .read_bytes_a_second = 4.598e12,
                   .copy_bytes_a_second = 4.131e12,
                   .cache_bytes_a_second = 9.096e12,
                   .float16_flops = 825e12,
                   .mma_sync_share = 0.68,
                   .launch_seconds = 0.656e-6,
                   .start_seconds = 1.05e-6,
                   .latencies = hopper_latencies,
                   .rates = {.port_bytes_a_cycle = 92,
                             .queued_multiplies = 14,
                             .wgmma_hindrance = 0.8,
                             .outside_byte_cost = 1.56,
                             .cycles_a_block = 157,
                             .cycles_a_warp = 9.5},
                   .is_measured = true};

constexpr Gpu h100{.name = "h100",
                   .arch = Arch::sm_90a,
                   .multiprocessors = 132,
                   .hertz = 1.945e9,
                   .tensor_hertz = 1.85e9,
                   .read_bytes_a_second = 3.155e12,
                   .copy_bytes_a_second = 3.018e12,
                   .cache_bytes_a_second = 7.74e12,
                   .float16_flops = 850e12,
                   .mma_sync_share = 0.67,
                   .launch_seconds = 0.656e-6,
                   .start_seconds = 1.28e-6,
                   .latencies = hopper_latencies,
                   .rates = {.port_bytes_a_cycle = 82,
                             .queued_multiplies = 14,
                             .wgmma_hindrance = 0.8,
                             .outside_byte_cost = 1.22,
                             .cycles_a_block = 157,
                             .cycles_a_warp = 9.5},
                   .is_measured = true};

// From the maker's data sheet, and the shares of such figures that an H100 reaches.
constexpr Gpu published(std::string_view name, Arch arch, int multiprocessors, double hertz, double memory,
                        double flops) {
    constexpr double h100_memory = 3.35e12;
    constexpr double h100_flops = 989e12;
    return {name,
            arch,
            multiprocessors,
            hertz,
            hertz,
            memory * h100.read_bytes_a_second / h100_memory,
            memory * h100.copy_bytes_a_second / h100_memory,
            h100.cache_bytes_a_second * multiprocessors * hertz / (h100.multiprocessors * h100.hertz),
            flops * h100.float16_flops / h100_flops,
            1,
            h100.launch_seconds,
            h100.start_seconds,
            h100.latencies,
            h100.rates};
}

constexpr std::array gpus{
    h200,
    h100,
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

const Gpu& nearest_gpu(std::string_view device, Arch arch) {
    std::string name;
    for (const unsigned char letter : device) {
        name.append(letter != ' ' ? 1 : 0, static_cast<char>(std::tolower(letter)));
    }
    const auto* const found = std::ranges::find_if(
        gpus, [&](const Gpu& gpu) { return name.find(gpu.name) != std::string::npos && can_run(gpu, arch); });
    return found != gpus.end() ? *found : usual_gpu(arch);
}

bool can_run(const Gpu& gpu, Arch arch) {
    return arch == gpu.arch || (!name_of(arch).ends_with('a') && arch < gpu.arch);
}

}  // namespace warpglass::estimate
