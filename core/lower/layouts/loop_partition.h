// Chooses who runs each iteration of a parallel loop.
#pragma once

#include <vector>

#include "core/analysis/uniformity.h"
#include "core/layout/partition.h"
#include "core/lower/decisions.h"

namespace warpglass {

struct LoopChoice {
    Distribution distribution;
    std::vector<BufferRef> misplaced;  // fragments whose elements are in other threads than the loop needs
};

// Follows the fragment that leaves the fewest misplaced; with none to follow, takes the widest runs that
// memory allows.
LoopChoice choose_distribution(const tile::Kernel& kernel, const Rules& rules, const Uniformity& uniformity,
                               const tile::Parallel& loop, ThreadRange threads);

// What the loop's own Distribution comes to.
Partition partition_of(const tile::Kernel& kernel, const Uniformity& uniformity, const tile::Parallel& loop,
                       ThreadRange threads);

struct Iterations {
    tile::Parallel loop;
    Distribution* distribution = nullptr;  // in the statement; null if its threads run no loop
};

Iterations iterations_of(tile::Statement& statement);

}  // namespace warpglass
