// Finds whether a kernel's blocks are independent, by running all of them cut down to what computes the
// addresses in the tensors that they write. The same run counts the multiplies.
#pragma once

#include <optional>
#include <vector>

#include "core/sim/reference/block_memory.h"

namespace warpglass::reference {

struct Survey {
    // Why some blocks cannot stand for all; nothing if no two touch one element of a tensor that is written.
    std::optional<Message> dependence;
    std::vector<int64_t> ragged_blocks;  // a few that touch another amount than the first block does
    double flops = 0;                    // 0 where the multiplies could not be counted
};

Survey survey(Device& device, const tile::Kernel& kernel);

}  // namespace warpglass::reference
