// Which of a program's tensors make up its problem, and which only carry values from kernel to kernel.
#pragma once

#include <string>
#include <vector>

#include "core/run/tensor_roles.h"

namespace warpglass::tune {

// "A: float16[64, 128]" for each tensor. Two programs with the same list, scratch aside, pose one problem.
std::vector<std::string> signature_of(const tile::Program& program, bool with_scratch);

}  // namespace warpglass::tune
