// Runs a flat program.
#pragma once

#include "core/sim/machine/program.h"
#include "core/sim/simulator.h"

namespace warpglass::flat {

// `tensors` are those of its layout, and are updated in place. The options have no shortcut and no writers.
Simulation simulate(const machine::Program& program, std::vector<Tensor>& tensors, SimulatorOptions options);

}  // namespace warpglass::flat
