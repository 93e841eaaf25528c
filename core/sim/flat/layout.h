// The addresses of a flat program. Every variable and tensor is an array of its own, with room around it, so
// that an access past its end is told of by its name.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/sim/flat/dither.h"
#include "core/sim/machine/program.h"

namespace warpglass::flat {

// `constant` holds the kernel's parameters too.
enum class Space : uint8_t { generic, global, shared, local, constant };

// Generic addresses. One in shared memory has its block's rank from bit 24 up, as on a GPU.
inline constexpr Bits shared_window = Bits{1} << 32;
inline constexpr Bits local_window = Bits{2} << 32;
inline constexpr int rank_shift = 24;
inline constexpr int tensor_shift = 40;

constexpr Bits address_of_tensor(size_t tensor) {
    return Bits{tensor + 1} << tensor_shift;
}

// For the operands that an operation finds as it runs.
inline constexpr machine::Slot first_scratch_slot = machine::first_free_slot;
inline constexpr int scratch_slots = 4;

// Each list has indices among the program's arrays. Those of variables ascend by address.
struct Layout {
    std::vector<int> tensors;
    size_t constant_tensor = 0;
    std::vector<std::vector<int>> shared;  // for each rank
    std::vector<int> whole_shared;         // likewise: one array over all of those
    std::vector<int> tensor_memory;        // likewise, or empty
    std::vector<int> local;
    int staging = 0;  // the registers through which the operands of matrix instructions pass

    bool has_global_atomics = false;
    bool has_ordered_atomics = false;  // or fences
    bool has_fences = false;
    bool awaits_stores = false;  // some wait for TMA stores covers their writes
    std::optional<Dither> dither;
};

// Null in a usual run.
inline const Dither* dither_of(const machine::Program& program) {
    return program.flat != nullptr && program.flat->dither ? &*program.flat->dither : nullptr;
}

// Our own encoding of a CUtensorMap, in the kernel's memory. Axes are innermost first, and the codes are
// those of the PTX manual's "tensormap.replace".
struct EncodedMap {
    uint64_t address = 0;
    std::array<uint64_t, 4> stride_bytes{};
    std::array<uint32_t, 5> extents{};
    std::array<uint32_t, 5> box{};  // for im2col: channels, and pixels
    std::array<uint8_t, 5> steps{};
    uint8_t last_axis = 0;
    uint8_t element_type = 0;
    uint8_t interleave = 0;
    uint8_t swizzle = 0;
    uint8_t swizzle_atom = 0;
    uint8_t fill = 0;
    uint8_t is_im2col = 0;
    std::array<int16_t, 3> lower{};  // what im2col adds to the first and the last pixel of each spatial axis
    std::array<int16_t, 3> upper{};
};

inline constexpr int tensor_map_bytes = 128;
static_assert(sizeof(EncodedMap) <= tensor_map_bytes);

// By their codes. The last two are padded: sixteen values have 16 bytes of shared memory.
inline constexpr std::array map_element_types{
    DType::uint8,    DType::uint16,      DType::uint32,      DType::int32,
    DType::uint64,   DType::int64,       DType::float16,     DType::float32,
    DType::float32,  DType::float64,     DType::bfloat16,    DType::tfloat32,
    DType::tfloat32, DType::float4_e2m1, DType::float4_e2m1, DType::float6_e2m3};
inline constexpr uint8_t tfloat32_map_code = 11;
inline constexpr uint8_t fp4_map_code = 13;
inline constexpr uint8_t padded_fp4_map_code = 14;
inline constexpr uint8_t padded_fp6_map_code = 15;

}  // namespace warpglass::flat
