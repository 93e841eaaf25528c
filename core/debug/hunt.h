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

// The first block that has an answer, or for a history the last launch that has one. With `block`, only that
// one of each launch is asked. Throws likewise.
Finding ask(const std::shared_ptr<const Report>& report, const RunOptions& options, const Question& question,
            std::optional<int64_t> block, const RunReport* run);

// What to say where there is none.
Message no_answer_to(const Question& question);

}  // namespace warpglass::debug
