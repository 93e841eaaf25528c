// Where each value is kept, and how it gets to the thread that needs it.
#pragma once

#include <functional>

#include "core/analysis/uniformity.h"
#include "core/lower/context.h"

namespace warpglass {

// Gives every on-chip buffer its storage.
tile::Kernel assign_layouts(tile::Kernel kernel, const Context& context);

// An operation that needs temporaries becomes a Sequence that declares and fills them: a gemm's operands, a
// reduction's parts, a scan's rounds, and the registers beside tensor memory.
tile::Kernel decompose_operations(tile::Kernel kernel, const Context& context);

// Reorders a loop that walks a tensor's rows and a shared tile's columns.
tile::Kernel order_for_banks(tile::Kernel kernel, const Context& context);

// Gives each parallel loop, copy and fill its Distribution, and converts the fragments that do not fit it.
tile::Kernel distribute_loops(tile::Kernel kernel, const Context& context);

// The same for one statement that a later pass has made.
tile::Statement distributed(tile::Kernel& kernel, const Context& context, const Uniformity& uniformity,
                            tile::Statement statement, ThreadRange threads);

// Where shared memory would not suffice, fragments pass through it in rounds, a part at a time. `fits` asks
// the allocator.
tile::Kernel convert_in_rounds(tile::Kernel kernel, const Context& context,
                               const std::function<bool(const tile::Kernel&)>& fits);

// Registers are indexed at compile time only if the serial loops around the access are unrolled.
tile::Kernel choose_unrolling(tile::Kernel kernel, const Context& context);

}  // namespace warpglass
