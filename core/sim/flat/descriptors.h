// The operands of the tensor cores that a register describes: in shared memory, or in tensor memory.
#pragma once

#include "core/isa/tensor_memory.h"
#include "core/sim/flat/operations.h"

namespace warpglass::flat {

inline constexpr int column_bytes = tensor_memory_cell_bits / 8;
inline constexpr int64_t lane_bytes = int64_t{tensor_memory_columns} * column_bytes;

inline int field(uint64_t word, BitField bits) {
    return static_cast<int>((word >> bits.first_bit) & bits.mask());
}

// A matrix descriptor, in the shared memory of that rank. The result points to `descriptor`.
machine::op::MultiplyOperand decode(Block& block, Warp& warp, const warpglass::Instruction& row,
                                    const Described& operand, int rank, thread::Descriptor& descriptor,
                                    int scratch);

// So many columns from an address, which has its lane in the upper half. Throws unless they are allocated.
Place tensor_place(Block& block, Warp& warp, const Address& address, int rank, int columns, int scratch);

// The same for tcgen05.ld and tcgen05.st.
Place place_columns(Block& block, Warp& warp, const Address& address, int columns);

// The same for an operand that has m rows.
Place place_rows_of(Block& block, Warp& warp, const Address& address, int rank, int m, int columns,
                    int scratch);

// Calls `visit(rank)` for the warp's own block, or for both of its pair.
template <typename Visit>
void for_each_of_group(const Block& block, const Warp& warp, bool is_paired, Visit visit) {
    if (is_paired && block.program.kernel->cluster_size % 2 != 0) {
        refuse(Code::resources, block.current(warp).span,
               say("`cta_group::2` needs a cluster of an even number of blocks."));
    }
    visit(is_paired ? warp.rank & ~1 : warp.rank);
    if (is_paired) {
        visit(warp.rank | 1);
    }
}

}  // namespace warpglass::flat
