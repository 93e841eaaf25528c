// The debugger's engine. It runs one block to its end once, for the timeline, the faults and a bounded number
// of checkpoints. After that any moment can be reached, in either direction.
#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "core/debug/fault.h"
#include "core/debug/question.h"
#include "core/debug/snapshot.h"
#include "core/debug/timeline.h"

namespace warpglass::debug {

enum class Stride : uint8_t {
    instruction,  // of the followed warp
    statement,
    breakpoint,  // of any warp, or a fault
};

enum class Direction : uint8_t { forwards, backwards };

struct Limits {
    size_t checkpoint_bytes = size_t{192} << 20;
    size_t checkpoints = 48;
    size_t bars = 120'000;
    size_t compared_values = 4'000'000;  // that "first difference" holds at once
};

// Calls may come from any thread, and take turns. Those with a Progress throw Cancelled, and lose nothing by
// it.
class Replay {
public:
    // Throws UserError too.
    Replay(SettingPtr setting, const Course& course, const Progress& progress, const Limits& limits = {});

    const SettingPtr& setting() const { return setting_; }
    const Course& course() const;
    const Timeline& timeline() const { return timeline_; }
    const std::vector<Fault>& faults() const { return faults_; }
    const Moment& end() const { return end_; }
    size_t checkpoint_count() const { return checkpoints_.size(); }

    Snapshot start() const;

    // With nowhere to stop, it ends up at the end or at the start.
    Snapshot step(const Snapshot& from, Stride stride, Direction direction, const std::set<int>& breakpoints,
                  const Progress& progress);

    Snapshot at(const Moment& moment, int warp, Stride stride, const Progress& progress);
    Snapshot after_round(int64_t round, int warp, const Progress& progress);

    // The first statement of this block at which the simulator and the reference part, if its results differ.
    std::optional<Fault> first_difference(const Progress& progress);

    // What the block says to it, looking from a tick on. Throws a `usage` UserError for a question that it
    // cannot read.
    std::optional<Fault> answer(const Question& question, int64_t after_tick, const Progress& progress);

private:
    using StatePtr = std::shared_ptr<const State>;
    using Stop = std::function<std::optional<int>()>;  // the warp to follow, if the block should stop now

    void keep_checkpoint(int64_t& interval);
    const StatePtr& checkpoint_before(const std::function<bool(const Moment&)>& is_early) const;
    Stop stop_for(Stride stride, int warp, const std::set<int>& breakpoints) const;
    void run_to(int64_t tick, const Progress& progress);
    Snapshot snapshot(int warp, Stride stride);

    SettingPtr setting_;
    Limits limits_;
    std::shared_ptr<Execution> execution_;
    Timeline timeline_;
    std::vector<Fault> faults_;
    Moment end_;
    std::vector<StatePtr> checkpoints_;  // in order, from the start
    std::mutex mutex_;                   // guards the execution, and what follows
    StatePtr near_;                      // a little before the last place, so that stepping back is quick
};

}  // namespace warpglass::debug
