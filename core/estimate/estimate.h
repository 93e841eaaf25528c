// How long a compiled kernel takes, what limits it and at which lines, with no GPU.
#pragma once

#include "core/estimate/gpus.h"
#include "core/estimate/timeline.h"
#include "core/estimate/work.h"
#include "core/run/run.h"

namespace warpglass::estimate {

enum class Limit : uint8_t { tensor_cores, memory, shared_memory, arithmetic, latency, parallelism, launch };

std::string_view name_of(Limit limit);  // "tensor-cores"
Message title_of(Limit limit);
std::string_view name_of(Cause cause);  // "bank-conflicts"

struct LineShare {
    Span span;
    double share = 0;  // of the time
    Message reason;
};

struct Cure {
    Fix fix;             // its title says what it should gain
    double seconds = 0;  // the estimate after it
};

struct Finding {
    Cause cause = Cause::latency;
    Span span;
    BufferRef buffer;  // in thread IR; may be null
    Message message;
    double seconds = 0;       // by which the kernel would be faster without it
    std::vector<Cure> cures;  // see tune/cures.h
};

struct Estimate {
    const Gpu* gpu = nullptr;
    double seconds = 0;
    double floor_seconds = 0;  // to move the touched elements once, or to multiply at the full rate
    double bytes = 0;          // those two amounts
    double float16_flops = 0;
    Limit limit = Limit::launch;
    std::vector<LineShare> lines;                // the largest first
    std::vector<std::pair<Limit, double>> busy;  // the share of the time for which each kind of unit works
    std::vector<Finding> findings;               // the costliest first; none for a kernel near its floor
    std::vector<Finding> wastes;                 // all that its statements waste, at whatever cost
    std::vector<double> launch_shares;
    Message occupancy;  // this and the timeline are of the longest launch
    Timeline timeline;
    std::vector<Span> guessed_loops;
    bool has_atomics = false;
    bool is_traced = false;     // it is of another compiler's kernel
    bool follows_data = false;  // some lengths or addresses came from the inputs

    bool is_near_floor() const;
};

enum class Detail : uint8_t { time, findings, timeline };

// Of `run`, it takes the inputs and the seed. Throws UserError where a size has no value.
Estimate estimate(const Report& report, const Gpu& gpu, Detail detail = Detail::findings,
                  const RunOptions& run = {});

// Nothing where the kernel did not compile, the GPU cannot run it or a size has no value.
std::optional<Estimate> try_estimate(const Report& report, const Gpu& gpu, Detail detail = Detail::findings,
                                     const RunOptions& run = {});

// One entry for each line, with the reason for its largest part.
std::vector<LineShare> merged_by_line(std::vector<LineShare> parts);

// What the estimate does not know.
std::vector<Message> caveats_of(const Estimate& found);

// A note at the line most to blame, unless the kernel is near its floor or a loop's length was guessed.
std::optional<Diagnostic> bottleneck_of(const Estimate& found);

}  // namespace warpglass::estimate
