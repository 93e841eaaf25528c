// What is known of a kernel's buffers, and of the indices into them.
#pragma once

#include <vector>

#include "core/ir/tile.h"

namespace warpglass {

// A size or a stride, as this launch variant knows it.
Expr as_assumed(const tile::Kernel& kernel, Expr size);
Expr extent_of(const tile::Kernel& kernel, const BufferRef& buffer, size_t axis);

// Constant true where that is proven.
Expr in_range(const tile::Kernel& kernel, const BufferRef& buffer, const std::vector<Expr>& indices);
bool is_provably_inside(const tile::Kernel& kernel, const tile::Region& region);

// What a load outside the buffer gives.
Expr safe_value(const tile::Kernel& kernel, const BufferRef& buffer);

bool is_empty(const Buffer& buffer);
bool is_whole(const tile::Region& region);
bool is_viewed(const tile::Kernel& kernel, const BufferRef& buffer);

}  // namespace warpglass
