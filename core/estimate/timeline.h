// What the warps of one block do over time, and the units that serve them. It is predicted or measured.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/thread.h"
#include "core/support/message.h"

namespace warpglass::estimate {

// The last three are waits.
enum class Activity : uint8_t { work, memory, multiplies, warps };

std::string_view name_of(Activity activity);  // "waits-for-memory"
Message title_of(Activity activity);

// In cycles from the block's start.
struct Stretch {
    double start = 0;
    double end = 0;
    int line = 0;
    Activity activity = Activity::work;
};

struct Lane {
    Message name;
    std::vector<Stretch> stretches;  // in order of their starts

    // Joins it to the last one where it goes on from there.
    void add(const Stretch& stretch);
};

struct Timeline {
    std::vector<Lane> lanes;
    double hertz = 0;
    bool is_cut = false;  // the block runs for longer

    double cycles() const;
};

// The warps that keep together: a warpgroup, or less where a role ends inside one.
std::vector<ThreadRange> warp_groups_of(const thread::Kernel& kernel);
Message name_of_warps(ThreadRange threads);

// What each wait of a kernel is for.
class Waits {
public:
    explicit Waits(const thread::Kernel& kernel);

    // `work` for all that is no wait.
    Activity activity_of(const thread::Statement& statement) const;

private:
    std::vector<std::pair<BufferRef, Activity>> barriers_;  // those that a unit completes
};

}  // namespace warpglass::estimate
