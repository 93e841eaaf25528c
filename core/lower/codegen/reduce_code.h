// Reductions as thread code.
#pragma once

#include "core/lower/codegen/site.h"

namespace warpglass {

// Each thread folds its own slots, lanes combine by shuffles, and what is left goes through shared memory.
thread::Block lower_reduce(const Site& site, const tile::Reduce& reduce);

}  // namespace warpglass
