// The flat operations, and what their files share.
#pragma once

#include <utility>

#include "core/sim/flat/instructions.h"
#include "core/sim/machine/block.h"

namespace warpglass::flat {

using machine::all_lanes;
using machine::Array;
using machine::Block;
using machine::first_lane;
using machine::for_each_lane;
using machine::lane_bit;
using machine::PerLane;
using machine::Place;
using machine::Warp;

void run(Block& block, Warp& warp, const Jump& jump);
void run(Block& block, Warp& warp, const JumpByIndex& jump);
void run(Block& block, Warp& warp, const Exit& exit);
void run(Block& block, Warp& warp, const Gather& gather);
void run(Block& block, Warp& warp, const Part& part);
void run(Block& block, Warp& warp, const Transfer& transfer);
void run(Block& block, Warp& warp, const Atomic& atomic);
void run(Block& block, Warp& warp, const Fence& fence);
void run(Block& block, Warp& warp, const BlockBarrier& barrier);
void run(Block& block, Warp& warp, const ReadVotes& read);
void run(Block& block, Warp& warp, const ClusterBarrier& barrier);
void run(Block& block, Warp& warp, const MbarrierUpdate& update);
void run(Block& block, Warp& warp, const MbarrierTest& test);
void run(Block& block, Warp& warp, const AsyncCopy& copy);
void run(Block& block, Warp& warp, const BulkCopy& copy);
void run(Block& block, Warp& warp, const MatrixMove& move);
void run(Block& block, Warp& warp, const Multiply& multiply);
void run(Block& block, Warp& warp, const TensorMultiply& multiply);
void run(Block& block, Warp& warp, const TensorMemoryCopy& copy);
void run(Block& block, Warp& warp, const TensorMemoryAllocation& allocation);
void run(Block& block, Warp& warp, const WgmmaCommit& commit);
void run(Block& block, Warp& warp, const WgmmaWait& wait);
void run(Block& block, Warp& warp, const UseResults& use);
void run(Block& block, Warp& warp, const Printf& print);
void run(Block& block, Warp& warp, const FailAssertion& failure);
void run(Block& block, Warp& warp, const Trap& trap);

// Write the active lanes of a register.
void deliver(Warp& warp, Slot target, const PerLane<Bits>& values);
void deliver(Warp& warp, Slot target, Bits value);

inline uint32_t word_of(const Block& block, const Warp& warp, Slot slot) {
    return static_cast<uint32_t>(block.value(warp, slot).lanes[first_lane(warp.active)]);
}

// "threads 0-31 in block 2"
Message name_active(const Block& block, const Warp& warp);

// The active lanes wait for an mbarrier, and others of the warp run meanwhile.
void wait_aside(Block& block, Warp& warp);

// A byte of an array, or near it.
struct Spot {
    int array = 0;
    int64_t byte = 0;
};

// Throws unless the lane's address is in or near some array.
Spot find_spot(const Block& block, const Warp& warp, const Address& address, int lane);

// The same byte in another block of the cluster.
Spot in_rank(const Block& block, const Warp& warp, Spot spot, int rank);

// `scratch` counts among the scratch slots.
Place place_at(Block& block, Warp& warp, Spot spot, uint16_t site, int scratch);

// The place of the first of these lanes, which keeps those whose addresses are in the same array.
Place resolve(Block& block, Warp& warp, const Address& address, LaneMask& lanes, int scratch);

// Throws unless the place is in shared memory.
void require_shared(const Block& block, const Warp& warp, const Place& place);
void require_global(const Block& block, const Warp& warp, const Place& place);

// Calls `visit(place)` for each array that the active lanes name, with only its lanes active.
template <typename Visit>
void for_each_place(Block& block, Warp& warp, const Address& address, int scratch, Visit visit) {
    const LaneMask active = warp.active;
    for (LaneMask left = active; left != 0; left &= ~warp.active) {
        warp.active = left;
        visit(resolve(block, warp, address, warp.active, scratch));
    }
    warp.active = active;
}

// Calls `visit()` with each active lane alone.
template <typename Visit>
void for_each_thread(Warp& warp, Visit visit) {
    const LaneMask active = warp.active;
    for_each_lane(active, [&](int lane) {
        warp.active = lane_bit(lane);
        visit();
    });
    warp.active = active;
}

// Calls `visit(rank)` for each block of a mask, or once with no rank.
template <typename Visit>
void for_each_rank(const Block& block, const Warp& warp, const std::optional<Slot>& ranks, Visit visit) {
    if (!ranks) {
        visit(std::optional<int>());
        return;
    }
    for_each_lane(word_of(block, warp, *ranks) & 0xffff, [&](int rank) { visit(std::optional(rank)); });
}

// Reads the first active lane's bytes, with no check for races.
void peek(Block& block, Warp& warp, const Address& address, int bytes, void* target);

}  // namespace warpglass::flat
