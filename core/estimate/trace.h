// What each group of warps of one block does, in order: its work, and where it meets others. Of a long loop,
// the first and last iterations are followed, and some between them stand for the rest.
#pragma once

#include <deque>

#include "core/estimate/block_course.h"
#include "core/estimate/gpus.h"
#include "core/estimate/register_pressure.h"
#include "core/estimate/sample_values.h"
#include "core/estimate/timeline.h"
#include "core/estimate/work.h"

namespace warpglass::estimate {

struct Operation {
    enum class Kind : uint8_t {
        work,
        commit,  // closes a group of `queue`
        drain,   // waits until `number` groups are left
        arrive,  // `number` times, on an mbarrier that is then to expect `bytes` more
        signal,  // arrives once all of `queue` is done
        await,   // the phase of parity `number`
        meet,    // bar.sync: `number` threads come, and `count` must
        pass,    // bar.arrive
        cut      // the trace ends before the block does
    };

    Kind kind = Kind::work;
    thread::Queue queue = thread::Queue::cp_async;
    Activity activity = Activity::work;
    bool is_remote = false;        // it crosses a cluster
    bool is_of_last_tile = false;  // of a persistent block
    int line = 0;
    int barrier = -1;  // also of a TMA load, which brings it `bytes`
    int number = 0;
    int count = 0;
    int64_t bytes = 0;
    double weight = 1;  // how many like it it stands for
    const Work* work = nullptr;
};

struct Stream {
    ThreadRange threads;
    std::vector<Operation> operations;
};

struct Trace {
    std::vector<Stream> streams;
    std::deque<Work> works;
    std::vector<int> arrival_counts;  // for each mbarrier
    std::vector<Span> guessed_loops;
};

struct TraceOptions {
    const Tiles& grid;
    int64_t tiles = 1;         // that the block takes, if it is persistent
    bool follows_all = false;  // every iteration, until the trace is cut
};

Trace trace_block(const thread::Kernel& kernel, const Gpu& gpu, const RegisterPressure& pressure,
                  const SampleValues& values, const TraceOptions& options);

}  // namespace warpglass::estimate
