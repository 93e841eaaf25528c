// The thread-level simulator: executes thread IR a warp at a time, and checks addresses and ordering.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/support/diagnostic.h"
#include "core/support/progress.h"
#include "core/types/tensor.h"

namespace warpglass {

// Most blocks leave out the multiplies that decide no branch and no address, so their results are not the
// kernel's. Where a race hangs on such a result, the launch is run again with all of them.
struct Shortcut {
    std::vector<int64_t> computed;  // the blocks that leave nothing out, ascending
    std::set<int> multiply_lines;
    std::set<int> dependent_lines;  // that may store what those multiplies give
};

struct SimulatorOptions {
    // The author's blocks to run in the last launch, numbered x first. Absent: all. The other blocks
    // of their clusters run too, and are not counted.
    std::optional<std::vector<int64_t>> blocks;
    std::optional<Shortcut> shortcut;  // for a plan of one launch
    Progress progress;
    bool record_writers = false;
    int workers = 0;  // host threads; 0 is one for each core. The result does not depend on it
    // The work that one block may do inside `while` loops, in units of about one arithmetic statement.
    int64_t while_budget = int64_t{1} << 29;
    // About the most that the history of the tensors takes. With less, a launch may need more rounds.
    int64_t history_bytes = int64_t{64} << 20;
    // A copy that the caller has of the tensors that are written. It saves one for undoing a launch.
    const std::vector<Tensor>* first_values = nullptr;
};

// Who last stored to an element. For a TMA store, the thread that issued it.
struct Writer {
    int64_t block = -1;  // numbered x first; -1 where nothing was stored
    int thread = 0;
    int line = 0;
};

inline constexpr size_t most_printed_lines = 10000;

struct Simulation {
    std::vector<Diagnostic> diagnostics;  // races, deadlocks, overruns and time-outs
    bool finished = true;                 // a race does not stop the run, so that its damage can be shown
    int64_t blocks_run = 0;
    std::vector<int64_t> companions;  // the blocks that ran only to complete a cluster
    bool took_shortcut = false;
    // With `record_writers`: for each of the plan's tensors, row-major; empty for one that is only read.
    std::vector<std::vector<Writer>> writers;
    std::vector<std::string> printed;  // block by block; a note says if there were more than the most
};

// `tensors` are the plan's, with or without its workspaces, and are updated in place.
Simulation simulate(const LaunchPlan& plan, const BoundPlan& bound, std::vector<Tensor>& tensors,
                    const SimulatorOptions& options);

}  // namespace warpglass
