// Reductions and scans as thread code.
#pragma once

#include "core/lower/site.h"

namespace warpglass {

// Each thread folds its own slots, lanes combine by shuffles, and what is left goes through shared memory.
thread::Block lower_reduce(const Site& site, const tile::Reduce& reduce);

// Doubling steps over two copies in shared memory.
thread::Block lower_scan(const Site& site, const tile::Scan& scan);

}  // namespace warpglass
