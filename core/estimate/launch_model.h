// One launch on one GPU: its blocks' trace, what they ask of each unit, and how long that takes.
#pragma once

#include "core/estimate/block_course.h"
#include "core/estimate/replay.h"
#include "core/estimate/traced_launch.h"
#include "core/run/problem.h"

namespace warpglass::estimate {

class LaunchModel {
public:
    // With `draws`, its replay has a timeline.
    LaunchModel(const LaunchPlan& plan, const Steering& steering, const BoundLaunch& launch, const Gpu& gpu,
                bool draws = false);

    LaunchModel(TracedLaunch& traced, const Gpu& gpu, bool draws);  // it takes the trace

    const thread::Kernel& kernel() const { return kernel_; }
    const Gpu& gpu() const { return *machine_.gpu; }
    const Trace& trace() const { return trace_; }
    const Replay& replayed() const { return replay_; }
    const Tiles& tiles() const { return tiles_; }
    int resident() const { return machine_.resident; }
    double busiest_tiles() const { return busiest_; }
    double hertz() const { return hertz_; }

    // All without the launch itself.
    double seconds() const { return seconds_; }
    double seconds_with(const Relief& relief) const;
    double seconds_of(Unit unit, double amount_a_tile) const;
    double floor_seconds() const;

    double float16_flops() const { return tiles_.typical * flops_a_tile_; }
    double least_bytes() const { return least_bytes_; }

    // Of one tile.
    Amounts amounts(const Relief& relief = {}) const;

    // How often each byte of the tensor is asked for.
    double reuse_of(const Traffic& traffic) const;

private:
    void place_blocks(const Gpu& gpu, int resident, bool is_persistent);
    void settle_traffic(const std::map<BufferRef, double>& tensor_bytes,
                        std::span<const BufferRef> workspaces);
    void settle_time();
    void draw(const Trace& whole);
    void charge_memory(Trace& trace) const;
    void set_clock(double hertz);
    double seconds_from(const Replay& replayed, const Relief& relief) const;

    const thread::Kernel& kernel_;
    Tiles tiles_;
    double busiest_ = 1;  // the typical tiles that the busiest multiprocessor takes
    Multiprocessor machine_;
    Trace trace_;
    Replay replay_;
    std::map<std::pair<BufferRef, bool>, double> reuses_;  // by whether it is written
    double hertz_ = 0;
    double memory_bytes_a_second_ = 0;
    double flops_a_tile_ = 0;
    double least_bytes_ = 0;
    double seconds_ = 0;
};

}  // namespace warpglass::estimate
