// A probe for any row but tcgen05's. It fills registers and shared memory with random values, with no
// regard to layouts, runs the one instruction and stores the registers. The values are small integers, so
// that every sum is exact and one misplaced element changes the result.
#pragma once

#include "core/atlas/probe.h"

namespace warpglass::probes {

// Where a wgmma's operands are. Other rows have only the default form.
struct Form {
    bool a_in_registers = true;
    bool a_mn_major = false;
    bool b_mn_major = false;
    int swizzle_bytes = 0;
};

std::vector<Form> forms_of(const Instruction& row);

// The result is (thread, slot), except for stmatrix, where it is the shared tile.
Probe row_probe(const Instruction& row, const Form& form = {});

}  // namespace warpglass::probes
