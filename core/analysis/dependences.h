// Which statements must keep their order. Whole buffers are compared, not their elements.
#pragma once

#include <set>

#include "core/ir/tile.h"

namespace warpglass {

// What a statement, with all within it, does that another could notice. Acquiring or releasing a ring's stage
// counts as writing its buffers.
struct Effects {
    std::set<BufferRef> reads;  // the buffers that own the memory; null for all tensors that may overlap
    std::set<BufferRef> writes;
    std::set<Var> uses;
    Var binds;  // for the statements after it
};

Effects effects_of(const tile::Kernel& kernel, const tile::Statement& statement);

// The buffers that one writes and the other touches.
std::vector<BufferRef> conflicts(const Effects& left, const Effects& right);

}  // namespace warpglass
