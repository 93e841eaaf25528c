// The elements of a buffer that each iteration of a parallel loop names, where they are known before it runs.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/tile_walk.h"

namespace warpglass {

// Rewrites the body so that its indices into `buffer` use no name that the body binds: names are replaced by
// their values, and short serial loops are written out. Each element is then listed once. Nothing if an index
// is found only as the iteration runs, if there are many, or if one that is written may be another too.
std::optional<std::vector<tile::Access>> name_elements(tile::Parallel& loop, const BufferRef& buffer);

}  // namespace warpglass
