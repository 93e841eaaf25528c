// What the time model needs of another compiler's kernel. Three blocks are run, and one stands for all.
#pragma once

#include "core/estimate/trace.h"
#include "core/run/foreign_run.h"

namespace warpglass::estimate {

struct TracedLaunch {
    thread::Kernel kernel;  // with the shared memory that it takes on a GPU
    Tiles tiles;
    Trace trace;
    int registers = 0;
    std::map<BufferRef, double> tensor_bytes;
};

// Of `run`, it takes the inputs. Throws UserError where the first block meets a fault, or a block is too
// long.
TracedLaunch trace_launch(const ForeignCode& code, const Gpu& gpu, const RunOptions& run);

}  // namespace warpglass::estimate
