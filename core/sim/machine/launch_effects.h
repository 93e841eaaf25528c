// The operations that concern the launch and the host: work items, register budgets, printing and assertions.
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

void execute(Block& block, Warp& warp, const op::Leave& leave);
void execute(Block& block, Warp& warp, const op::EnterWorkItems& enter);
void execute(Block& block, Warp& warp, const op::TakeWorkItem& take);
void execute(Block& block, Warp& warp, const op::RegisterBudget& budget);
void execute(Block& block, Warp& warp, const op::Print& print);
void execute(Block& block, Warp& warp, const op::Assert& check);
void execute(Block& block, Warp& warp, const op::ForeignCall& call);

// Throws if a warp is waiting for registers, in a block where no warp can go on.
void check_register_budgets(const Block& block);

}  // namespace warpglass::machine
