// A catalogue row, unpacked into the tables by which one warp executes it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/isa/catalogue.h"

namespace warpglass::machine {

struct OperandTable {
    DType dtype = DType::float32;
    int slot_bits = 0;
    int bit_shift = 0;
    int words = 0;                    // of one thread; 0 where the operand cannot be in registers
    std::vector<uint16_t> positions;  // row-major in the warp's matrix, for slot * 32 + lane
    const float* values = nullptr;    // of each encoding, for dtypes of up to 16 bits
    uint32_t value_mask = 0;
};

// For each entry of a small matrix, row-major: the slot * 32 + lane from which the hardware reads it.
using Holders = std::vector<uint16_t>;

struct MultiplyTables {
    const Instruction* row = nullptr;
    int rows = 0;  // of one warp: a quarter of a wgmma's, and all of a tcgen05.mma's
    int kept = 0;  // columns of A: half of k for a sparse row
    OperandTable a;
    OperandTable b;
    OperandTable c;
    Holders metadata;  // over (rows, k / group_size)
    Holders scale_a;   // over (rows, k / block)
    Holders scale_b;   // over (k / block, n)
};

MultiplyTables tables_of(const Instruction& row);

}  // namespace warpglass::machine
