#include "core/debug/scheduler.h"

#include <algorithm>
#include <utility>

#include "core/sim/machine/interpreter.h"

namespace warpglass::debug {
namespace {

using machine::lane_bit;
using machine::WarpState;

constexpr int longest_turn_bits = 12;
constexpr int longest_turn = 1 << longest_turn_bits;  // the simulator's own

// A warp that spins must not hold back for ever the one that it waits for.
constexpr int most_times_overtaken = 64;

}  // namespace

Scheduler::Scheduler(const Setting& setting, const Course& course, const machine::Block& block)
    : landmarks_(&setting.landmarks),
      order_(course.order),
      random_(course.seed, "schedule"),
      last_{.settled = true} {
    for (const machine::Warp& warp : block.warps) {
        walks_.push_back({.line = warp.next < std::ssize(*landmarks_) ? (*landmarks_)[warp.next].line : 0});
        last_.entering |= lane_bit(warp.number);
    }
    if (order_ != Order::in_step) {
        begin_turn(0);
    }
}

bool Scheduler::advance(machine::Block& block, const Watch& watch) {
    return order_ == Order::in_step ? advance_in_step(block, watch) : advance_in_turns(block, watch);
}

bool Scheduler::advance_in_step(machine::Block& block, const Watch& watch) {
    while (cursor_ < std::ssize(walks_)) {
        machine::Warp& warp = block.warps[cursor_++];
        turn_left_ = longest_turn;
        if ((held_ & lane_bit(warp.number)) == 0 && try_warp(block, warp, watch)) {
            held_ |= last_.ends_statement && warp.state != WarpState::ended ? lane_bit(warp.number) : 0;
            return true;
        }
    }
    cursor_ = 0;
    if (round_is_empty_ && held_ == 0) {
        return false;
    }
    last_ = {};
    ++now_.tick;
    end_round(release(block));
    return true;
}

// A role goes on when none of its warps is running, with those that are furthest behind, as the lanes of a
// warp reconverge.
WarpSet Scheduler::release(const machine::Block& block) {
    const auto role_of = [&](int number) {
        const machine::Warp& warp = block.warps[number];
        const int at = walks_[number].at_start ? warp.next : warp.next - 1;
        return std::pair(warp.rank, (*landmarks_)[std::clamp<size_t>(at, 0, landmarks_->size() - 1)].role);
    };
    WarpSet released = 0;
    machine::for_each_lane(held_, [&](int warp) {
        if (std::ranges::any_of(block.warps, [&](const machine::Warp& other) {
                return other.state == WarpState::ready && (held_ & lane_bit(other.number)) == 0 &&
                       role_of(other.number) == role_of(warp);
            })) {
            return;
        }
        int first = warp;
        machine::for_each_lane(held_, [&](int other) {
            if (role_of(other) == role_of(warp) && block.warps[other].next < block.warps[first].next) {
                first = other;
            }
        });
        Walk& walk = walks_[warp];
        if (first == warp || ++walk.times_overtaken > most_times_overtaken) {
            walk.times_overtaken = 0;
            released |= lane_bit(warp);
        }
    });
    held_ &= ~released;
    return released;
}

bool Scheduler::advance_in_turns(machine::Block& block, const Watch& watch) {
    const auto warps = static_cast<int>(walks_.size());
    if (turn_left_ <= 0) {
        begin_turn((cursor_ + 1) % warps);
    }
    for (int tried = 0; tried < warps; ++tried) {
        machine::Warp& warp = block.warps[(cursor_ + tried) % warps];
        if (try_warp(block, warp, watch)) {
            cursor_ = warp.number;
            turn_left_ = warp.state == WarpState::ready ? turn_left_ : 0;
            end_round(last_.ends_statement && warp.state != WarpState::ended ? lane_bit(warp.number) : 0);
            return true;
        }
    }
    return false;
}

void Scheduler::add_last_tick() {
    ++now_.tick;
    last_ = {.settled = true};
}

void Scheduler::begin_turn(int warp) {
    const bool shuffles = order_ == Order::shuffled;
    cursor_ = shuffles ? static_cast<int>(random_.below(std::ssize(walks_))) : warp;
    turn_left_ = shuffles ? 1 << random_.below(longest_turn_bits + 1) : longest_turn;
}

void Scheduler::end_round(WarpSet entering) {
    now_.round += std::exchange(round_is_empty_, true) ? 0 : 1;
    round_began_ = now_.tick;
    last_.settled = true;
    last_.moved = std::exchange(moved_, 0);
    last_.entering = entering;
}

bool Scheduler::try_warp(machine::Block& block, machine::Warp& warp, const Watch& watch) {
    if (warp.state == WarpState::ended) {
        return false;
    }
    Walk& walk = walks_[warp.number];
    const Tick before = std::exchange(last_, {.warp = warp.number, .line = walk.line});
    ++now_.tick;
    if (warp.state == WarpState::ready) {
        if (std::exchange(walk.at_start, false)) {
            last_.begins_statement = true;
            walk.began = round_began_;
        }
        run(block, warp, watch);
    } else {
        machine::retry_wait(block, warp);
        if (warp.state != WarpState::giving_way && warp.state != WarpState::ready) {
            last_ = before;
            --now_.tick;
            return false;
        }
        last_.ends_wait = true;
    }
    if (warp.state == WarpState::giving_way) {
        warp.state = WarpState::ready;
        turn_left_ = 0;
    }
    warp.waiting_since = ++block.turn;
    round_is_empty_ = false;
    return true;
}

// Stops before a second instruction, or before another statement.
void Scheduler::run(machine::Block& block, machine::Warp& warp, const Watch& watch) {
    Walk& walk = walks_[warp.number];
    for (; turn_left_ > 0 && warp.state == WarpState::ready; --turn_left_) {
        if (warp.next == std::ssize(*landmarks_)) {
            machine::step(block, warp);
            break;
        }
        const Landmark& next = (*landmarks_)[warp.next];
        if (next.line != 0 && next.line != walk.line) {
            walk.previous_line = std::exchange(walk.line, next.line);
            walk.at_start = true;
            last_.ends_statement = true;
            return;
        }
        if (next.is_instruction) {
            if (last_.instruction >= 0) {
                return;
            }
            walk.instruction = last_.instruction = warp.next;
            walk.moved = round_began_;
            moved_ |= lane_bit(warp.number);
        }
        watch(warp, block.program.operations[warp.next]);
        machine::step(block, warp);
    }
    last_.ends_statement = warp.state == WarpState::ended;
}

}  // namespace warpglass::debug
