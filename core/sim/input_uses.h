// What a program does with each tensor's values, found by following each demanding use back to its loads.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/launch_plan.h"

namespace warpglass {

// From the least demanding to the most.
enum class UseKind : uint8_t {
    number,
    bit_field,    // unpacked with shifts and masks
    positive,     // under a root or a logarithm, or a length
    trip_count,   // in [0, limit]
    index,        // in [0, limit)
    store_index,  // the same, each value once and `spacing` apart
    scale,        // of a block-scaled gemm
    metadata,     // of a sparse gemm
};

struct InputUse {
    UseKind kind = UseKind::number;
    int64_t limit = 0;
    int64_t spacing = 1;
    DType dtype = DType::float32;  // scale: of one entry; metadata: of the sparse operand
    bool is_offsets = false;       // neighbours are read together, as the two ends of a range
    bool is_read = false;          // before the program has written it, and not by an atomic alone
};

// One for each of the program's tensors.
std::vector<InputUse> find_input_uses(const tile::Program& program, const ScalarValues& scalars);

}  // namespace warpglass
