// A launch for its user to finish, from what a kernel's signature says.
#pragma once

#include "core/ptx/module.h"

namespace warpglass::ptx {

struct DraftParameter {
    enum class Kind : uint8_t { scalar, pointer, tensor_map };

    std::string name;
    Kind kind = Kind::scalar;
    DType dtype = DType::float32;  // of a pointer: that of what it points to
};

// The JSON of one block on small tensors, with an argument to a line.
std::string draft_launch(const std::string& kernel, const std::vector<DraftParameter>& parameters,
                         const Extents& block = {128, 1, 1}, const Extents& grid = {1, 1, 1});

// PTX does not tell a pointer from a 64-bit integer, so each is taken for a pointer.
std::string draft_launch(const Module& module, const Function& kernel);

}  // namespace warpglass::ptx
