// Probes of the statements that are neither arithmetic nor matrix instructions. Each has one right result.
#pragma once

#include "core/atlas/probe.h"

namespace warpglass::probes {

// Atomics, shuffles and stores of every dtype; loops; and the asynchronous copies that the target has.
std::vector<Probe> statement_probes(const Target& target);

// Waits for ever on line 7, for parity 0 of barrier 1 or in a loop, under a watch.
Probe hanging_probe(bool on_barrier);

}  // namespace warpglass::probes
