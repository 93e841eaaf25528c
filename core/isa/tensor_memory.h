// Tensor memory and the tcgen05 rows of the catalogue (PTX manual, "TensorCore 5th Generation Family
// Instructions").
//
// Tensor memory is 128 lanes by 512 columns of 32-bit cells. One thread issues a multiply for the whole
// block; its accumulator, and A if it is not in shared memory, lie there with a row in each lane. So a
// multiply's fragments take a lane for the thread, and their slots fill the columns. With M = 64, only the
// first 16 lanes of each 32 are used, and the others count as replicas.
//
// Warp w of a warpgroup reaches lanes 32 w to 32 w + 31, by tcgen05.ld and tcgen05.st. Such a row's fragment
// `c` maps (thread, register) to a cell of its m lanes by n columns.
#pragma once

#include <string_view>
#include <vector>

#include "core/isa/catalogue.h"
#include "core/isa/descriptors.h"

namespace warpglass {

inline constexpr int tensor_memory_lanes = 128;
inline constexpr int tensor_memory_columns = 512;
inline constexpr int tensor_memory_cell_bits = 32;
inline constexpr int tensor_memory_base_bytes =
    4;  // of shared memory, in which tcgen05.alloc leaves the address

// The 32 bits that tell tcgen05.mma its shape and types (PTX manual, "Instruction descriptor").
namespace instruction_fields {
inline constexpr BitField c_type{4, 2};
inline constexpr BitField a_type{7, 3};
inline constexpr BitField b_type{10, 3};
inline constexpr BitField a_mn_major{15, 1};
inline constexpr BitField b_mn_major{16, 1};
inline constexpr BitField n_eighths{17, 6};
inline constexpr BitField m_sixteenths{24, 5};
}  // namespace instruction_fields

uint32_t instruction_descriptor(const Instruction& row, bool transposes_a, bool transposes_b);

// A multiply's opcode goes on after a slash with what its descriptor holds. This is the part that PTX spells.
std::string_view ptx_opcode(const Instruction& row);

bool is_tcgen05(const Instruction& row);

// The lane that holds a row of an instruction with m rows.
constexpr int lane_of_row(int m, int row) {
    return m == tensor_memory_lanes ? row : (row / 16 * warp_size) + (row % 16);
}

// tcgen05.alloc takes a power of two, from 32 up.
int allocated_columns(int used_columns);

// The widest tcgen05.ld or tcgen05.st of a shape such as "32x32b" whose columns divide `columns`, within
// `most_registers`. Null if there is none.
const Instruction* widest_move(Family family, std::string_view shape, int64_t columns, int most_registers);

void add_tensor_memory_rows(std::vector<Instruction>& rows);

}  // namespace warpglass
