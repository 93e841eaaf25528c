// Runs blocks in outline, and leaves the tensors as they are. That finds each block's faults, the elements
// that are written, whether the blocks are independent, and what running them in full would take.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/support/diagnostic.h"
#include "core/support/progress.h"
#include "core/types/tensor.h"

namespace warpglass {

// Work is counted in steps of a nanosecond or two, so that what is sampled does not depend on the machine.
struct Survey {
    std::optional<Diagnostic> fault;  // the first block's that has one. Nothing else is then known
    int64_t faulty_block = 0;
    // Why some blocks cannot stand for all; nothing if no two touch one element of a tensor that is written.
    std::optional<Message> dependence;
    std::vector<int64_t> ragged_blocks;  // a few that touch another amount than the first block does
    // For each tensor, which elements are written. Absent where that is in doubt.
    std::vector<std::optional<std::vector<bool>>> written;
    std::map<int, int> deciding_wraps;  // from the line that wraps to one on which that decides something
    double flops = 0;
    int64_t work = 0;        // of a run in full
    int64_t arithmetic = 0;  // the part of it that the outline leaves out
};

struct SurveyOptions {
    Arch arch = Arch::sm_90a;
    bool estimates = false;  // only the work, and any fault, from a few blocks
    int threads = 0;         // 0 is one for each core
    Progress progress;
};

// Nothing where what the program does depends on what it writes to its tensors. Throws only Cancelled and
// InternalError.
std::optional<Survey> survey(const tile::Program& program, const ScalarValues& scalars,
                             const std::vector<Tensor>& tensors, const SurveyOptions& options);

}  // namespace warpglass
