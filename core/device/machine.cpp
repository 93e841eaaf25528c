#include "core/device/machine.h"

namespace warpglass {
namespace {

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
    for (const Target& target : all_targets()) {
        if (target.compute_capability == gpu.compute_capability) {
            return gpu.clock_hertz * gpu.multiprocessors * 2 *
                   static_cast<double>(target.tensor_products(bits));
        }
    }
    return 0;
}

}  // namespace warpglass
