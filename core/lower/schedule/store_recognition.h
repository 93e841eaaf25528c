// A parallel loop that only stores, or adds, one value for each element of an accumulator can leave as a copy
// does.
#pragma once

#include <optional>

#include "core/analysis/uniformity.h"
#include "core/ir/tile.h"

namespace warpglass {

struct RecognisedStore {
    Expr condition;      // under which the loop's own conditions hide nothing
    tile::Block values;  // computes what is stored, unless that is a fragment as it stands
    tile::Copy copy;
    bool adds = false;
};

// May give the kernel a new fragment, which `values` declares.
std::optional<RecognisedStore> recognise_store(tile::Kernel& kernel, const Uniformity& uniformity,
                                               const tile::Statement& statement);

}  // namespace warpglass
