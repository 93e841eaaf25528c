// One Python module that compiles the kernel with NVRTC and launches it on PyTorch's tensors.
#pragma once

#include "core/export/export.h"
#include "core/export/host_program.h"

namespace warpglass::exporting {

ExportedKernel python_module(const HostProgram& host);

// The part of the module that is the same for every kernel.
std::string_view python_runtime();

}  // namespace warpglass::exporting
