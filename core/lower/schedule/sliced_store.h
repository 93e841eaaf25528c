// An accumulator leaves in slices of columns. While TMA stores one, the threads write the next, and each
// warpgroup sends its own rows, so that it can start its next tile without waiting for the others.
#pragma once

#include <optional>

#include "core/lower/context.h"

namespace warpglass {

struct SlicedStore {
    tile::Sequence in_place;
    tile::Block opening;     // before the first tile
    tile::Block closing;     // after the last
    tile::Block overlapped;  // for each iteration of a loop that only keeps multiplies in flight
};

// For a copy of a whole fragment to a tensor, through at most `room_bytes` of shared memory.
std::optional<SlicedStore> store_in_slices(tile::Kernel& kernel, const Context& context,
                                           const tile::Statement& store, int64_t room_bytes,
                                           bool may_overlap);

}  // namespace warpglass
