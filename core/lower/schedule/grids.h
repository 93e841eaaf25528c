// Where the source's grid would leave multiprocessors idle, its work is shared out among other blocks. Each
// of these takes a program of one kernel whose grid is known, and gives nothing where it does not apply.
#pragma once

#include <optional>

#include "core/lower/context.h"

namespace warpglass {

// Several blocks each take a part of a tile's sum. A second kernel adds the parts in a fixed order, and does
// what followed the sum.
std::optional<tile::Program> split_sums(const tile::Program& program, const Context& context);

// Where each block has a loop over tiles whose number comes from data, all the tiles are dealt out in turn.
std::optional<tile::Program> even_out_tiles(const tile::Program& program, const Context& context);

// 0 unless the program is such a one, with no work that depends on which block or thread does it.
int64_t movable_blocks(const tile::Program& program);

}  // namespace warpglass
