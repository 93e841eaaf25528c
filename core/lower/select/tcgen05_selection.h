// The conditions under which a gemm can use tcgen05, and the rows that then tile it.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

// For a gemm whose accumulator is in tensor memory, and whose A is there or in shared memory.
std::optional<Message> why_no_tcgen05(const tile::Kernel& kernel, const tile::Gemm& gemm,
                                      ThreadRange threads);

// The same gemm on new buffers of tensor memory, in place of the accumulator and of an A that is a fragment.
tile::Gemm moved_to_tensor_memory(tile::Gemm gemm);

// For a gemm on fragments, whose tiles these threads would also have to move.
std::optional<Message> why_not_moved(const tile::Kernel& kernel, const tile::Gemm& gemm, ThreadRange threads);

// Fills in the instructions and their repeats.
// Where that gives no reason, the kernel has too few columns left.
Message too_many_columns(int64_t columns);
int64_t used_columns(const tile::Kernel& kernel);

void tile_by_tcgen05(const tile::Gemm& gemm, GemmTiling& tiling);

}  // namespace warpglass
