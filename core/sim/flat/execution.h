// What the interpreter asks of a flat program's operations.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::flat {

void execute(machine::Block& block, machine::Warp& warp, const Instruction& instruction);

// For a block in which no warp can go on: lets each test of an mbarrier fail. Returns false once that has led
// nowhere for long.
bool time_out_waits(machine::Block& block);

// Throws if a warp is waiting for the rest of its warpgroup, in such a block.
void check_warpgroup_waits(const machine::Block& block);

}  // namespace warpglass::flat
