// Records who touches which bytes in one block, and what its multiplies are given.
#pragma once

#include "core/driver/foreign.h"
#include "core/run/foreign_run.h"

namespace warpglass::xray {

// Of a cluster, it is the first block's. The tensors are as the launch gives them. Throws Cancelled.
TracedBlock trace_block(const ForeignCode& code, const std::array<int64_t, 3>& block,
                        const Progress& progress, std::vector<Diagnostic>* faults = nullptr);

}  // namespace warpglass::xray
