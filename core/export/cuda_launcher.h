// One .cu file: the kernels, then a host function that launches them through the CUDA runtime.
#pragma once

#include "core/export/export.h"
#include "core/export/host_program.h"

namespace warpglass::exporting {

ExportedKernel cuda_launcher(const HostProgram& host);

// The part of the host code that is the same for every kernel.
std::string cuda_runtime(bool with_tensor_maps);

}  // namespace warpglass::exporting
