// Between a loop's body and the operations that are scheduled.
#pragma once

#include "core/lower/context.h"
#include "core/lower/schedule/loop_order.h"

namespace warpglass {

bool is_wgmma(const tile::Statement& statement);

// Why the body must stay as it is written.
std::optional<Message> why_fixed(const tile::For& loop, ThreadRange threads);

// Loads that are issued ahead fill other stages, so they take no part.
std::vector<Operation> operations_of(const tile::Kernel& kernel, const Target& target, const tile::For& loop);

// For a loop with no overlap. Multiplies that follow one another share a wait, and a reduction of a large
// fragment comes before a multiply that does not need that fragment. Nothing if that is the source's order.
std::optional<LoopOrder> order_in_step(const std::vector<Operation>& operations);

// Fragments that no iteration hands on count only while they are alive.
int registers_for(const tile::Kernel& kernel, const tile::For& loop, const LoopOrder& order,
                  const std::vector<Operation>& operations);

tile::Block body_in(const LoopOrder& order, const std::vector<Operation>& operations);

}  // namespace warpglass
