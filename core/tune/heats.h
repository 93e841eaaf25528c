// The first round of a search: each lane takes batches of candidates, and builds, checks and briefly times
// them.
#pragma once

#include <memory>
#include <vector>

#include "core/tune/lane.h"
#include "core/tune/tuning.h"

namespace warpglass::tune {

// What both rounds work with. There is a lane for each of the tuning's workers.
struct Contest {
    const std::string& source;
    const TuneOptions& options;
    Tuning& tuning;
    Examiner examiner;
    std::vector<std::unique_ptr<Lane>> lanes;

    Entrant enter(const Point& point);
};

// A lane whose worker is lost gives its candidates back to the others. Throws Cancelled and UserError.
void run_heats(Contest& contest);

}  // namespace warpglass::tune
