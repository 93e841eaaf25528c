// CUDA to PTX or a cubin, by NVRTC.
#pragma once

#include "core/device/build.h"
#include "core/device/machine.h"

namespace warpglass {

// Both throw UserError where NVRTC is missing.
Tool describe_nvrtc();
Build build_with_nvrtc(const BuildRequest& request);

}  // namespace warpglass
