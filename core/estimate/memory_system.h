// When a request to L2 and memory is answered.
#pragma once

#include <queue>

#include <algorithm>
#include "core/estimate/gpus.h"
#include "core/estimate/work.h"

namespace warpglass::estimate {

// All in cycles.
class MemorySystem {
public:
    MemorySystem(const Latencies& latencies, double cache_bytes_a_cycle, double memory_bytes_a_cycle)
        : latencies_(latencies), cache_rate_(cache_bytes_a_cycle), memory_rate_(memory_bytes_a_cycle) {}

    // With nothing else in flight.
    double latency_of(const Demand& demand) const;

    // When the last is answered, of so many requests that each wait for the one before. For none, when there
    // is room for the stores.
    double request(double now, const Demand& demand, double share, double round_trips);

    double idle_from() const { return std::max(cache_free_, memory_free_); }

private:
    using Flight = std::pair<double, double>;  // its end, and how long memory is busy with it

    const Latencies& latencies_;
    double cache_rate_;
    double memory_rate_;
    double cache_free_ = 0;
    double memory_free_ = 0;
    double outstanding_ = 0;
    std::priority_queue<Flight, std::vector<Flight>, std::greater<>> flights_;
};

}  // namespace warpglass::estimate
