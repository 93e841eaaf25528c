// How many blocks with a producer fit one multiprocessor, and how their roles divide its registers.
#pragma once

#include "core/lower/lowering.h"

namespace warpglass {

struct RegisterSplit {
    int at_launch = 0;  // of every thread
    int producer = 0;
    int consumer = 0;
};

// An estimate: all fragments and local buffers at once, and some for addresses.
int registers_needed(const Lowering& lowering);

RegisterSplit split_registers(const Lowering& lowering, int resident_blocks);

// Whether the author's threads keep enough registers beside a producer.
bool has_registers_for(const Lowering& lowering, int resident_blocks);

// Zero if not even one block has this much shared memory.
int resident_blocks(const Lowering& lowering, int64_t shared_bytes);

// The same for the kernel as it would be with no producer.
int resident_blocks_alone(const Lowering& lowering, int64_t shared_bytes);

// How long a multiprocessor's tensor cores take over the gemm, at Hopper's rate.
int64_t tensor_core_cycles(const GemmPlan& plan);

// The most that a block may use if so many are to be resident.
int64_t shared_bytes_for(const Target& target, int resident_blocks);

}  // namespace warpglass
