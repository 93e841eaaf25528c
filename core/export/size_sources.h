// Finds each dynamic size in the shapes and strides of a call's tensors.
#pragma once

#include "core/export/host_program.h"

namespace warpglass::exporting {

// In an order in which each depends only on the scalar arguments and the sizes before it.
std::vector<HostSize> find_size_sources(const HostProgram& host);

}  // namespace warpglass::exporting
