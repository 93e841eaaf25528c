// Moving a tile's elements in shared memory, and what that does to the bank conflicts of its accesses.
#pragma once

#include <functional>

#include "core/inspect/buffer_view.h"

namespace warpglass::layouts {

// CuTe's Swizzle<B, M, S>, on offsets that count elements: the `bits` bits above the lowest `base` are XORed
// with those `shift` places higher. So <3, 3, 3> takes offset 64, the start of row 1 of 64 halves, to 72.
// It is its own inverse.
struct Swizzle {
    int bits = 0;
    int base = 0;
    int shift = 0;

    int64_t operator()(int64_t offset) const {
        const int64_t mask = ((int64_t{1} << bits) - 1) << base;
        return offset ^ (shift >= 0 ? (offset >> shift) & mask : (offset & mask) << -shift);
    }
    bool operator==(const Swizzle&) const = default;
};

// Throws a `usage` UserError unless it is one that CuTe takes, within the offsets that are drawn.
Swizzle checked_swizzle(int64_t bits, int64_t base, int64_t shift);

// The element at each offset goes to `move(offset)`. Each thread still touches the same elements, in narrower
// accesses where its vector is no longer whole and aligned.
BufferView moved(const BufferView& view, const std::function<int64_t(int64_t)>& move);

// None, unless the view's offsets are strides under a swizzle.
Swizzle swizzle_of(const BufferView& view);

// With this swizzle in place of its own.
BufferView with_swizzle(const BufferView& view, Swizzle swizzle);

}  // namespace warpglass::layouts
