// Where wgmma finds an operand in shared memory (PTX manual, "Shared Memory Matrix Layout").
//
// An operand is made of core matrices of 8 rows by 16 bytes. A row runs along K, or along M or N if the
// operand is MN-major. With a swizzle of W bytes, W / 16 core matrices lie side by side and share their rows.
//
//                  next 16 bytes of the row                       next row    next 8 rows
//   K-major        leading                                        16          stride
//     swizzled     16                                             W           stride
//   MN-major       stride                                         16          leading
//     swizzled     16, and `leading` after W bytes                W           stride
#pragma once

#include <utility>

#include "core/ir/thread.h"
#include "core/sim/machine/tensor_box.h"

namespace warpglass::machine {

// The shared address of 16 bytes of a row.
inline int64_t chunk_address(const thread::Descriptor& descriptor, int64_t start, int64_t row,
                             int64_t chunk) {
    const int width = descriptor.swizzle_bytes;
    const int leading = descriptor.leading_bytes;
    const int stride = descriptor.stride_bytes;
    if (width == 0) {
        const auto [along, down] =
            descriptor.mn_major ? std::pair(stride, leading) : std::pair(leading, stride);
        return start + (chunk * along) + ((row & 7) * chunk_bytes) + ((row >> 3) * down);
    }
    const int64_t bytes = chunk * chunk_bytes;
    const int64_t along = descriptor.mn_major ? (bytes & (width - 1)) + (bytes / width * leading) : bytes;
    return swizzled(start + along + ((row & 7) * width) + ((row >> 3) * stride), width);
}

// The same for an MN-major operand whose swizzle has atoms of 32 bytes, and so groups of four rows.
inline int64_t wide_chunk_address(const thread::Descriptor& descriptor, int64_t start, int64_t row,
                                  int64_t chunk) {
    constexpr int width = 128;
    const int64_t bytes = chunk * chunk_bytes;
    return swizzled_widely(start + (bytes % width) + (bytes / width * descriptor.leading_bytes) +
                           ((row & 3) * width) + ((row >> 2) * descriptor.stride_bytes));
}

}  // namespace warpglass::machine
