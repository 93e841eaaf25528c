// The layouts that an author asks for with T.annotate_layout, in the compiler's own terms.
#pragma once

#include <optional>

#include "core/ir/memory_layout.h"
#include "core/ir/register_layout.h"
#include "core/ir/tile.h"

namespace warpglass {

// One of the compiler's own layouts if the given one is the same map. Throws UserError if two elements meet.
MemoryLayout authored_memory_layout(const tile::AuthoredLayout& given);

// Nothing if the map is not one of digits. Throws UserError if two elements meet, or a thread does not exist.
std::optional<RegisterLayout> authored_register_layout(const tile::AuthoredLayout& given,
                                                       ThreadRange threads);

}  // namespace warpglass
