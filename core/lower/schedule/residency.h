// How many blocks of a kernel fit one multiprocessor, and how its warp roles divide the registers.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

struct RegisterSplit {
    int at_launch = 0;  // of every thread
    int producer = 0;
    int consumer = 0;
};

RegisterSplit split_registers(const tile::Kernel& kernel, int resident_blocks);

// Whether the author's threads keep enough registers beside a producer.
bool has_registers_for(const tile::Kernel& kernel, int resident_blocks);

// With the barriers that its rings will get.
int64_t scheduled_shared_bytes(const tile::Kernel& kernel, const Context& context);

// With its producer, if it has one. Zero if not even one block fits.
int resident_blocks(const tile::Kernel& kernel, const Context& context);

// Of the whole grid, in 64 bits.
Expr tile_count(const tile::Kernel& kernel);

bool fits_at_once(const tile::Kernel& kernel, const Target& target);

}  // namespace warpglass
