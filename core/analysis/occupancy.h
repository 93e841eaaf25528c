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

// Before there are layouts. The kernel's is for buffers that share no memory, with stages for every copy in a
// pipelined loop.
int64_t declared_bytes(const Buffer& buffer);
int64_t declared_shared_bytes(const tile::Kernel& kernel);
int64_t declared_registers(const tile::Kernel& kernel);  // of a thread, for all the fragments

// Beside its tiles, a thread needs about this many for addresses and counters.
inline constexpr int address_registers = 32;

// An estimate: the addresses, and the fragments and private arrays that are alive together. All that a loop
// uses are.
int registers_needed(const tile::Kernel& kernel);

}  // namespace warpglass
