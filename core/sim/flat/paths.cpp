// Divergence. The lanes of a warp may be at several operations, and each such path is scheduled on its own
// (PTX manual, "Independent Thread Scheduling").
#include <algorithm>

#include "core/sim/flat/operations.h"
#include "core/sim/machine/barriers.h"
#include "core/sim/machine/naming.h"

namespace warpglass::flat {
namespace {

const Gather& gather_of(const Block& block, const Path& path) {
    const auto& action = std::get<machine::op::Flat>(block.program.operations[path.next].action);
    return std::get<Gather>(action.instruction->action);
}

LaneMask members_of(const Block& block, const Warp& warp, const Gather& gather, LaneMask lanes) {
    const machine::Value& masks = block.value(warp, gather.mask);
    LaneMask members = 0;
    for_each_lane(masks.uniform ? LaneMask{1} : lanes,
                  [&](int lane) { members |= static_cast<LaneMask>(masks.lanes[lane]); });
    return members & warp.living();
}

// Every path waits for lanes that wait elsewhere. The earliest in the program is taken for the cause.
[[noreturn]] void refuse_divergence(const Block& block, const Warp& warp) {
    const std::vector<Path>& paths = warp.flat.paths;
    const Path& first = *std::ranges::min_element(paths, {}, &Path::next);
    const Gather& gather = gather_of(block, first);
    const LaneMask absent = members_of(block, warp, gather, first.lanes) & ~first.lanes;
    Diagnostic found{
        .code = Code::deadlock,
        .span = block.program.operations[first.next].span,
        .message =
            say("A warp executes `{0}` together, but it is reached by {1} without {2}. Make the condition "
                "around it the same for all threads of a warp.",
                gather.opcode, block.in_this_block(machine::name_threads(warp.threads(first.lanes))),
                machine::name_threads(warp.threads(absent)))};
    const auto is_at_the_same = [&](const Path& other) {
        return (other.lanes & absent) == 0 || gather_of(block, other).opcode == gather.opcode;
    };
    if (gather.opcode.find(".sync") != std::string::npos &&
        gather.opcode.find(".aligned") == std::string::npos && !gather.opcode.starts_with("bar") &&
        std::ranges::all_of(paths, is_at_the_same)) {
        found.code = Code::unsupported;
        found.message =
            say("The simulator lacks a `{0}` that the lanes of a warp reach at two statements. Move it "
                "out of the branch, or run the kernel on a GPU.",
                gather.opcode);
    }
    for (const Path& other : paths) {
        if ((other.lanes & absent) != 0) {
            found.related.push_back({block.program.operations[other.next].span,
                                     say("`{0}` holds {1} here.", gather_of(block, other).opcode,
                                         machine::name_threads(warp.threads(other.lanes)))});
        }
    }
    throw UserError(std::move(found));
}

void park(Warp& warp, LaneMask lanes, int next, Hold hold = Hold::none) {
    if (lanes != 0) {
        warp.flat.paths.push_back({.lanes = lanes, .next = next, .hold = hold, .awaited = warp.awaited});
    }
}

void absorb_paths_at(Warp& warp, int position) {
    std::erase_if(warp.flat.paths, [&](const Path& path) {
        warp.active |= path.next == position ? path.lanes : 0;
        return path.next == position;
    });
}

void lift(Warp& warp, Hold hold) {
    for (Path& path : warp.flat.paths) {
        path.hold = path.hold == hold ? Hold::none : path.hold;
    }
}

// Makes one of the parked paths the active one. Those that are held take turns.
void resume(Block& block, Warp& warp) {
    std::vector<Path>& paths = warp.flat.paths;
    const auto best = std::ranges::min_element(paths, {}, [](const Path& path) {
        return std::pair(path.hold, path.hold == Hold::none ? path.next : 0);
    });
    const Path chosen = *best;
    if (chosen.hold == Hold::gathering) {
        refuse_divergence(block, warp);
    }
    paths.erase(best);
    warp.active = chosen.lanes;
    if (chosen.hold == Hold::waiting) {
        warp.next = chosen.next + 1;
        warp.awaited = chosen.awaited;
        warp.state = machine::WarpState::at_mbarrier;
        return;
    }
    warp.next = chosen.next;
    warp.state = machine::WarpState::ready;
    absorb_paths_at(warp, chosen.next);
}

// Lanes that read a flag in a loop let the others of the warp run, which may be about to set it.
Hold go_round(Block& block, Warp& warp) {
    if (block.while_work > block.launch.options.while_budget) {
        refuse(
            Code::timeout, block.current(warp).span,
            say("This loop is still being run by {0} when the simulator gives up. Check that it ends. A loop "
                "that waits for a later block cannot end here.",
                name_active(block, warp)));
    }
    if (warp.flat.polls < polls_per_turn) {
        return Hold::none;
    }
    warp.flat.polls = 0;
    lift(warp, Hold::waiting);
    return Hold::yielded;
}

}  // namespace

void wait_aside(Block& block, Warp& warp) {
    if (!warp.flat.paths.empty()) {
        park(warp, warp.active, warp.next - 1, Hold::waiting);
        resume(block, warp);
    }
}

void run(Block& block, Warp& warp, const Jump& jump) {
    const LaneMask set = block.value(warp, jump.condition).true_lanes();
    const LaneMask taken = warp.active & (jump.when ? set : ~set);
    const Hold hold = taken != 0 && jump.target < warp.next ? go_round(block, warp) : Hold::none;
    if (warp.flat.paths.empty() && (taken == 0 || taken == warp.active)) {
        warp.next = taken == 0 ? warp.next : jump.target;
        return;
    }
    park(warp, warp.active & ~taken, warp.next);
    park(warp, taken, jump.target, hold);
    resume(block, warp);
}

void run(Block& block, Warp& warp, const JumpByIndex& jump) {
    const Hold hold = go_round(block, warp);
    for_each_lane(warp.active, [&](int lane) {
        const auto index = static_cast<uint32_t>(block.value(warp, jump.index).lanes[lane]);
        if (index >= jump.targets.size()) {
            refuse(Code::out_of_bounds, block.current(warp).span,
                   say("The branch has {0} targets, but {1} takes number {2}.", jump.targets.size(),
                       block.in_this_block(say("thread {0}", warp.own_thread(lane))), index));
        }
        const auto same = std::ranges::find(warp.flat.paths, jump.targets[index], &Path::next);
        if (same != warp.flat.paths.end()) {
            same->lanes |= lane_bit(lane);
            same->hold = hold;
        } else {
            park(warp, lane_bit(lane), jump.targets[index], hold);
        }
    });
    resume(block, warp);
}

// PTX manual, "exit": a barrier that waits only for threads that have exited is released.
void run(Block& block, Warp& warp, const Exit& /*exit*/) {
    warp.exited |= warp.active;
    if (!warp.flat.paths.empty()) {
        lift(warp, Hold::gathering);
        resume(block, warp);
        return;
    }
    warp.state = machine::WarpState::ended;
    block.flat.ended_warps.set(warp.number);
    for (machine::NamedBarrier& barrier : block.named_barriers) {
        machine::release_if_full(block, barrier);
    }
}

void run(Block& block, Warp& warp, const Gather& gather) {
    if (gather.needs_all_lanes && warp.living() != all_lanes) {
        refuse(Code::deadlock, block.current(warp).span,
               say("`{0}` needs all 32 threads of a warp, but there are only {1}.", gather.opcode,
                   block.in_this_block(machine::name_threads(warp.threads(warp.living())))));
    }
    const machine::Value& masks = block.value(warp, gather.mask);
    const bool names_all = masks.uniform && (warp.active & ~static_cast<LaneMask>(masks.lanes[0])) == 0;
    for_each_lane(names_all ? 0 : warp.active, [&](int lane) {
        if ((masks.lanes[lane] & lane_bit(lane)) == 0) {
            refuse(
                Code::deadlock, block.current(warp).span,
                say("`{0}` is undefined for {1}, which its mask leaves out. Name the thread in the mask, or "
                    "keep it from this statement.",
                    gather.opcode, block.in_this_block(say("thread {0}", warp.own_thread(lane)))));
        }
    });
    if (warp.flat.paths.empty()) {
        return;
    }
    const int position = warp.next - 1;
    absorb_paths_at(warp, position);
    const LaneMask members = members_of(block, warp, gather, warp.active);
    const auto can_ride = [&](const Path& path) {
        return gather.pairing != Pairing::none && path.hold == Hold::gathering &&
               (path.lanes & members) != 0 && gather_of(block, path).pairing == gather.pairing;
    };
    LaneMask present = warp.active;
    for (const Path& path : warp.flat.paths) {
        present |= can_ride(path) ? path.lanes : 0;
    }
    if ((members & ~present) != 0) {
        park(warp, warp.active, position, Hold::gathering);
        resume(block, warp);
        return;
    }
    for (Path& path : warp.flat.paths) {
        if (can_ride(path)) {
            path.hold = Hold::riding;
            path.next += 3;  // past its own Gather, barrier and Part
        }
    }
    warp.active = present;
}

void run(Block& /*block*/, Warp& warp, const Part& /*part*/) {
    for (const Path& path : warp.flat.paths) {
        warp.active &= path.hold == Hold::riding ? ~path.lanes : all_lanes;
    }
    lift(warp, Hold::riding);
}

}  // namespace warpglass::flat
