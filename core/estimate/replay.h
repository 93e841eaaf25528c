// Runs a trace on one multiprocessor, event by event, in as many blocks as are resident. Each unit serves
// its requests in turn.
#pragma once

#include <functional>
#include <map>

#include "core/estimate/trace.h"

namespace warpglass::estimate {

// The busiest multiprocessor, with its share of what all use.
struct Multiprocessor {
    const Gpu* gpu = nullptr;
    int resident = 1;
    int64_t tiles = 1;
    bool is_persistent = false;
    double cache_bytes_a_cycle = 0;
    double memory_bytes_a_cycle = 0;
};

// For asking what the time would be without something. It may change either demand of a work.
using Relief = std::function<void(const Work& work, Demand& demand, Demand& in_flight)>;

struct Replay {
    double cycles = 0;
    // Of the warps that lead. A wait is at the line of what it waits for.
    std::map<std::pair<int, Activity>, double> times;
    Timeline timeline;  // where it is asked for
};

Replay replay(const Trace& trace, const Multiprocessor& multiprocessor, const Relief& relief = {},
              bool draws = false);

}  // namespace warpglass::estimate
