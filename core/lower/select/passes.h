// Where instructions are chosen, in the order in which the passes run.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

tile::Kernel choose_tensor_memory(tile::Kernel kernel, const Context& context);
// Makes a fragment of a shared tile that only takes one gemm's result to the next.
tile::Kernel hold_operands(tile::Kernel kernel, const Context& context);
tile::Kernel choose_fragment_holders(tile::Kernel kernel, const Context& context);

// Opens the path's steps, and gives each gemm its plan.
tile::Kernel select_multiplies(tile::Kernel kernel, const Context& context);

// Gives each load from global to shared memory its plan. It needs the layouts.
tile::Kernel select_copies(tile::Kernel kernel, const Context& context);

}  // namespace warpglass
