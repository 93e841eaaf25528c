// Chooses who runs each iteration of a parallel loop.
#pragma once

#include <vector>

#include "core/layout/partition.h"
#include "core/lower/site.h"

namespace warpglass {

struct LoopChoice {
    Partition partition;
    std::vector<BufferRef> misfits;  // fragments whose elements are in other threads than the loop needs
};

// Follows the fragment that leaves the fewest misfits; with none to follow, deals out the widest runs that
// memory allows.
LoopChoice choose_partition(const Site& site, const tile::Parallel& loop);

// The neighbouring iterations that a thread runs in consecutive slots: a power of two.
int run_of(const RegisterLayout& layout);

}  // namespace warpglass
