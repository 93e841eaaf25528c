// One .cu file: the kernels, then a host function that launches them through the CUDA runtime.
#pragma once

#include "core/export/export.h"
#include "core/export/host_program.h"

namespace warpglass::exporting {

ExportedKernel cuda_launcher(const HostProgram& host);

}  // namespace warpglass::exporting
