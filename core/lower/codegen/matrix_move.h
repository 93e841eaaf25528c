// ldmatrix and stmatrix, for a copy between shared memory and a fragment that is held in 8 x 8 matrices.
#pragma once

#include <optional>

#include "core/layout/partition.h"
#include "core/lower/codegen/site.h"

namespace warpglass {

// Nothing unless the loop is such a copy, and every row that a lane supplies is provably 16 aligned bytes.
std::optional<thread::Block> try_matrix_move(const Site& site, const tile::Parallel& loop,
                                             const Partition& partition, const Expr& thread);

}  // namespace warpglass
