#include "core/debug/replay.h"

#include <algorithm>

#include "core/debug/answers.h"
#include "core/debug/difference.h"
#include "core/debug/fault_recorder.h"
#include "core/debug/timeline_recorder.h"

namespace warpglass::debug {
namespace {

constexpr int64_t first_interval = 2048;  // in ticks
constexpr int64_t near_ticks = 4096;
constexpr int64_t ticks_per_report = 1 << 16;

}  // namespace

Replay::Replay(SettingPtr setting, const Course& course, const Progress& progress, const Limits& limits)
    : setting_(std::move(setting)),
      limits_(limits),
      execution_(std::make_shared<Execution>(setting_, course, progress)) {
    TimelineRecorder timeline(*execution_, limits.bars);
    FaultRecorder faults(*execution_);
    const Execution::Listener listener = [&](const Touch& touch) {
        timeline.touched(touch);
        faults.touched(touch);
    };
    checkpoints_.push_back(execution_->save());
    for (int64_t interval = first_interval; execution_->advance(listener); progress.stop_if_cancelled()) {
        timeline.advanced();
        faults.advanced();
        const int64_t tick = execution_->now().tick;
        if (tick % interval == 0) {
            keep_checkpoint(interval);
        }
        if (tick % ticks_per_report == 0 && progress.advanced) {
            progress.advanced(
                say("Recording block {0}: {1} instructions so far", setting_->block_name(course.block), tick),
                0);
        }
    }
    end_ = execution_->now();
    timeline_ = std::move(timeline).finish();
    faults_ = std::move(faults).finish(*checkpoints_.front(), progress);
}

// When they are too many, every other one goes.
void Replay::keep_checkpoint(int64_t& interval) {
    checkpoints_.push_back(execution_->save());
    const size_t fitting = limits_.checkpoint_bytes / checkpoints_.back()->size_bytes();
    if (checkpoints_.size() > std::clamp<size_t>(fitting, 2, std::max<size_t>(limits_.checkpoints, 2))) {
        interval *= 2;
        std::erase_if(checkpoints_,
                      [&](const StatePtr& state) { return state->scheduler.now().tick % interval != 0; });
    }
}

const Course& Replay::course() const {
    return execution_->course();
}

Snapshot Replay::start() const {
    return {.execution = execution_,
            .state = checkpoints_.front(),
            .warp = execution_->chosen_block().first_warp()};
}

const Replay::StatePtr& Replay::checkpoint_before(const std::function<bool(const Moment&)>& is_early) const {
    const auto late =
        std::partition_point(checkpoints_.begin() + 1, checkpoints_.end(),
                             [&](const StatePtr& state) { return is_early(state->scheduler.now()); });
    const StatePtr& last = *(late - 1);
    return near_ && is_early(near_->scheduler.now()) && near_->scheduler.now() > last->scheduler.now() ? near_
                                                                                                       : last;
}

Replay::Stop Replay::stop_for(Stride stride, int warp, const std::set<int>& breakpoints) const {
    std::set<int> lines;
    for (const int line : breakpoints) {
        lines.insert(setting_->statement_line(line));
    }
    return [this, stride, warp, lines]() -> std::optional<int> {
        const State& state = execution_->state();
        const Tick& tick = execution_->last();
        WarpSet warps = stride == Stride::instruction ? tick.moved : tick.entering;
        if (stride == Stride::breakpoint) {
            const auto fault = std::ranges::find(faults_, execution_->now(), &Fault::moment);
            if (fault != faults_.end()) {
                return fault->warp;
            }
            machine::for_each_lane(warps, [&](int each) {
                warps &=
                    lines.contains(state.scheduler.walk(each).line) ? ~WarpSet{0} : ~machine::lane_bit(each);
            });
        }
        if ((warps & machine::lane_bit(warp)) != 0) {
            return warp;
        }
        const bool any_will_do =
            stride == Stride::breakpoint || state.block.warps[warp].state == machine::WarpState::ended;
        return any_will_do && warps != 0 ? std::optional(machine::first_lane(warps)) : std::nullopt;
    };
}

Snapshot Replay::snapshot(int warp, Stride stride) {
    const Walk& walk = execution_->state().scheduler.walk(warp);
    return {.execution = execution_,
            .state = execution_->save(),
            .warp = warp,
            .since = stride == Stride::instruction ? walk.moved : walk.began};
}

void Replay::run_to(int64_t tick, const Progress& progress) {
    execution_->restore(*checkpoint_before([&](const Moment& moment) { return moment.tick <= tick; }));
    const int64_t keep_at = tick - near_ticks;
    while (execution_->now().tick < tick && execution_->advance()) {
        progress.stop_if_cancelled();
        if (execution_->now().tick == keep_at) {
            near_ = execution_->save();
        }
    }
}

Snapshot Replay::step(const Snapshot& from, Stride stride, Direction direction,
                      const std::set<int>& breakpoints, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    const Stop stop = stop_for(stride, from.warp, breakpoints);
    if (direction == Direction::forwards) {
        execution_->restore(*from.state);
        while (execution_->advance()) {
            progress.stop_if_cancelled();
            if (const std::optional<int> warp = stop()) {
                return snapshot(*warp, stride);
            }
        }
        return snapshot(from.warp, stride);
    }
    // The stretches between checkpoints are searched from the latest back, each for its last stop.
    for (int64_t end = from.moment().tick; end > 0;) {
        execution_->restore(*checkpoint_before([&](const Moment& moment) { return moment.tick < end; }));
        const int64_t begin = execution_->now().tick;
        std::optional<std::pair<int64_t, int>> found;
        for (bool goes_on = true; goes_on && execution_->now().tick < end; goes_on = execution_->advance()) {
            progress.stop_if_cancelled();
            if (const std::optional<int> warp = stop()) {
                found = {execution_->now().tick, *warp};
            }
        }
        if (found) {
            run_to(found->first, progress);
            return snapshot(found->second, stride);
        }
        end = begin;
    }
    Snapshot first = start();
    first.warp = from.warp;
    return first;
}

Snapshot Replay::at(const Moment& moment, int warp, Stride stride, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    run_to(moment.tick, progress);
    return snapshot(warp, stride);
}

Snapshot Replay::after_round(int64_t round, int warp, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    execution_->restore(*checkpoint_before([&](const Moment& moment) { return moment.round <= round; }));
    while (execution_->now().round <= round && execution_->advance()) {
        progress.stop_if_cancelled();
    }
    return snapshot(warp, Stride::statement);
}

std::optional<Fault> Replay::answer(const Question& question, int64_t after_tick, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    return find_answer(execution_, *checkpoints_.front(), question, after_tick, progress);
}

std::optional<Fault> Replay::first_difference(const Progress& progress) {
    if (setting_->foreign != nullptr) {
        return std::nullopt;
    }
    const std::scoped_lock lock(mutex_);
    execution_->restore(*checkpoints_.front());
    const Differences found = compare_with_reference(*execution_, limits_.compared_values, progress);
    return found.results_differ ? found.first : std::nullopt;
}

}  // namespace warpglass::debug
