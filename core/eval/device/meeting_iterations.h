// Iterations of a T.Parallel that meet in one element of a fragment, which one of them writes. No layout can
// give such an element to both, so the loop keeps the meaning that it has in Python in another way.
#pragma once

#include <set>

#include "core/eval/device/reducers.h"

namespace warpglass::eval {

// Only iterations that agree in all the loop's other variables can meet. With `under_conditions`, an access
// counts only in the iterations that the conditions around it let through.
std::set<Var> meeting_axes(const tile::Parallel& loop, const BufferRef& fragment, bool under_conditions);

// Moves a repeated store before the loop, or makes the axes serial. Returns the fragments that are to be
// updated as reducers instead, the author's own included.
Reducers order_meeting_iterations(Interpreter& in, tile::Parallel& loop);

}  // namespace warpglass::eval
