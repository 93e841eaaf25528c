// One Python module that compiles the kernel with NVRTC and launches it on PyTorch's tensors.
#pragma once

#include "core/export/export.h"
#include "core/export/host_program.h"

namespace warpglass::exporting {

ExportedKernel python_module(const HostProgram& host);

}  // namespace warpglass::exporting
