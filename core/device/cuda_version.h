// The oldest CUDA whose NVRTC or nvcc can compile a kernel.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/isa/target.h"

namespace warpglass {

using CudaVersion = std::pair<int, int>;  // major, minor

struct CudaNeed {
    CudaVersion version;
    std::string cause;  // the target, or an instruction's opcode
};

// Nothing if every CUDA from 12.0 on will do.
std::optional<CudaNeed> cuda_needed_for(std::string_view cuda, Arch arch);

// "12.4"
std::string version_text(CudaVersion version);

}  // namespace warpglass
