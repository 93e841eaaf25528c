// What one instruction asks of the GPU once its addresses are known, and how much of that is wasted.
#pragma once

#include "core/estimate/gpus.h"
#include "core/estimate/instruction_costs.h"
#include "core/estimate/work.h"
#include "core/layout/banks.h"

namespace warpglass::estimate {

inline constexpr double schedulers = 4;
inline constexpr double dependent_cycles = 4;  // from an instruction to the next that needs it
inline constexpr int64_t memory_granule = 64;  // in bytes

// Each of so many warps makes it so many times.
struct Requests {
    BufferRef buffer;
    Request request;
    double times = 1;
    double warps = 1;
};

// Of one request, in bytes.
struct Reach {
    double cached = 0;   // through L2
    double fetched = 0;  // to or from memory, if L2 kept nothing
    double share = 1;    // that L2 does not answer for a neighbour at the same time
};

struct Boxes {
    BufferRef tensor;
    bool loads = true;
    double bytes = 0;
    double rows = 0;
    double inside = 1;  // the share that lies within the tensor
    double receivers = 1;
    double share = 1;  // as in Reach
};

// How many aligned pieces of that size its lanes lie in.
double pieces(const Request& request, int64_t bytes);

void meter_issue(const InstructionCost& cost, double times, double warps, Work& work);
void meter_banks(const Requests& made, int64_t base_byte, Work& work);
void meter_sectors(const Requests& made, bool writes, const Reach& reach, Work& work, Demand& demand);

// An access is narrow where a thread makes several (`run`) that one could do, and no two lanes share.
void meter_width(const Requests& made, double run, Work& work);

void meter_boxes(const Boxes& boxes, const Gpu& gpu, Work& work);

// `times` counts whole instructions. The last two say which operands come from shared memory.
void meter_multiply(const Instruction& row, double times, const Gpu& gpu, bool reads_a, bool reads_b,
                    Work& work);

// So many accesses to local memory by each of so many warps.
Demand local_memory_demand(double times, double warps, bool writes);

// Joins it to one of the same cause and buffer.
void add_waste(Work& work, Waste waste);

}  // namespace warpglass::estimate
