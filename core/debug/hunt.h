// From a diagnostic of a run to the block and the moment at which it happens.
#pragma once

#include <memory>
#include <optional>

#include "core/debug/replay.h"

namespace warpglass::debug {

struct Finding {
    std::shared_ptr<Replay> replay;  // with no fault: the likeliest block
    std::optional<Fault> fault;
};

// Warps run in the order that the run took, so the threads and values are those that it named. `run` may be
// null; it tells which block wrote a wrong element. Throws UserError and Cancelled.
Finding find_moment(const std::shared_ptr<const Report>& report, const RunOptions& options,
                    const Diagnostic& diagnostic, const RunReport* run);

}  // namespace warpglass::debug
