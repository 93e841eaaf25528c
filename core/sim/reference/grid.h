// Runs many blocks of a kernel, on several host threads where their order cannot matter.
#pragma once

#include <array>
#include <functional>

#include "core/sim/reference/block_memory.h"

namespace warpglass::reference {

// Blocks are numbered x first.
struct Grid {
    std::array<int64_t, 3> extents{};

    Grid(const tile::Kernel& kernel, const ScalarValues& scalars);

    int64_t blocks() const;
    std::array<int64_t, 3> coordinates(int64_t block) const;
};

struct BlockRun {
    int64_t count = 0;
    std::function<int64_t(int64_t)> block_at;                   // the blocks, by position in [0, count)
    std::function<void(int64_t block, const Tally&)> finished;  // one call at a time
    std::function<void(int64_t block)> failed;  // for the block whose fault is thrown; may be empty
    int threads = 1;                            // 0 is one for each core
    Message activity;
};

// Throws the fault of the earliest block that has one.
void run_blocks(const Device& device, const tile::Kernel& kernel, const BlockRun& run);

}  // namespace warpglass::reference
