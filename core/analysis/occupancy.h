// How many blocks fit one multiprocessor, and how their threads divide its registers.
#pragma once

#include "core/ir/tile.h"

namespace warpglass {

// What a block takes.
struct BlockResources {
    int threads = 0;
    int registers = 0;  // of each thread
    int64_t shared_bytes = 0;
};

int blocks_that_fit(const Target& target, const BlockResources& block);

// The most shared memory that a block may use if so many are to be resident.
int64_t shared_bytes_for(const Target& target, int resident_blocks);

// The most registers that each of so many resident threads can have.
int register_budget(int threads);

// Beside its tiles, a thread needs about this many for addresses and counters.
inline constexpr int address_registers = 32;

// An estimate: all the author's fragments and private arrays at once, and the addresses.
int registers_needed(const tile::Kernel& kernel);

}  // namespace warpglass
