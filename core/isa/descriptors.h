// How a tile in shared memory is described to the tensor cores and to TMA (PTX manual, "Matrix
// Descriptor Format" and "Shared memory descriptor"; CUDA driver API, cuTensorMapEncodeTiled).
#pragma once

#include <array>
#include <cstdint>

namespace warpglass {

struct SwizzleMode {
    int bytes;            // of a row of the pattern; 0 for none
    int descriptor_code;  // in a matrix descriptor
    int tensor_map_code;  // CUtensorMapSwizzle
};

inline constexpr std::array<SwizzleMode, 4> swizzle_modes{{{0, 0, 0}, {32, 3, 1}, {64, 2, 2}, {128, 1, 3}}};

constexpr SwizzleMode swizzle_mode(int bytes) {
    for (const SwizzleMode& mode : swizzle_modes) {
        if (mode.bytes == bytes) {
            return mode;
        }
    }
    return swizzle_modes.front();
}

struct BitField {
    int first_bit;
    int bits;

    constexpr uint64_t mask() const { return (uint64_t{1} << bits) - 1; }
    constexpr uint64_t holding(uint64_t value) const { return (value & mask()) << first_bit; }
};

// The 64 bits of a matrix descriptor. The address and the two offsets count units of 16 bytes.
namespace descriptor_field {
inline constexpr int unit_bytes = 16;
inline constexpr BitField start{0, 14};
inline constexpr BitField leading{16, 14};
inline constexpr BitField stride{32, 14};
inline constexpr BitField version{46, 3};      // tcgen05 alone, where it is 1
inline constexpr BitField base_offset{49, 3};  // 0 for a tile that starts where its pattern does
inline constexpr BitField swizzle{62, 2};      // tcgen05 adds bit 61 below it, for a mode that we do not use
}  // namespace descriptor_field

struct DescriptorOffsets {
    int leading_bytes;
    int stride_bytes;
};

// For a tile cut into swizzle atoms, each stored row by row (PTX manual, "Strides"). Which offset steps from
// atom to atom depends on the major axis and on whether there is a swizzle. The other steps over eight rows.
constexpr DescriptorOffsets descriptor_offsets(int atom_rows, int atom_bytes, bool mn_major) {
    const int next_panel = atom_rows * atom_bytes;
    const int next_rows = 8 * atom_bytes;
    const bool panels_lead = !mn_major || atom_bytes > descriptor_field::unit_bytes;
    return panels_lead ? DescriptorOffsets{next_panel, next_rows} : DescriptorOffsets{next_rows, next_panel};
}

// The limits of a tensor map.
inline constexpr int tensor_map_most_axes = 5;
inline constexpr int tensor_map_longest_side = 256;

}  // namespace warpglass
