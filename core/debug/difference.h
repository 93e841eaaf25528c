// "First difference": compares what each statement writes on the simulator with what it writes in the
// reference, within the bound that the reference derives.
#pragma once

#include <optional>

#include "core/debug/execution.h"
#include "core/debug/fault.h"

namespace warpglass::debug {

struct Differences {
    std::optional<Fault> first;
    bool results_differ = false;  // in a tensor
    int64_t compared = 0;         // values
};

// Runs the block from its start. It holds about `most_values` at a time, and runs the reference again for
// each such batch. Throws Cancelled.
Differences compare_with_reference(Execution& execution, size_t most_values, const Progress& progress);

}  // namespace warpglass::debug
