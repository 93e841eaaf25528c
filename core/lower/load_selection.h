// Where the instruction of a copy from global to shared memory is chosen: TMA, else cp.async, else the
// threads' own loads and stores.
#pragma once

#include <optional>
#include <vector>

#include "core/lower/lowering.h"

namespace warpglass {

enum class LoadEngine : uint8_t { tma, cp_async, threads };

// A condition that a faster instruction has and this copy fails.
struct Obstacle {
    Message reason;
    std::vector<Fix> fixes;
};

struct LoadPlan {
    LoadEngine engine = LoadEngine::threads;
    LoadEngine best = LoadEngine::threads;  // that this copy could have had
    int bytes = 0;                          // of one cp.async
    int64_t box_rows = 1;                   // of one TMA box
    int64_t box_columns = 0;
    std::vector<PassedOver> passed_over;
    std::vector<Fix> fixes;  // that restore the best instruction
};

bool is_load(const Lowering& lowering, const tile::Statement& statement);
LoadPlan plan_load(const Lowering& lowering, const tile::Statement& statement);

// The boxes of a TMA store from shared memory, if it can be one.
std::optional<LoadPlan> plan_store(const Lowering& lowering, const tile::Copy& copy);

// The rows of a load that the block of this rank brings for its whole cluster, if it can be cut so.
struct Share {
    tile::Copy copy;
    LoadPlan plan;
};
std::optional<Share> plan_share(const Lowering& lowering, const tile::Copy& copy, const Var& rank);

// A slice along one of the axes whose extent is not 1, counted from the last.
tile::Region part_of(tile::Region region, int axis_from_last, const Expr& start, int64_t extent);

// Why the region's rows cannot be cut into aligned accesses of this many bytes.
std::optional<Obstacle> misalignment(const Lowering& lowering, const tile::Region& region,
                                     const tile::Region& other, int bytes);

}  // namespace warpglass
