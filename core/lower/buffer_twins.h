// A buffer never changes, so a pass that needs another scope or no alias makes a twin of it.
#pragma once

#include <map>

#include "core/ir/tile.h"

namespace warpglass {

void replace_buffers(tile::Kernel& kernel, const std::map<BufferRef, BufferRef>& twins);

}  // namespace warpglass
