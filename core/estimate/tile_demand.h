// What one block of the source's grid asks of the GPU. Each statement is looked at once, in the middle
// iteration of its loops and in a block from the middle of the grid, and counts as often as it runs.
#pragma once

#include <map>

#include "core/estimate/gpus.h"
#include "core/ir/launch_plan.h"

namespace warpglass::estimate {

// The first four are in cycles of a multiprocessor, `cache` is in bytes, and `path` is in the cycles that the
// slowest warp would take if it were alone.
enum class Unit : uint8_t { issue, special, shared, tensor, cache, path };
inline constexpr size_t unit_count = 6;

struct LineDemand {
    Span span;
    std::array<double, unit_count> amounts{};
    double instructions = 0;  // of one thread
    double waits = 0;         // for global memory, one after another
    int bank_ways = 1;

    double& operator[](Unit unit) { return amounts.at(static_cast<size_t>(unit)); }
    double operator[](Unit unit) const { return amounts.at(static_cast<size_t>(unit)); }
};

struct Traffic {
    double used_bytes = 0;
    double moved_bytes = 0;  // to or from memory, if L2 kept nothing
};

struct TrafficKey {
    BufferRef tensor;
    bool writes = false;
    int line = 0;

    auto operator<=>(const TrafficKey&) const = default;
};

struct TileDemand {
    std::map<int, LineDemand> lines;
    std::map<TrafficKey, Traffic> traffic;
    double float16_flops = 0;  // as long as its multiplies take, at the best instruction's rate
    double rated_flops = 0;    // and at the rate of the instructions that it has
    int registers = 0;         // of a thread, about
    std::vector<Span> guessed_loops;
};

// A loop whose length comes from data is taken to run so often.
inline constexpr int64_t guessed_trips = 8;

TileDemand demand_of(const thread::Kernel& kernel, const Gpu& gpu, const ScalarValues& scalars,
                     const std::array<int64_t, 3>& grid);

}  // namespace warpglass::estimate
