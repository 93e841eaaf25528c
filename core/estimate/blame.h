// Where the time of a launch goes, and what would shorten it.
#pragma once

#include "core/estimate/estimate.h"
#include "core/estimate/launch_model.h"

namespace warpglass::estimate {

Limit limit_of(Unit unit);
Limit limit_of(const LaunchModel& model);

// With each share in seconds. A line may come several times.
std::vector<LineShare> lines_of(const LaunchModel& model);

// One for each line, cause and buffer, with no cost yet.
std::vector<Finding> wastes_of(const LaunchModel& model);

// The cost of each is the time that the launch loses when it is replayed without it.
std::vector<Finding> findings_of(const LaunchModel& model);

// How many blocks are resident, and what keeps more out.
Message occupancy_of(const LaunchModel& model);

}  // namespace warpglass::estimate
