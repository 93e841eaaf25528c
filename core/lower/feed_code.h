// The two ends of a feed: the producer's loads, and the waits and releases of the author's threads.
#pragma once

#include "core/lower/site.h"

namespace warpglass {

// Makes each feed's barriers and its count.
void open_feeds(const Site& site);

// What the producer's one working thread does in a turn: the kernel's loops and branches, with only the
// loads.
thread::Block producer_code(const Site& site);

void record_fed_load(const Site& site, const tile::Statement& copy);

// Waits for the next stage of each feed that this statement is the first to use.
thread::Block take_stages(const Site& site, const tile::Statement& statement);

// A wait for a stage that the statement holds, which passes at once. ptxas moves no wgmma wait up across it.
thread::Block wait_again(const Site& site, const tile::Statement& statement);

// Hands back a stage of each feed that this statement is the last to use: the one taken last, or `earlier`
// stages before it.
thread::Block release_stages(const Site& site, const tile::Statement& statement, int earlier = 0);

}  // namespace warpglass
