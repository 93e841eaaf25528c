// Reads a layout's closed form back from its table, so that any view can be written in a notation. What is
// found is checked against every element.
#pragma once

#include "core/inspect/layouts/swizzle.h"

namespace warpglass::layouts {

// The digit `index / unit % extent` of an index adds `stride` for each of its steps.
struct Mode {
    int64_t extent = 1;
    int64_t unit = 1;
    int64_t stride = 0;
};

struct MemoryDigits {
    Swizzle swizzle;
    std::vector<std::vector<Mode>> axes;  // offsets count elements from the view's first
};

std::optional<MemoryDigits> memory_digits(const BufferView& view);
std::optional<RegisterLayout> register_digits(const BufferView& view);

// The shape with its holes: as far as the digits count.
Shape padded_shape(const RegisterLayout& layout);

int first_thread_of(const BufferView& view);

}  // namespace warpglass::layouts
