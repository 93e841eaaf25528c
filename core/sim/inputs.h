// Seeded values for a tensor that the user gave none, valid for what the program does with them.
#pragma once

#include <string_view>

#include "core/sim/input_uses.h"
#include "core/types/tensor.h"

namespace warpglass {

// Zeros if the tensor is not read. The values depend on the seed and the name.
Tensor seeded_tensor(std::string_view name, DType dtype, const Shape& shape, const InputUse& use,
                     uint64_t seed, double spread = 1);

}  // namespace warpglass
