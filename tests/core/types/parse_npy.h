// Reads a .npy file from its bytes.
#pragma once

#include <sstream>

#include "core/types/npy.h"

namespace warpglass {

inline Tensor parse_npy(std::string_view content, std::string_view name) {
    std::istringstream stream{std::string(content)};
    return read_npy(stream, name);
}

}  // namespace warpglass
