// Named barriers and mbarriers (PTX manual, "bar, barrier" and "mbarrier").
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

inline constexpr int64_t largest_mbarrier_count = (1 << 20) - 1;  // of arrivals, and of bytes

// A wait that cannot pass changes the warp's state. The scheduler retries one on an mbarrier.
void execute(Block& block, Warp& warp, const op::Barrier& barrier);
void execute(Block& block, Warp& warp, const op::SyncWarp& sync);
void execute(Block& block, Warp& warp, const op::MbarrierInit& init);
void execute(Block& block, Warp& warp, const op::MbarrierArrive& arrive);
void execute(Block& block, Warp& warp, const op::MbarrierWait& wait);

// The number of the mbarrier that these lanes all name. Throws unless it is in range and initialised.
int open_mbarrier(Block& block, const Warp& warp, LaneMask lanes, const Place& place);

// Counts bytes that the active lanes stored for the barrier's phase, as st.async does.
void complete_bytes(Block& block, Warp& warp, const Place& place, int bytes);

// Lets the waiting warps go on if the barrier has all its arrivals. A flat program's warps that have ended
// count at a barrier for the whole block or cluster.
void release_if_full(Block& block, NamedBarrier& barrier);

// The warp has touched the memory of this place, which may be another block's.
void note_peer_access(Block& block, const Warp& warp, const Place& place, bool is_access);

// Reports the arrivals on a peer's barrier that nothing orders before the end of that block.
void check_peer_arrivals(Block& block);

// The warps of a range of threads, one bit each.
WarpSet warps_of(ThreadRange threads);

}  // namespace warpglass::machine
