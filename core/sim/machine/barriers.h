// Named barriers and mbarriers (PTX manual, "bar, barrier" and "mbarrier").
#pragma once

#include "core/sim/machine/block.h"

namespace warpglass::machine {

// A wait that cannot pass changes the warp's state. The scheduler retries one on an mbarrier.
void execute(Block& block, Warp& warp, const op::Barrier& barrier);
void execute(Block& block, Warp& warp, const op::SyncWarp& sync);
void execute(Block& block, Warp& warp, const op::MbarrierInit& init);
void execute(Block& block, Warp& warp, const op::MbarrierArrive& arrive);
void execute(Block& block, Warp& warp, const op::MbarrierWait& wait);

// The number of the mbarrier that these lanes all name. Throws unless it is in range and initialised.
int open_mbarrier(Block& block, const Warp& warp, LaneMask lanes, const Place& place);

// Reports the arrivals on a peer's barrier that nothing orders before the end of that block.
void check_peer_arrivals(Block& block);

// The warps of a range of threads, one bit each.
uint32_t warps_of(ThreadRange threads);

}  // namespace warpglass::machine
