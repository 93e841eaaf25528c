// Finds the addresses of an access of thread IR, and meters it.
#pragma once

#include "core/estimate/block_course.h"
#include "core/estimate/request_meter.h"
#include "core/estimate/runners.h"

namespace warpglass::estimate {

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

}  // namespace warpglass::estimate
