// The way of a field that the author unpacks by hand, with its value at each stop. No index tells which
// element a nibble becomes, so the reference runs the block with the field's bits inverted, and what changes
// is the answer.
#pragma once

#include "core/inspect/element_flow.h"
#include "core/run/run.h"

namespace warpglass::debug {

// `stops` are those of the field's element. They are given back as they are unless they begin at one element
// of a tensor. Of `options` it takes the inputs, the seed and the progress. Throws Cancelled.
std::vector<FlowStop> follow_field(const Report& report, const RunOptions& options,
                                   std::vector<FlowStop> stops, const Field& field,
                                   std::array<int64_t, 3> block);

}  // namespace warpglass::debug
