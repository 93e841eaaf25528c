// Where the instruction of a copy between global and shared memory is chosen: TMA, else cp.async, else the
// threads' own loads and stores.
#pragma once

#include <optional>
#include <vector>

#include "core/lower/context.h"

namespace warpglass {

// A condition that a faster instruction has and this copy fails.
struct Obstacle {
    Message reason;
    std::vector<Fix> fixes;
};

// An author's copy from global to shared memory.
bool is_load(const tile::Kernel& kernel, const tile::Statement& statement);

// The boxes of a TMA store from shared memory, if it can be one.
std::optional<CopyPlan> plan_store(const tile::Kernel& kernel, const Context& context,
                                   const tile::Region& source, const tile::Region& target);

// The rows of a load that the block of this rank brings for its whole cluster, if it can be cut so.
std::optional<tile::AsyncCopy> multicast_share(const tile::Kernel& kernel, tile::AsyncCopy copy,
                                               const Var& rank);

// The part of its slot that one band sends, and where that goes.
std::pair<tile::Region, tile::Region> band_of(const tile::AsyncStore& store, const Expr& band);

// An offset as TMA takes it, in 32 bits.
Expr as_coordinate(const Expr& offset);

// Along one of the axes whose extent is not 1, counted from the last.
tile::Region slice_of(tile::Region region, int axis_from_last, const Expr& start, int64_t extent);

// Why the region's rows cannot be cut into aligned accesses of this many bytes.
std::optional<Obstacle> misalignment(const tile::Kernel& kernel, const tile::Region& region,
                                     const tile::Region& other, int bytes);

}  // namespace warpglass
