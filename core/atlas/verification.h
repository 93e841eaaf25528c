// Checks one row on the user's GPU: its probes run there and on the simulator, which reads the row's layouts.
#pragma once

#include <functional>

#include "core/atlas/probe.h"
#include "core/device/machine.h"
#include "core/support/diagnostic.h"
#include "core/support/progress.h"

namespace warpglass::atlas {

struct Verification {
    // `missing_tool` where the machine cannot run the row, `mismatch` where it disagrees, or the GPU's fault.
    std::optional<Diagnostic> failure;
    std::string device;
    std::optional<Arch> arch;
    int probes = 0;      // 0 where a kernel ran
    int64_t values = 0;  // that were compared

    Message summary() const;
};

// A tcgen05 row has no probe: its smallest kernel runs instead, and the reference judges it.
// `launcher` is as for a Worker. Throws only Cancelled.
Verification verify_on_gpu(const Instruction& row, const std::vector<std::string>& launcher = {},
                           const Progress& progress = {});

// The same on any machine, where `run` gives a batch's tensors after it has run.
using BatchRunner = std::function<std::vector<Tensor>(const probes::Batch&)>;
Verification verify_with(const Instruction& row, const Machine& machine, const BatchRunner& run);

}  // namespace warpglass::atlas
