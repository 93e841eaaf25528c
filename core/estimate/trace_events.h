// Timelines in the Trace Event Format, which Perfetto and chrome://tracing open.
#pragma once

#include <string>

#include "core/estimate/timeline.h"

namespace warpglass::estimate {

struct NamedTimeline {
    Message name;
    const Timeline* timeline = nullptr;
};

// `source` gives each event the text of its line.
std::string trace_events(const std::vector<NamedTimeline>& timelines, const std::string& source);

}  // namespace warpglass::estimate
