#include "core/driver/caveats.h"

namespace warpglass {

std::optional<Message> hardware_caveat(Arch arch) {
    if (target_of(arch).run_on_hardware) {
        return std::nullopt;
    }
    return say("Code for {0} has only been assembled and simulated, not run on hardware.", name_of(arch));
}

std::optional<Message> hardware_caveat(const Instruction& row) {
    if (is_run_on_hardware(row)) {
        return std::nullopt;
    }
    return say("This instruction has only been assembled and simulated, not run on hardware.");
}

// A gemm's tiling holds its rows, so the catalogue need not be searched.
std::optional<Message> hardware_caveat(const PathStep& step) {
    if (step.tiling) {
        for (const DepthSegment& segment : step.tiling->depth) {
            if (std::optional<Message> caveat = hardware_caveat(*segment.instruction)) {
                return caveat;
            }
        }
    }
    return std::nullopt;
}

}  // namespace warpglass
