#include "core/sim/machine/launch_effects.h"

#include "core/ir/thread_launch.h"
#include "core/sim/machine/naming.h"

namespace warpglass::machine {
namespace {

// A warp takes its registers from the quarter of the multiprocessor that it runs on, which it shares with
// one warp of each other warpgroup. Returns what those have given up, for each thread.
int spare_registers(const Block& block, const Warp& warp) {
    constexpr int quarters = warpgroup_size / warp_size;
    int spare = 0;
    for (const Warp& other : block.warps) {
        if (other.rank == warp.rank && other.own_number % quarters == warp.own_number % quarters) {
            spare += thread::launch_registers(*block.program.kernel) - other.register_budget;
        }
    }
    return spare;
}

}  // namespace

void execute(Block& /*block*/, Warp& warp, const op::Leave& /*leave*/) {
    warp.state = WarpState::ended;
}

void execute(Block& /*block*/, Warp& warp, const op::EnterWorkItems& /*enter*/) {
    warp.work_items_taken = 0;
}

void execute(Block& block, Warp& warp, const op::TakeWorkItem& take) {
    const BlockAssignment& assignment = block.launch.assignment;
    const int64_t position = assignment.first_position(block.resident) + warp.rank +
                             (int64_t{warp.work_items_taken++} * block.program.kernel->cluster_size);
    const bool found = position < assignment.first_position(block.resident + 1);
    warp.values[take.found].fill(found ? 1 : 0);
    if (found) {
        block.assign(warp, position);
        warp.values[take.work_item].fill(static_cast<Bits>(assignment.work_item_at(position)));
        block.while_work = 0;
    }
}

// PTX manual, "setmaxnreg".
void execute(Block& block, Warp& warp, const op::RegisterBudget& budget) {
    require_convergence(block, warp, "setmaxnreg");
    const bool fits = budget.registers - warp.register_budget <= spare_registers(block, warp);
    warp.state = fits ? WarpState::giving_way : WarpState::at_register_budget;
    warp.register_budget = fits ? budget.registers : warp.register_budget;
}

void execute(Block& block, Warp& warp, const op::Print& print) {
    for_each_lane(warp.active, [&](int lane) {
        if (block.printed.size() > most_printed_lines) {
            return;
        }
        std::string line = print.print->texts.front();
        for (size_t index = 0; index < print.values.size(); ++index) {
            line += thread::printed_text(block.value(warp, print.values[index]).lanes[lane],
                                         print.print->values[index]->dtype) +
                    print.print->texts[index + 1];
        }
        block.printed.push_back(std::move(line));
    });
}

void execute(Block& block, Warp& warp, const op::Assert& check) {
    const LaneMask failing = warp.active & ~block.value(warp, check.condition).true_lanes();
    if (failing != 0) {
        const Message who = block.in_this_block(say("thread {0}", warp.own_thread(first_lane(failing))));
        refuse(Code::assertion, block.current(warp).span, thread::failed_assertion(who, check.message));
    }
}

void execute(Block& block, Warp& warp, const op::ForeignCall& call) {
    refuse(Code::unsupported, block.current(warp).span,
           say("`{0}` is embedded C, which the simulator cannot run. Run the kernel on a GPU.", call.callee));
}

void check_register_budgets(const Block& block) {
    for (const Warp& warp : block.warps) {
        if (warp.state == WarpState::at_register_budget) {
            refuse(Code::deadlock, block.current(warp).span,
                   say("The budget of {0} registers holds {1} for ever: each thread has {2}, and the other "
                       "warpgroups have given up {3}. Ask for fewer, or let them give up more first.",
                       std::get<op::RegisterBudget>(block.current(warp).action).registers,
                       block.in_block_of(warp, name_threads(warp.threads(warp.lanes))), warp.register_budget,
                       spare_registers(block, warp)));
        }
    }
}

}  // namespace warpglass::machine
