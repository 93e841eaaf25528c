// The statements that all the threads of a block, or of a role, reach together.
#pragma once

#include "core/lower/codegen/site.h"

namespace warpglass {

thread::Block lower_block(Site site, const tile::Block& block);

}  // namespace warpglass
