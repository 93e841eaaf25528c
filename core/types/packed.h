// The operations on a register as a whole, each of them one PTX instruction.
//
//   multiply_add_*   a * b + c in each half, rounded once
//   pack_*           casts two float32, given as their bits. The first goes to the lowest bits
//   masked_xor       (a & b) ^ c
//   permute_bytes    byte i is the one that nibble i of c picks, from 0 to 7, among those of a and then b
#pragma once

#include <span>
#include <string_view>

#include "core/types/arithmetic.h"

namespace warpglass {

struct PackedOp {
    Op op;
    Op scalar;    // what each half undergoes; `reinterpret` where bits only move
    DType dtype;  // of a half
    std::string_view opcode;
    int compute_capability;  // the first that has it
};

std::span<const PackedOp> all_packed_operations();
// Null if there is none.
const PackedOp* find_packed(Op op);
const PackedOp* find_packed(Op scalar, DType dtype);

Bits apply_packed(const PackedOp& row, Bits a, Bits b, Bits c);

}  // namespace warpglass
