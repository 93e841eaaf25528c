// Gives each fragment one layout, so that as few statements as possible need a conversion.
//
// Layouts spread from those that are fixed (accumulators) to the fragments that meet them in a loop, copy or
// reduction. Nothing here can fail: a use that ends up with another layout than it needs gets a conversion
// when it is lowered.
#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "core/ir/register_layout.h"
#include "core/ir/tile.h"

namespace warpglass {

using FragmentLayouts = std::map<BufferRef, RegisterLayout>;

struct LayoutProblem {
    std::vector<std::pair<BufferRef, ThreadRange>> fragments;  // those kept in registers, with their threads
    FragmentLayouts fixed;
    std::vector<std::pair<BufferRef, RegisterLayout>> preferred;  // taken where nothing fixed reaches
    bool whole_bytes = true;  // a thread's run is at least a byte of every sub-byte buffer that it meets
};

// Names a loop that copies one fragment to another of a different shape, in row-major order.
inline constexpr std::string_view reshape_operation = "reshape";

FragmentLayouts infer_layouts(const tile::Block& body, const LayoutProblem& problem);

// Where the result of reducing along an axis lives. The axis stays, with extent 1.
RegisterLayout reduced_layout(const RegisterLayout& source, int axis);

// The same threads and slots for the same row-major positions, if the digits can be cut at the new axes.
std::optional<RegisterLayout> reshaped_layout(const RegisterLayout& layout, const Shape& shape);

// Elements in a row that each thread should take, for 16-byte accesses to values this narrow.
int preferred_run(const Shape& shape, int threads, int narrowest_bits, bool whole_bytes);

}  // namespace warpglass
