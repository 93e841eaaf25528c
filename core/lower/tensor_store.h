// Stores by TMA, for a kernel that has a producer.
#pragma once

#include <optional>

#include "core/lower/site.h"

namespace warpglass {

// From shared memory, or from an accumulator through a little of it. Nothing if the copy does not qualify.
std::optional<thread::Block> try_tensor_store(const Site& site, const tile::Copy& copy);

}  // namespace warpglass
