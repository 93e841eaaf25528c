// Screening: each link takes batches of candidates, and builds, checks and briefly times
// them.
#pragma once

#include <memory>
#include <vector>

#include "core/tune/tuning.h"
#include "core/tune/worker_link.h"

namespace warpglass::tune {

// What screening and the final timing work with. There is a link for each of the tuning's workers.
struct Search {
    const std::string& source;
    const TuneOptions& options;
    Tuning& tuning;
    ResultChecker checker;
    std::vector<std::unique_ptr<WorkerLink>> links;

    CompiledCandidate compile_at(const Point& point);
};

// A link whose worker is lost gives its candidates back to the others. Throws Cancelled and UserError.
void screen_candidates(Search& search, std::map<Point, double> expected_seconds);

}  // namespace warpglass::tune
