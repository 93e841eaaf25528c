// Parallel loops as thread code. Copies, fills and the gathering of a multiply's operands all come this way.
#pragma once

#include "core/layout/partition.h"
#include "core/lower/site.h"

namespace warpglass {

// Steps: the loop itself, and around it the conversion of each fragment that is not where the loop needs it.
thread::Block lower_loop(const Site& site, const tile::Parallel& loop);

// For use within a Step. All the loop's fragments must fit its anchor.
thread::Block lower_fitting_loop(const Site& site, const tile::Parallel& loop);

thread::Block lower_plain_copy(const Site& site, const tile::Region& source, const tile::Region& target);

}  // namespace warpglass
