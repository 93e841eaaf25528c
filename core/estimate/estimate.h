// How long a compiled kernel takes, what limits it and at which lines, with no GPU.
#pragma once

#include "core/driver/compile.h"
#include "core/estimate/gpus.h"

namespace warpglass::estimate {

enum class Limit : uint8_t { tensor_cores, memory, shared_memory, arithmetic, latency, parallelism, launch };

std::string_view name_of(Limit limit);  // "tensor-cores"
Message title_of(Limit limit);

struct LineShare {
    Span span;
    double share = 0;  // of the time
    Message reason;
};

struct Estimate {
    const Gpu* gpu = nullptr;
    double seconds = 0;
    double floor_seconds = 0;  // to move the touched elements once, or to multiply at the full rate
    Limit limit = Limit::launch;
    std::vector<LineShare> lines;                // the largest first
    std::vector<std::pair<Limit, double>> busy;  // the share of the time for which each kind of unit works
    std::vector<Span> guessed_loops;
};

// Throws UserError where a size has no value.
Estimate estimate(const Report& report, const Gpu& gpu);

// On the target's usual GPU. Nothing where the kernel did not compile or a size has no value.
std::optional<Estimate> usual_estimate(const Report& report);

// What the estimate does not know.
std::vector<Message> caveats_of(const Estimate& found);

// A note at the line most to blame, unless the kernel is near its floor or a loop's length was guessed.
std::optional<Diagnostic> bottleneck_of(const Estimate& found);

}  // namespace warpglass::estimate
