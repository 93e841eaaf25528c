// Calls the user's formula in their own Python, which stays running so that the next call skips its imports.
#pragma once

#include "core/formula/expectation.h"

namespace warpglass::formula {

struct Argument {
    std::string name;
    const Tensor* values = nullptr;
    bool is_input = false;
    bool is_result = false;
};

struct Call {
    std::vector<Argument> tensors;
    Settings scalars;
    bool widens = false;  // floats go as float64, and a formula that cannot take them gives nothing
};

using Results = std::map<std::string, Tensor>;

// Throws Cancelled, and UserError: `usage` if the formula raises, and `missing-tool` if Python does not
// start.
Results call_formula(const Formula& formula, const Call& call, const std::vector<std::string>& via,
                     const Progress& progress);

}  // namespace warpglass::formula
