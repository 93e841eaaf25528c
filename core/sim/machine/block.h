// The whole state of one running block, or of the blocks of a cluster. Nothing of it lives on the host's
// stack between two operations.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/sim/flat/state.h"
#include "core/sim/machine/block_assignment.h"
#include "core/sim/machine/races.h"
#include "core/sim/machine/registers.h"
#include "core/sim/machine/tensor_history.h"
#include "core/sim/simulator.h"

namespace warpglass::machine {

// One of the plan's tensors. Blocks on several host threads share it.
struct GlobalMemory {
    Tensor* tensor = nullptr;
    bool is_written = false;                 // by this launch. The others have no history
    std::vector<Writer>* writers = nullptr;  // only if asked for
    bool was_read = false;  // by a flat program, which finds out as it runs which tensors it writes
};

struct Block;
struct PendingBox;
struct Warp;

// Sees each access that is checked for races, before it is recorded, and each copy into shared memory.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void accessed(const Accessor& /*accessor*/, int64_t /*byte*/, int /*count*/) {}
    virtual void landed(uint16_t /*site*/, int /*thread*/, int64_t /*byte*/, int /*count*/) {}

    // Only `run_block` tells of this, before the operation.
    virtual void executes(const Block& /*block*/, const Warp& /*warp*/, int /*operation*/) {}

    // Within an operation, once its operands are found.
    virtual void multiplies(const Block& /*block*/, const Warp& /*warp*/, const op::Multiply& /*multiply*/) {}
    virtual void issues(const Block& /*block*/, const Warp& /*warp*/, const PendingBox& /*box*/) {}
};

// What the blocks of a launch have in common. Those that `options` chooses are run.
struct LaunchState {
    LaunchState(const Program& launched, const SimulatorOptions& chosen, std::vector<Tensor>& memory);

    // Whether the block at this position does all its multiplies.
    bool computes(int64_t position) const;

    const Program& program;
    const SimulatorOptions& options;
    BlockAssignment assignment;
    BlockList blocks;
    std::vector<GlobalMemory> tensors;
    TensorHistory history;
    const Shortcut* shortcut = nullptr;
    ReleaseLog releases;  // of the blocks that have ended. Blocks that use it run one at a time
    Observer* observer = nullptr;
};

using Addresses = PerLane<int64_t>;  // in bits: from the start of a tensor, shared memory or the registers

// One cp.async of a warp.
struct PendingCopy {
    op::AsyncCopy copy;
    LaneMask lanes = 0;  // that have not landed
    PerLane<uint8_t> read_bytes{};
    PerLane<Time> groups{};
    Addresses targets{};
    Addresses sources{};
};

struct PendingBox {
    std::shared_ptr<const op::TensorCopy> copy;
    Shape corner;
    int64_t shared_byte = 0;
    int thread = 0;
    int64_t position = 0;  // of the author's block that issued it
    Time time = 0;         // its group, or its place among its mbarrier's loads
    ClockRef known;        // to the thread when it issued the copy
};

// A tcgen05.ld whose registers are not filled until the wait.
struct PendingRegisters {
    int64_t first_word = 0;
    std::vector<PerLane<uint32_t>> words;
};

struct Mbarrier {
    int count = 0;  // 0 until it is initialised
    int missing_arrivals = 0;
    int64_t missing_bytes = 0;
    Time phase = 0;      // how many have completed
    Clock gathering;     // all that arrivals have released so far
    ClockRef completed;  // the same when the last phase completed
    std::deque<PendingBox> loads;
    Time loads_issued = 0;
    Span initialised;

    // For each warp that saw the last phase complete: when, and where.
    struct Witness {
        int warp = 0;
        Time time = 0;
        Span span;
    };
    std::vector<Witness> witnesses;
};

struct NamedBarrier {
    ThreadRange threads;
    bool takes_any_warps = false;
    WarpSet arrived_warps;
    WarpSet waiting_warps;
    int arrivals = 0;  // of warps. One may arrive and then wait, and counts twice
    Clock gathering;
    std::vector<std::pair<Agent, Time>>
        these_arrivals;  // of an author's barrier: in this phase, and the last
    std::vector<std::pair<Agent, Time>> last_arrivals;
    ClockRef completed;  // all that the last phase gathered
    flat::Votes votes;
};

enum class WarpState : uint8_t {
    ready,
    giving_way,  // it has passed an mbarrier, and lets the others see the same phase before it goes on
    at_named_barrier,
    at_mbarrier,
    at_register_budget,
    at_warpgroup,  // its other warps have not issued the wgmmas that it waits for
    ended,
};

struct Warp {
    // The lanes that go on after a branch or a loop, and those that take the other arm.
    struct Frame {
        LaneMask resume = 0;
        LaneMask other = 0;
    };

    int number = 0;  // in the cluster
    int rank = 0;
    int own_number = 0;    // in its block
    int64_t position = 0;  // of the author's block that it is working for
    bool computes = true;  // for that block
    int work_items_taken = 0;
    int register_budget = 0;  // of each thread
    LaneMask lanes = 0;       // all that it has
    LaneMask exited = 0;
    LaneMask active = 0;
    int next = 0;  // its position in the program
    WarpState state = WarpState::ready;
    int awaited = 0;            // the mbarrier that stopped it
    int64_t waiting_since = 0;  // in turns
    std::vector<Frame> frames;
    std::vector<Value> values;
    Registers registers;
    int wgmma_fences = 0;
    int64_t wgmmas = 0;
    std::deque<PendingCopy> copies;
    std::vector<PendingBox> tensor_stores;
    std::vector<PendingRegisters> tensor_loads;
    int multiplier = -1;  // the thread that issued its last tcgen05.mma
    flat::WarpState flat;

    LaneMask living() const { return lanes & ~exited; }
    int thread(int lane) const { return (number * warp_size) + lane; }

    // As its block numbers them, for messages.
    int own_thread(int lane) const { return (own_number * warp_size) + lane; }
    std::vector<int> threads(LaneMask some) const;
};

// A warp's latest arrival on a barrier of another block, or access to its memory.
struct PeerArrival {
    int warp = 0;
    int rank = 0;
    Time time = 0;
    Span span;
    bool is_access = false;
};

// Room for a multiply's operands, as plain matrices.
template <typename Real>
struct MultiplyScratch {
    std::vector<Real> a;
    std::vector<Real> b;
    std::vector<Real> sums;
};

// Made once for each host thread, and reset for each resident block.
struct Block {
    explicit Block(LaunchState& state);

    void reset(int64_t new_resident);

    // Sets the warp to work for the author's block at this position.
    void assign(Warp& warp, int64_t new_position) const;

    const Value& value(const Warp& warp, Slot slot) const {
        return slot < 0 ? program.constants[~slot] : warp.values[slot];
    }
    const Array& array(const Place& place) const { return program.arrays[place.array]; }
    Span span(const Place& place) const { return program.sites[place.site].span; }

    // Of the operation that the warp is executing, or is stopped at.
    const Operation& current(const Warp& warp) const { return program.operations[warp.next - 1]; }

    // The barrier or the wait that holds the warp, with its operands found.
    const Action& held_by(const Warp& warp) const {
        return program.flat != nullptr ? warp.flat.held_by : current(warp).action;
    }

    // Adds the block's name where the grid has several.
    Message in_this_block(Message who) const { return in_block_at(position, std::move(who)); }
    Message in_block_of(const Warp& warp, Message who) const {
        return in_block_at(warp.position, std::move(who));
    }
    Message in_block_at(int64_t some_position, Message who) const;

    void report_race(Span span, int other_line, Message message);

    LaunchState& launch;
    const Program& program;
    const bool has_wgmma;
    const bool has_ordered_atomics;
    int64_t resident = 0;
    int64_t position = 0;  // that of the warp that ran last
    std::vector<Warp> warps;
    std::vector<uint8_t> shared;  // with tensor memory
    uint32_t ranks_with_tensor_memory = 0;
    Shadow shared_shadow;
    OwnHistory tensor_history;
    Ordering ordering;
    Releases releases;
    std::vector<Mbarrier> mbarriers;
    std::vector<NamedBarrier> named_barriers;
    std::vector<PeerArrival> peer_arrivals;
    std::vector<std::string> printed;
    int64_t while_work = 0;
    int64_t turn = 0;
    RaceLog races;
    bool raced_with_another = false;
    bool needs_values = false;   // whether two of its stores race depends on a multiply that was left out
    bool needs_history = false;  // it wrote a tensor whose reads went unrecorded
    flat::BlockState flat;

    std::vector<Conflict> conflicts;
    MultiplyScratch<float> float_scratch;
    MultiplyScratch<double> double_scratch;
    std::vector<uint16_t> dense_columns;
};

// Throws unless the whole warp is active, as `.aligned` and `.sync` instructions require.
void require_convergence(const Block& block, const Warp& warp, std::string_view instruction);

// The same for an instruction with a member mask, of which each active lane has its own.
void require_members(const Block& block, const Warp& warp, const Value& masks, std::string_view instruction);

}  // namespace warpglass::machine
