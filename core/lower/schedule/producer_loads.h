// The producer runs ahead of the author's threads, so it can take only a load whose place, and whose every
// enclosing loop and branch, follow from the block's indices and from tensors that the kernel does not write.
#pragma once

#include <optional>

#include "core/ir/tile.h"

namespace warpglass {

// The kernel as WarpRoles. The producer has its loops and branches with only such loads in them, and the
// consumer acquires each ring before its first use and releases it after its last. Nothing if no pipelined
// loop has such a load. With no `transposed_stages`, the author's threads keep their Transposes.
std::optional<tile::Kernel> with_producer(tile::Kernel kernel, int transposed_stages);

}  // namespace warpglass
