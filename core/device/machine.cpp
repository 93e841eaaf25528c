#include "core/device/machine.h"

#include <array>

namespace warpglass {
namespace {

// Dense float16 operations of one multiprocessor in one clock. Unknown generations have no row.
struct MatrixRate {
    int compute_capability;
    int float16_operations;
};
constexpr std::array<MatrixRate, 7> matrix_rates{
    {{75, 1024}, {80, 2048}, {86, 1024}, {89, 1024}, {90, 4096}, {100, 8192}, {120, 1024}}};

// The PTX of an `a` target runs on its own generation alone; any other runs on all later ones.
bool runs(const Gpu& gpu, const Target& target) {
    return target.name.ends_with('a') ? gpu.compute_capability == target.compute_capability
                                      : gpu.compute_capability >= target.compute_capability;
}

}  // namespace

std::optional<Arch> best_arch(const Gpu& gpu) {
    std::optional<Arch> best;
    for (const Target& target : all_targets()) {
        if (runs(gpu, target)) {
            best = target.arch;
        }
    }
    return best;
}

std::optional<Message> why_cannot_run(const Machine& machine, Arch arch) {
    if (!machine.gpu) {
        return machine.driver.missing.value_or(say("There is no GPU."));
    }
    if (machine.nvrtc.missing) {
        return machine.nvrtc.missing;
    }
    const Gpu& gpu = *machine.gpu;
    if (runs(gpu, target_of(arch))) {
        return std::nullopt;
    }
    if (const std::optional<Arch> best = best_arch(gpu)) {
        return say("The {0} cannot run code for {1}. Choose the target {2}, or run on the simulator.",
                   gpu.name, name_of(arch), name_of(*best));
    }
    return say("The {0} is older than {1}, the oldest target. Run on the simulator.", gpu.name,
               all_targets().front().name);
}

double peak_flops(const Gpu& gpu, DType dtype) {
    const int bits = storage_bits(dtype);
    if (bits < 8 || bits > 32) {
        return 0;
    }
    for (const MatrixRate& rate : matrix_rates) {
        if (rate.compute_capability == gpu.compute_capability) {
            return gpu.clock_hertz * gpu.multiprocessors * rate.float16_operations * 16 / bits;
        }
    }
    return 0;
}

}  // namespace warpglass
