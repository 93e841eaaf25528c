// Runs one block of a kernel in tile IR.
//
// Threads go in step, as one task. A role, or a branch in which only some threads wait at a barrier, becomes
// a task of its own; tasks take turns a statement at a time as far as RoleOrder lets them, and a task's
// threads rejoin the others at the next statement that touches memory. The iterations of a Parallel are
// distributed to the threads in order, and whatever depends on that choice is marked.
#pragma once

#include <array>

#include "core/sim/reference/block_memory.h"
#include "core/sim/reference/observer.h"

namespace warpglass::reference {

// Where the blocks of a cluster reach one another, the first stands for all and the others do nothing.
// Throws UserError for a fault of the kernel's, and Cancelled.
Tally run_block(const Device& device, const tile::Kernel& kernel, const std::array<int64_t, 3>& block,
                const Observer* observer = nullptr);

}  // namespace warpglass::reference
