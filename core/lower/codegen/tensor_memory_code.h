// The statements that use tensor memory as thread code: tcgen05 multiplies, commits and moves.
#pragma once

#include "core/lower/codegen/site.h"

namespace warpglass {

bool uses_tensor_memory(const tile::Statement& statement);
thread::Block lower_tensor_memory(const Site& site, const tile::Statement& statement);

}  // namespace warpglass
