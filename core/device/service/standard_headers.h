// NVRTC has none of the host's headers, and most CUDA files include some.
#pragma once

#include <map>
#include <string>

namespace warpglass {

// By name, a text that gives device code what it takes from the header.
const std::map<std::string, std::string>& standard_headers();

}  // namespace warpglass
