#include "core/debug/timeline_recorder.h"

#include <algorithm>
#include <utility>

#include "core/debug/wording.h"

namespace warpglass::debug {
namespace {

constexpr int most_copy_lanes = 6;

void pack_copies(Row& row) {
    std::vector<Bar*> bars;
    for (Bar& bar : row.track(Activity::copy)) {
        bars.push_back(&bar);
    }
    std::ranges::stable_sort(bars, {}, &Bar::begin);
    std::vector<int64_t> ends;
    for (Bar* bar : bars) {
        auto lane = std::ranges::find_if(ends, [&](int64_t end) { return end <= bar->begin; });
        if (lane == ends.end()) {
            lane = ends.size() < most_copy_lanes ? ends.insert(lane, 0) : std::ranges::min_element(ends);
        }
        *lane = bar->end;
        bar->lane = static_cast<int>(lane - ends.begin());
    }
    row.copy_lanes = static_cast<int>(ends.size());
}

}  // namespace

TimelineRecorder::TimelineRecorder(const Execution& execution, size_t most_bars)
    : execution_(execution), most_bars_(most_bars), open_(execution.state().block.warps.size()) {
    const machine::Block& block = execution.state().block;
    for (const machine::Warp& warp : block.warps) {
        timeline_.rows.push_back({.title = name_warp(execution, warp.number),
                                  .note = note_on_warp(execution, warp.number),
                                  .warp = warp.number});
    }
    timeline_.rows.resize(block.warps.size() + block.mbarriers.size());
    phases_.resize(block.mbarriers.size(), {.phase = 0});
}

void TimelineRecorder::add(int row, Activity activity, const Bar& bar) {
    timeline_.rows[row].track(activity).push_back(bar);
    if (++bars_ > most_bars_) {
        timeline_.rounds = round_;
        coarsen(timeline_, most_bars_ / 2);
        bars_ = timeline_.bar_count();
    }
}

int TimelineRecorder::subject(const Message& message) {
    const auto [found, is_new] =
        subjects_.emplace(render(message), static_cast<int>(timeline_.subjects.size()));
    if (is_new) {
        timeline_.subjects.push_back(message);
    }
    return found->second;
}

void TimelineRecorder::touched(const Touch& touch) {
    const machine::Program& program = execution_.program();
    const machine::Site& site = program.sites[touch.site];
    const machine::Array& array = program.arrays[touch.array];
    const int warp = touch.thread / warp_size;
    std::map<CopyKey, Bar>& copies = open_[warp].copies;
    if (array.tensor >= 0 && site.engine == machine::Engine::tma && touch.writes()) {
        const auto store = std::ranges::find_if(
            copies, [&](const auto& copy) { return machine::is_load(program.sites[copy.first.site].kind); });
        if (store != copies.end()) {
            close_copy(warp, CopyKey(store->first));
        }
    }
    if (array.buffer->scope != Scope::shared) {
        return;
    }
    const CopyKey key{touch.site, touch.array, stage_at(array, touch.bit / 8)};
    if (touch.kind == Touch::Kind::land) {
        close_copy(warp, key);
    } else if (touch.kind == Touch::Kind::issue || site.engine == machine::Engine::tma) {
        copies.try_emplace(key, Bar{.begin = round_, .line = site.span.line, .stage = key.stage});
    } else if (key.stage >= 0) {
        stage_read_ = key.stage;
    }
}

// Copies that land together in one stage share a bar.
void TimelineRecorder::close_copy(int warp, const CopyKey& key) {
    const auto open = open_[warp].copies.extract(key);
    if (open.empty()) {
        return;
    }
    Bar bar = open.mapped();
    bar.end = round_ + 1;
    const Message what = name_copy(execution_.program(), key.site, key.array);
    std::vector<Bar>& bars = timeline_.rows[warp].track(Activity::copy);
    if (!bars.empty() && bars.back().end == bar.end && bars.back().stage == bar.stage) {
        bars.back().begin = std::min(bars.back().begin, bar.begin);
        bars.back().subject = subject(say("{0} and {1}", timeline_.subjects[bars.back().subject], what));
    } else {
        bar.subject = subject(what);
        add(warp, Activity::copy, bar);
    }
}

void TimelineRecorder::advanced() {
    const Tick& tick = execution_.last();
    const machine::Block& block = execution_.state().block;
    if (tick.warp >= 0) {
        follow_statement(tick);
        if (tick.instruction >= 0) {
            follow_instruction(block.warps[tick.warp], block.program.operations[tick.instruction]);
        }
        follow_multiplies(block.warps[tick.warp]);
        follow_waits();
    }
    follow_phases();
    round_ = execution_.now().round;
}

void TimelineRecorder::follow_statement(const Tick& tick) {
    std::optional<Bar>& bar = open_[tick.warp].statement;
    const bool was_set_aside = bar && execution_.course().order != Order::in_step && bar->end < round_;
    if (bar && (tick.begins_statement || was_set_aside)) {
        add(tick.warp, Activity::statement, *std::exchange(bar, std::nullopt));
    }
    if (!bar) {
        bar = {.begin = round_, .line = tick.line};
    }
    bar->end = round_ + 1;
    bar->stage = stage_read_ >= 0 ? std::exchange(stage_read_, -1) : bar->stage;
}

void TimelineRecorder::follow_instruction(const machine::Warp& warp, const machine::Operation& operation) {
    const machine::Block& block = execution_.state().block;
    Bar bar{.begin = round_, .end = round_ + 1, .line = operation.span.line};
    if (const std::optional<Awaited> awaited = awaited_by(execution_, warp, operation)) {
        bar.subject = subject(awaited->what);
        bar.phase = awaited->phase;
        open_[warp.number].wait = bar;
    } else if (is_arrival(operation) && !execution_.state().finished) {
        const int number = execution_.last_barrier();
        bar.subject = subject(verbatim("`" + name_barrier(execution_, block, number) + "`"));
        bar.phase = phases_.at(number).phase;
        add(warp.number, Activity::arrival, bar);
    } else if (is_wgmma(operation)) {
        bar.stage = open_[warp.number].statement.value_or(Bar{}).stage;
        open_[warp.number].multiplies.try_emplace(
            block.ordering.open_group(block.ordering.agents().wgmma(warp.number)), bar);
    }
}

void TimelineRecorder::follow_multiplies(const machine::Warp& warp) {
    const machine::Ordering& ordering = execution_.state().block.ordering;
    std::map<machine::Time, Bar>& groups = open_[warp.number].multiplies;
    while (!groups.empty() &&
           groups.begin()->first <= ordering.finished_groups(ordering.agents().wgmma(warp.number))) {
        Bar bar = groups.extract(groups.begin()).mapped();
        bar.end = round_ + 1;
        add(warp.number, Activity::multiply, bar);
    }
}

// One warp's arrival ends the waits of others.
void TimelineRecorder::follow_waits() {
    for (const machine::Warp& warp : execution_.state().block.warps) {
        std::optional<Bar>& bar = open_[warp.number].wait;
        if (bar && !is_waiting(warp)) {
            bar->end = round_ + 1;
            add(warp.number, Activity::wait, *std::exchange(bar, std::nullopt));
        }
    }
}

void TimelineRecorder::follow_phases() {
    const std::vector<machine::Mbarrier>& barriers = execution_.state().block.mbarriers;
    for (size_t number = 0; number < barriers.size(); ++number) {
        if (Bar& bar = phases_[number]; bar.phase != barriers[number].phase) {
            bar.end = round_ + 1;
            add(static_cast<int>(open_.size() + number), Activity::phase, bar);
            bar = {.begin = round_ + 1, .phase = barriers[number].phase};
        }
    }
}

Timeline TimelineRecorder::finish() && {
    const auto close = [&](size_t row, Activity activity, Bar bar) {
        bar.end = round_ + 1;
        add(static_cast<int>(row), activity, bar);
    };
    for (int warp = 0; warp < std::ssize(open_); ++warp) {
        Open& open = open_[warp];
        if (open.statement) {
            add(warp, Activity::statement, *open.statement);
        }
        if (open.wait) {
            close(warp, Activity::wait, *open.wait);
        }
        while (!open.copies.empty()) {
            close_copy(warp, CopyKey(open.copies.begin()->first));
        }
        for (const auto& [group, bar] : open.multiplies) {
            close(warp, Activity::multiply, bar);
        }
    }
    // A flat program's mbarriers are known once they have been used.
    const machine::Block& block = execution_.state().block;
    const size_t used = block.program.flat != nullptr ? block.flat.mbarrier_bytes.size() : phases_.size();
    timeline_.rows.resize(open_.size() + used);
    for (size_t number = 0; number < used; ++number) {
        timeline_.rows[open_.size() + number].title =
            verbatim(name_barrier(execution_, block, static_cast<int>(number)));
        close(open_.size() + number, Activity::phase, phases_[number]);
    }
    std::ranges::for_each(timeline_.rows, pack_copies);
    timeline_.rounds = round_ + 1;
    return std::move(timeline_);
}

}  // namespace warpglass::debug
