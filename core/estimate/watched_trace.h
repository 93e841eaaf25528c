// The trace of a block of another compiler's kernel, from running it on the simulator. Each warp is a stream.
#pragma once

#include "core/estimate/ptx_costs.h"
#include "core/estimate/trace.h"
#include "core/xray/watched_run.h"

namespace warpglass::estimate {

inline constexpr int64_t most_watched_work = 64'000'000;

struct WatchedTrace {
    Trace trace;
    double work = 0;
};

// `shares` are as in Reach, by array. Throws UserError where the block meets a fault or is too long.
WatchedTrace watch_block(xray::WatchedRun& run, const ForeignCode& code, const Indices& block, const Gpu& gpu,
                         const std::vector<std::optional<StatementCost>>& costs,
                         const std::map<int, double>& shares);

}  // namespace warpglass::estimate
