// What accesses to memory cost, and how much of that is wasted.
#pragma once

#include "core/estimate/block_course.h"
#include "core/estimate/gpus.h"
#include "core/estimate/runners.h"
#include "core/estimate/work.h"
#include "core/layout/banks.h"

namespace warpglass::estimate {

inline constexpr double schedulers = 4;

// Where a statement runs.
struct Place {
    const thread::Kernel& kernel;
    const Tiles& tiles;
    const Gpu& gpu;
    SampleValues& values;
    LoopNest& loops;
    const Runners& runners;
};

// The request has no lanes yet. Each warp makes it so many times. Its instruction is not counted here.
void meter_shared(const Place& place, const thread::Address& address, Request request, double times,
                  Work& work);

// Returns the share of the requests that L1 cannot answer.
double meter_global(const Place& place, const thread::Address& address, Request request, bool writes,
                    double times, Work& work, Demand& demand);

void meter_box(const Place& place, const thread::TensorCopy& copy, Work& work);

// Joins it to one of the same cause and buffer.
void add_waste(Work& work, Waste waste);

}  // namespace warpglass::estimate
