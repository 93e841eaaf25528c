// What the matrix instructions share: their rows of the catalogue, and the staging of their registers.
#pragma once

#include "core/ptx/decoder.h"

namespace warpglass::ptx {

// The row that the words of the opcode that are left spell, in any order but that of their types.
const Instruction& take_row(Decoder& in);

// Of a thread's share. A float64 takes one.
size_t register_count(const warpglass::Operand& operand);

// Hands out the staging registers for one instruction.
class Staging {
public:
    explicit Staging(Builder& out) : out_(out) {}

    std::pair<flat::Staged, machine::Place> take(Slots slots, bool is_wide = false);

    // The same for an input of a multiply.
    machine::Place add(flat::Multiply& multiply, Slots slots, bool is_wide = false);

private:
    Builder& out_;
    int words_ = 0;
};

// d = a @ b + c, by mma.sync. The caller may add the operands of its other forms.
flat::Multiply warp_multiply(Builder& out, Staging& staging, const Instruction& row,
                             const std::array<Slots, 4>& d_a_b_c);

void emit_multiply(Builder& out, flat::Multiply multiply);

}  // namespace warpglass::ptx
