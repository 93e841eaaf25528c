// Tensor memory: its allocation, tcgen05.ld and tcgen05.st, and the TMEM columns of a tcgen05.mma. A multiply
// counts as unfinished until a commit has told an mbarrier of it, and a move until its warp's wait.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

void execute(Block& block, Warp& warp, const op::TensorMemoryControl& control);
void move_tmem_columns(Block& block, Warp& warp, const op::MatrixMove& move);

// Where the rows of a multiply's operand lie.
struct TmemRows {
    uint8_t* first = nullptr;
    int64_t lane_bytes = 0;
    int m = 0;

    uint8_t* of(int row) const;
};

// Checks the access of a multiply with m rows to so many columns, which it reads or accumulates in.
TmemRows claim_rows(Block& block, Warp& warp, const Place& place, int m, int columns, bool is_folded = false);

// Throws if a block has ended with its tensor memory allocated.
void check_tensor_memory_released(const Block& block);

}  // namespace warpglass::machine
