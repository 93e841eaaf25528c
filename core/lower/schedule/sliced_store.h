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

// Makes a buffer of this shape in shared memory; null if there is no room.
using NewStaging = std::function<BufferRef(const Shape&)>;

struct StoreKind {
    bool repeats = false;  // in one block
    bool may_overlap = false;
    bool adds = false;
};

// For a copy of a whole fragment to a tensor.
std::optional<SlicedStore> store_in_slices(tile::Kernel& kernel, const Context& context,
                                           const tile::Statement& store, StoreKind kind,
                                           const NewStaging& new_staging);

}  // namespace warpglass
