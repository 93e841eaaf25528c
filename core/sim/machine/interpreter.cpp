#include "core/sim/machine/interpreter.h"

#include <algorithm>

#include "core/sim/flat/execution.h"
#include "core/sim/machine/async_copies.h"
#include "core/sim/machine/barriers.h"
#include "core/sim/machine/deadlock.h"
#include "core/sim/machine/launch_effects.h"
#include "core/sim/machine/multiply.h"
#include "core/sim/machine/naming.h"
#include "core/sim/machine/tensor_memory.h"
#include "core/sim/machine/transfers.h"

namespace warpglass::machine {
namespace {

// A warp gives way after this many operations, so that one that spins cannot starve the one it waits for.
constexpr int operations_per_turn = 4096;

// An arm that no lane took was skipped, and its slot may hold the bits of any dtype: it is never copied.
void choose(const Value& test, const Value& first, const Value& second, LaneMask active, Value& result) {
    const LaneMask taken = test.true_lanes() & active;
    if (taken == active || taken == 0) {
        result = taken == active ? first : second;
        return;
    }
    for (int lane = 0; lane < warp_size; ++lane) {
        result.lanes[lane] = (taken & lane_bit(lane)) != 0 ? first.lanes[lane] : second.lanes[lane];
    }
    result.uniform = false;
}

void execute(Block& block, Warp& warp, const op::Compute& compute) {
    const Value& left = block.value(warp, compute.inputs[0]);
    const Value& right = block.value(warp, compute.inputs[compute.arity - 1]);
    Value& result = warp.values[compute.target];
    if (compute.op == Op::select) {
        choose(left, block.value(warp, compute.inputs[1]), right, warp.active, result);
        return;
    }
    const Value& middle = compute.arity == 3 ? block.value(warp, compute.inputs[1]) : right;
    if ((left.uniform && middle.uniform && right.uniform) || std::has_single_bit(warp.active)) {
        const int lane = first_lane(warp.active) % warp_size;
        const std::array<const Bits*, 3> columns{&left.lanes[lane], &middle.lanes[lane], &right.lanes[lane]};
        Bits bits = 0;
        apply_each(compute.op, compute.result, compute.operand, {columns.data(), compute.arity}, &bits, 1);
        result.fill(bits);
        return;
    }
    const std::array<const Bits*, 3> columns{left.lanes.data(), middle.lanes.data(), right.lanes.data()};
    apply_each(compute.op, compute.result, compute.operand, {columns.data(), compute.arity},
               result.lanes.data(), warp_size);
    // This is how a warp's number, and all that follows from it, is found to be uniform.
    const Bits first = result.lanes.front();
    result.uniform = first == result.lanes.back() && std::all_of(result.lanes.begin(), result.lanes.end(),
                                                                 [&](Bits bits) { return bits == first; });
}

void execute(Block& block, Warp& warp, const op::Assign& assign) {
    warp.values[assign.target] = block.value(warp, assign.source);
}

void activate(Warp& warp, LaneMask lanes, int skip) {
    warp.active = lanes;
    if (lanes == 0) {
        warp.next = skip;
    }
}

void execute(Block& block, Warp& warp, const op::Branch& branch) {
    const LaneMask taken = warp.active & block.value(warp, branch.condition).true_lanes();
    warp.frames[branch.depth] = {.resume = warp.active, .other = warp.active & ~taken};
    activate(warp, taken, branch.skip);
}

void execute(Block& /*block*/, Warp& warp, const op::Otherwise& otherwise) {
    activate(warp, warp.frames[otherwise.depth].other, otherwise.skip);
}

void execute(Block& /*block*/, Warp& warp, const op::Join& join) {
    activate(warp, warp.frames[join.depth].resume, join.skip);
}

void execute(Block& /*block*/, Warp& warp, const op::Break& leave) {
    for (int depth = leave.loop_depth + 1; depth < leave.depth; ++depth) {
        warp.frames[depth].resume &= ~warp.active;
    }
    activate(warp, 0, leave.skip);
}

void execute(Block& /*block*/, Warp& warp, const op::EnterLoop& loop) {
    warp.frames[loop.depth].resume = warp.active;
}

void execute(Block& block, Warp& warp, const op::TestLoop& test) {
    activate(warp, warp.active & block.value(warp, test.condition).true_lanes(), test.skip);
}

void execute(Block& block, Warp& warp, const op::Repeat& repeat) {
    if (warp.active == 0) {
        return;
    }
    if (repeat.open_ended && block.while_work > block.launch.options.while_budget) {
        refuse(Code::timeout, block.current(warp).span,
               say("This `while` loop is still being run by {0} when the simulator gives up. Check that its "
                   "condition becomes false. A loop that waits for a later block cannot end here.",
                   block.in_this_block(name_threads(warp.threads(warp.active)))));
    }
    warp.next = repeat.start;
}

void execute(Block& block, Warp& warp, const op::Flat& action) {
    flat::execute(block, warp, *action.instruction);
}

}  // namespace

void step(Block& block, Warp& warp) {
    if (warp.next == static_cast<int>(block.program.operations.size())) {
        warp.state = WarpState::ended;
        return;
    }
    const Operation& operation = block.program.operations[warp.next++];
    block.position = warp.position;
    block.while_work += operation.while_cost;
    if (const auto* compute = std::get_if<op::Compute>(&operation.action)) {
        execute(block, warp, *compute);
    } else {
        std::visit([&](const auto& action) { execute(block, warp, action); }, operation.action);
    }
}

void retry_wait(Block& block, Warp& warp) {
    if (warp.state == WarpState::at_mbarrier || warp.state == WarpState::at_register_budget ||
        warp.state == WarpState::at_warpgroup) {
        block.position = warp.position;
        std::visit([&](const auto& action) { execute(block, warp, action); }, block.current(warp).action);
    }
}

std::vector<Diagnostic> finish_block(Block& block) {
    try {
        check_register_budgets(block);
        flat::check_warpgroup_waits(block);
        if (std::any_of(block.warps.begin(), block.warps.end(),
                        [](const Warp& warp) { return warp.state != WarpState::ended; })) {
            return describe_deadlock(block);
        }
        check_warpgroups(block);
        settle_copies(block);
        check_peer_arrivals(block);
        check_tensor_memory_released(block);
        return {};
    } catch (const UserError& error) {
        return {error.diagnostic()};
    }
}

namespace {

// Returns whether the warp got anywhere.
bool take_turn(Block& block, Warp& warp) {
    retry_wait(block, warp);
    if (warp.state != WarpState::ready && warp.state != WarpState::giving_way) {
        return false;
    }
    Observer* const observer = block.launch.observer;
    for (int count = 0; count < operations_per_turn && warp.state == WarpState::ready; ++count) {
        if (observer != nullptr) {
            observer->executes(block, warp, warp.next);
        }
        step(block, warp);
    }
    if (warp.state == WarpState::giving_way) {
        warp.state = WarpState::ready;
    }
    warp.waiting_since = ++block.turn;
    return true;
}

}  // namespace

std::vector<Diagnostic> run_block(Block& block, const std::function<void()>& between_turns) {
    try {
        for (bool moved = true; moved;) {
            between_turns();
            moved = false;
            for (Warp& warp : block.warps) {
                moved = take_turn(block, warp) || moved;
            }
            moved = moved || flat::time_out_waits(block);
        }
        return finish_block(block);
    } catch (const UserError& error) {
        return {error.diagnostic()};
    }
}

}  // namespace warpglass::machine
