#include "core/estimate/memory_system.h"

#include <cmath>

#include "core/layout/banks.h"

namespace warpglass::estimate {

// A request waits for the slowest of its lines.
double MemorySystem::latency_of(const Demand& demand) const {
    constexpr double box_lines = 64;
    const double lines =
        std::clamp(demand.read_bytes / std::max(demand.waits, 1.0) / bank_line_bytes, 1.0, box_lines);
    const double far =
        std::lerp(latencies_.memory, latencies_.memory_box, std::log(lines) / std::log(box_lines));
    return std::lerp(
        latencies_.cache, far,
        demand.read_bytes > 0 ? std::clamp(demand.missing_bytes / demand.read_bytes, 0.0, 1.0) : 0);
}

// Under load, memory's latency is the hypotenuse of the idle one and of the time to serve all that is in
// flight (tests/benchmarks/micro.py checks this). L2's stays as it is until L2 is full.
double MemorySystem::request(double now, const Demand& demand, double share, double round_trips) {
    for (; !flights_.empty() && flights_.top().first <= now; flights_.pop()) {
        outstanding_ -= flights_.top().second;
    }
    const double service = share * demand.amounts[Unit::memory] / memory_rate_;
    cache_free_ = std::max(cache_free_, now) + (share * demand.amounts[Unit::cache] / cache_rate_);
    memory_free_ = std::max(memory_free_, now) + service;
    const double own = service / std::max(round_trips, 1.0);
    outstanding_ += own;
    const double latency = std::hypot(round_trips > 0 ? latency_of(demand) : latencies_.memory, outstanding_);
    const double end = std::max(now + (round_trips * latency), idle_from());
    flights_.emplace(round_trips > 0 ? end : std::max(end, now + latency), own);
    return round_trips > 0 ? end : idle_from() - latencies_.memory;
}

}  // namespace warpglass::estimate
