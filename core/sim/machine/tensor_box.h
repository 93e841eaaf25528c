// What a TMA copy moves where, and the limits that the hardware puts on it (PTX manual, "Tensors"; CUDA
// driver API, cuTensorMapEncodeTiled).
#pragma once

#include <vector>

#include "core/sim/machine/block.h"

namespace warpglass::machine {

inline constexpr int tensor_copy_alignment = 128;

// Every swizzle mode XORs the address bits from 7 up into those from 4 up. The address is absolute.
constexpr int64_t swizzled(int64_t byte, int swizzle_bytes) {
    return swizzle_bytes == 0 ? byte : byte ^ (((byte >> 7) & ((swizzle_bytes / chunk_bytes) - 1)) << 4);
}

// With atoms of 32 bytes, the pattern repeats after four rows of 128.
constexpr int64_t swizzled_widely(int64_t byte) {
    return byte ^ (((byte >> 7) & 3) << 5);
}

// What other compilers' tensor maps may add to a box.
struct BoxForm {
    // Where the rows are no dense box: each one's byte in the tensor, or none if it is outside.
    std::vector<std::optional<int64_t>> rows;
    int packed_bytes = chunk_bytes;  // of the tensor, that a chunk holds
    bool has_wide_atoms = false;
    bool fills_with_nan = false;
    bool rounds_to_tfloat32 = false;
};

const BoxForm& form_of(const op::TensorCopy& copy);

// Sixteen bytes of a box. Only the first `inside` of them are within the tensor.
struct BoxChunk {
    int64_t shared_byte = 0;
    int64_t global_byte = 0;
    int inside = 0;
};

int64_t box_bytes(const op::TensorCopy& copy);  // in shared memory

// Why the driver would refuse the map.
std::optional<Message> fault_of_map(const thread::TensorMap& map, const Array& tensor);

// Throws if the driver would refuse the map, or the hardware the copy.
void check_box(const Block& block, const PendingBox& box);

std::vector<BoxChunk> chunks_of(const Block& block, const PendingBox& box);

}  // namespace warpglass::machine
