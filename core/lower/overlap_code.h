// Loops, fed by a producer, whose wgmmas stay in flight while other work goes on.
#pragma once

#include <optional>

#include "core/lower/site.h"

namespace warpglass {

// Nothing if the loop has no shape that can overlap.
std::optional<thread::Block> try_overlapped_loop(const Site& site, const tile::Statement& loop,
                                                 const Expr& start, const Expr& stop);

// Adds the work to each iteration of the loops that only keep wgmmas in flight.
void fill_spare_time(thread::Block& code, const thread::Block& work);

}  // namespace warpglass
