// What each warp of a block did, round by round, and the phases of its mbarriers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/support/message.h"

namespace warpglass::debug {

enum class Activity : uint8_t {
    statement,
    wait,
    arrival,   // at an mbarrier
    copy,      // cp.async or TMA, from its issue until it lands
    multiply,  // wgmma, from its issue until a wait covers it
    phase,     // of an mbarrier
};
inline constexpr size_t activity_count = 6;

struct Bar {
    int64_t begin = 0;  // in rounds
    int64_t end = 0;
    int line = 0;
    int subject = 0;  // what is copied or waited for, in Timeline::subjects
    int stage = -1;   // of the pipeline: that a copy fills, or a statement reads
    int phase = -1;   // of the mbarrier
    int count = 1;    // above 1 where short bars were merged; the rest then describes the first
    int lane = 0;     // copies that overlap in time lie in different lanes
};

struct Row {
    Message title;
    Message note;                                         // "producer"
    int warp = -1;                                        // -1 for an mbarrier
    std::array<std::vector<Bar>, activity_count> tracks;  // each by its bars' ends
    int copy_lanes = 0;

    std::vector<Bar>& track(Activity activity) { return tracks[static_cast<size_t>(activity)]; }
    const std::vector<Bar>& track(Activity activity) const { return tracks[static_cast<size_t>(activity)]; }
};

struct Timeline {
    std::vector<Row> rows;
    std::vector<Message> subjects{{}};
    int64_t rounds = 0;
    int64_t grain = 1;  // bars shorter than this may have been merged, to bound the memory

    size_t bar_count() const;
};

// Merges neighbouring short bars until at most `most` are left.
void coarsen(Timeline& timeline, size_t most);

Message describe(const Timeline& timeline, Activity activity, const Bar& bar);

}  // namespace warpglass::debug
