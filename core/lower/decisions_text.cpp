#include "core/lower/decisions_text.h"

#include <fmt/core.h>

namespace warpglass {
namespace {

std::string digits_text(const std::vector<Digit>& digits) {
    std::vector<std::string> parts;
    for (const Digit& digit : digits) {
        parts.push_back(digit.axis == Digit::replica
                            ? fmt::format("{} replicas", digit.extent)
                            : fmt::format("{} x {} on axis {}", digit.extent, digit.stride, digit.axis));
    }
    return "(" + join(parts) + ")";
}

std::string placement_text(const Placement& placement) {
    if (placement.registers) {
        return fmt::format("threads {}, slots {}", digits_text(placement.registers->threads),
                           digits_text(placement.registers->slots));
    }
    if (placement.tensor_memory) {
        return fmt::format("tensor memory, lanes {}, slots {}", digits_text(placement.tensor_memory->threads),
                           digits_text(placement.tensor_memory->slots));
    }
    const int panel = placement.memory.value().panel_bytes;
    return fmt::format("{}, {} x {} bytes",
                       panel == 0 ? "row-major" : fmt::format("panels of {} bytes", panel), placement.stages,
                       size_bytes(*placement.memory));
}

}  // namespace

std::string decisions_text(const std::vector<Lowering>& variants) {
    std::string text;
    for (const PathStep& step : path_of(variants)) {
        text += fmt::format("# line {}: {}\n", step.span.line, join(step.instructions));
    }
    for (const Placement& placement : placements_of(variants)) {
        text += fmt::format("# {}: {}\n", placement.buffer->name, placement_text(placement));
    }
    return text;
}

}  // namespace warpglass
