// A warp's store of an accumulator to global memory fills only part of each 32-byte sector. Passing the tile
// through shared memory makes it whole rows, and costs no memory where a finished pipeline leaves some free.
#pragma once

#include <optional>

#include "core/lower/site.h"

namespace warpglass {

std::optional<thread::Block> try_staged_store(const Site& site, const tile::Copy& copy);

// The largest stretch of shared memory that is sure to be free outside the pipelined loops.
int64_t bytes_left_by_pipelines(const Lowering& lowering);

}  // namespace warpglass
