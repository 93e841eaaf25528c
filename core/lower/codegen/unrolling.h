// Whether a thread's share of a parallel loop is unrolled. NVRTC's time grows faster than the code, and
// reaches minutes at a few thousand guarded loads.
#pragma once

#include "core/ir/tile.h"

namespace warpglass {

// The share is `runs` runs of `length` iterations.
bool is_worth_unrolling(const tile::Kernel& kernel, const tile::Parallel& loop, int runs, int length);

}  // namespace warpglass
