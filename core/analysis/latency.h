// About how long a statement keeps one multiprocessor's units busy, in cycles. The figures are throughputs,
// good enough to tell which of two schedules hides more.
#pragma once

#include "core/ir/tile.h"

namespace warpglass {

// From the issue of a load until its tile has landed.
inline constexpr int64_t load_cycles = 800;

// From a wgmma's last product until its threads go on.
inline constexpr int64_t multiply_drain_cycles = 64;

// What L2 gives each multiprocessor.
inline constexpr int64_t global_bytes_a_cycle = 40;
// And what memory gives it, while all the others ask too.
inline constexpr int64_t memory_bytes_a_cycle = 18;
// From the end of one kernel until the next has its first values.
inline constexpr int64_t launch_cycles = 4000;

int64_t tensor_core_cycles(const Target& target, const GemmPlan& plan);

// Until the threads that run it go on. For an AsyncGemm, that is at once.
int64_t thread_cycles(const tile::Kernel& kernel, const Target& target, const tile::Statement& statement);

}  // namespace warpglass
