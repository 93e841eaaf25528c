// Layouts that belong to no kernel, as the views that the pictures draw.
#pragma once

#include <functional>

#include "core/inspect/buffer_view.h"

namespace warpglass::layouts {

inline constexpr int64_t most_elements = 1 << 18;  // also the most (thread, value) pairs
inline constexpr int64_t most_offset = 1 << 24;    // in elements

// These all throw a `usage` UserError for what is past a limit, or is no layout.
void check_shape(const Shape& shape);

// `element_at` gives the row-major position that a thread holds in a slot.
std::vector<std::vector<Owner>> tabulate_owners(const Shape& shape, int64_t threads, int64_t slots,
                                                const std::function<int64_t(Owner)>& element_at);

// `entry` gives the name, the dtype and the shape.
BufferView register_view(BufferEntry entry, std::vector<std::vector<Owner>> owners);

// `offsets` count elements. No kernel reads this tile, so it gets the three usual reads of one warp.
BufferView memory_view(BufferEntry entry, const std::vector<int64_t>& offsets);

// Names those reads too.
Message access_name(const BufferView& view, size_t access);

// With its last two axes exchanged, if it has two.
BufferView transposed(const BufferView& view);

int64_t position_of(const Shape& coordinates, const Shape& shape);  // row-major

}  // namespace warpglass::layouts
