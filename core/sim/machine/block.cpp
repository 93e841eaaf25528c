#include "core/sim/machine/block.h"

#include <algorithm>

#include "core/ir/thread_launch.h"
#include "core/sim/machine/naming.h"

namespace warpglass::machine {

std::vector<int> Warp::threads(LaneMask some) const {
    std::vector<int> found;
    for_each_lane(some, [&](int lane) { found.push_back(own_thread(lane)); });
    return found;
}

LaunchState::LaunchState(const Program& launched, const SimulatorOptions& chosen, std::vector<Tensor>& memory)
    : program(launched),
      options(chosen),
      assignment(program, options.blocks),
      blocks(assignment.blocks()),
      history(program, memory) {
    for (int index = 0; index < std::ssize(memory); ++index) {
        tensors.push_back({.tensor = &memory[index],
                           .is_written = program.flat == nullptr && program.writes_tensor(index)});
    }
}

bool LaunchState::computes(int64_t position) const {
    return shortcut == nullptr || std::ranges::binary_search(shortcut->computed, blocks.number(position));
}

Block::Block(LaunchState& state)
    : launch(state),
      program(state.program),
      has_wgmma(program.flat == nullptr && program.uses(Engine::wgmma)),
      has_ordered_atomics(program.has_ordered_atomics()),
      shared(round_up(program.shared_bytes(), chunk_bytes)),
      shared_shadow(program.shared_bytes(), program.sites, Scope::shared),
      tensor_history(program, state.history),
      ordering(program),
      releases(state.releases) {
    for (int number = 0; number < program.warp_count(); ++number) {
        const int own_number = number % program.block_warps();
        const int lanes = std::min(warp_size, program.kernel->threads - (own_number * warp_size));
        Warp warp{.number = number,
                  .rank = number / program.block_warps(),
                  .own_number = own_number,
                  .lanes = all_lanes >> (warp_size - lanes),
                  .frames = std::vector<Warp::Frame>(program.frame_count),
                  .values = std::vector<Value>(program.slot_count),
                  .registers = Registers(program.register_words)};
        Value& index = warp.values[thread_index_slot];
        index.uniform = false;
        for (int lane = 0; lane < warp_size; ++lane) {
            index.lanes[lane] = warp.own_thread(lane);
        }
        warps.push_back(std::move(warp));
    }
}

void Block::assign(Warp& warp, int64_t new_position) const {
    warp.position = new_position;
    warp.computes = launch.computes(new_position);
    Slot slot = first_block_index_slot;
    for (const int64_t index : block_indices(program, launch.blocks.number(new_position))) {
        warp.values[slot++].fill(static_cast<Bits>(index));
    }
}

void Block::reset(int64_t new_resident) {
    resident = new_resident;
    position = launch.assignment.first_position(resident);
    for (Warp& warp : warps) {
        warp.active = warp.lanes;
        warp.exited = 0;
        warp.flat = {};
        warp.next = program.entries[warp.rank];
        warp.register_budget = launch_registers(*program.kernel);
        warp.state = WarpState::ready;
        warp.registers.forget_uses();
        warp.wgmma_fences = 0;
        warp.wgmmas = 0;
        warp.copies.clear();
        warp.tensor_stores.clear();
        warp.tensor_loads.clear();
        warp.multiplier = -1;
        assign(warp, position + warp.rank);
    }
    std::fill(shared.begin(), shared.end(), poison_byte);
    shared_shadow.clear();
    ordering.reset();
    if (has_ordered_atomics) {
        releases.end_block(program.has_global_atomics());
    }
    mbarriers.assign(program.mbarrier_count, {});
    named_barriers.assign(program.cluster_barrier() + 1, {});
    peer_arrivals.clear();
    printed.clear();
    ranks_with_tensor_memory = 0;
    while_work = 0;
    turn = 0;
    races = {};
    raced_with_another = false;
    needs_values = false;
    needs_history = false;
    flat = {};
}

Message Block::in_block_at(int64_t some_position, Message who) const {
    if (program.grid == std::array<int64_t, 3>{1, 1, 1}) {
        return who;
    }
    return say("{0} in block {1}", who, name_block(program, launch.blocks.number(some_position)));
}

void Block::report_race(Span span, int other_line, Message message) {
    races.add({.span = span, .other_line = other_line, .message = std::move(message)});
}

void require_convergence(const Block& block, const Warp& warp, std::string_view instruction) {
    if (warp.active == warp.living()) {
        return;
    }
    refuse(Code::deadlock, block.current(warp).span,
           say("A warp executes `{0}` together, but it is reached by {1} without {2}. Make the condition "
               "around it the same for all threads of a warp.",
               instruction, block.in_this_block(name_threads(warp.threads(warp.active))),
               name_threads(warp.threads(warp.living() & ~warp.active))));
}

void require_members(const Block& block, const Warp& warp, const Value& masks, std::string_view instruction) {
    for_each_lane(warp.active, [&](int lane) {
        const LaneMask members = static_cast<LaneMask>(masks.lanes[lane]) & warp.living();
        const Span span = block.current(warp).span;
        if ((members & ~warp.active) != 0) {
            refuse(Code::deadlock, span,
                   say("`{0}` is reached by {1}, and waits for {2} too. Let all of them reach it, or name "
                       "only those "
                       "that do in `mask`.",
                       instruction, block.in_this_block(name_threads(warp.threads(members & warp.active))),
                       name_threads(warp.threads(members & ~warp.active))));
        }
        if ((members & lane_bit(lane)) == 0) {
            refuse(Code::deadlock, span,
                   say("Thread {0} reaches this line, but its lane is not in `mask`. Add it, or keep "
                       "it out with an `if`.",
                       warp.own_thread(lane)));
        }
    });
}

}  // namespace warpglass::machine
