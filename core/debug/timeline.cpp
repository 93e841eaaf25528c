#include "core/debug/timeline.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

void merge_short_bars(std::vector<Bar>& bars, int64_t grain) {
    std::vector<Bar> merged;
    for (const Bar& bar : bars) {
        if (!merged.empty() && bar.end - merged.back().begin < grain) {
            Bar& last = merged.back();
            last.begin = std::min(last.begin, bar.begin);
            last.end = bar.end;
            last.count += bar.count;
        } else {
            merged.push_back(bar);
        }
    }
    bars = std::move(merged);
}

Message describe_one(const Message& subject, Activity activity, const Bar& bar) {
    switch (activity) {
    case Activity::statement:
        return bar.stage < 0 ? say("line {0}", bar.line)
                             : say("line {0}, which reads stage {1}", bar.line, bar.stage);
    case Activity::wait:
        return bar.phase < 0 ? say("waits for {0} on line {1}", subject, bar.line)
                             : say("waits for phase {2} of {0} on line {1}", subject, bar.line, bar.phase);
    case Activity::arrival:
        return say("arrives at {0} in its phase {2} on line {1}", subject, bar.line, bar.phase);
    case Activity::copy:
        return bar.stage < 0
                   ? say("{0} in flight, from line {1}", subject, bar.line)
                   : say("{0} in flight for stage {2}, from line {1}", subject, bar.line, bar.stage);
    case Activity::multiply:
        return say("wgmma in flight, from line {0}", bar.line);
    case Activity::phase:
        return say("phase {0}, of parity {1}", bar.phase, bar.phase % 2);
    }
    return {};
}

}  // namespace

size_t Timeline::bar_count() const {
    size_t count = 0;
    for (const Row& row : rows) {
        for (const std::vector<Bar>& bars : row.tracks) {
            count += bars.size();
        }
    }
    return count;
}

void coarsen(Timeline& timeline, size_t most) {
    for (;; timeline.grain *= 2) {
        for (Row& row : timeline.rows) {
            for (std::vector<Bar>& bars : row.tracks) {
                merge_short_bars(bars, timeline.grain);
            }
        }
        if (timeline.bar_count() <= most || timeline.grain > timeline.rounds) {
            return;
        }
    }
}

Message describe(const Timeline& timeline, Activity activity, const Bar& bar) {
    const Message first = describe_one(timeline.subjects.at(bar.subject), activity, bar);
    return bar.count == 1 ? first
                          : say("{0}, and {1} more that are too short to keep apart", first, bar.count - 1);
}

}  // namespace warpglass::debug
