// Parallel loops as thread code. Copies, fills and the gathering of a multiply's operands all come this way.
#pragma once

#include "core/layout/partition.h"
#include "core/lower/codegen/site.h"

namespace warpglass {

// For use within a Step.
thread::Block lower_loop(const Site& site, const tile::Parallel& loop);

}  // namespace warpglass
