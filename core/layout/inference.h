// Gives each fragment one layout, so that as few statements as possible need a conversion.
//
// Layouts spread from those that are fixed (accumulators) to the fragments that meet them in a loop, copy or
// reduction. Nothing here can fail: a use that ends up with another layout than it needs gets a conversion
// when it is lowered.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/layout/register_layout.h"

namespace warpglass {

using FragmentLayouts = std::map<BufferRef, RegisterLayout>;

struct LayoutProblem {
    std::vector<std::pair<BufferRef, ThreadRange>> fragments;  // those kept in registers, with their threads
    FragmentLayouts fixed;
    std::vector<std::pair<BufferRef, RegisterLayout>> wishes;  // granted where nothing fixed reaches
    bool whole_bytes = true;  // a thread's run is at least a byte of every sub-byte buffer that it meets
};

FragmentLayouts infer_layouts(const tile::Block& body, const LayoutProblem& problem);

// Where the result of reducing along an axis lives. The axis stays, with extent 1.
RegisterLayout reduced_layout(const RegisterLayout& source, int axis);

// Elements in a row that each thread should take, for 16-byte accesses to values this narrow.
int preferred_run(const Shape& shape, int threads, int narrowest_bits, bool whole_bytes);

}  // namespace warpglass
