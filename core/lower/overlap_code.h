// Loops, fed by a producer, whose wgmmas stay in flight while other work goes on.
#pragma once

#include <optional>

#include "core/lower/site.h"

namespace warpglass {

// Nothing if the loop has no shape that can overlap.
std::optional<thread::Block> try_overlapped_loop(const Site& site, const tile::Statement& loop,
                                                 const Expr& start, const Expr& stop);

}  // namespace warpglass
