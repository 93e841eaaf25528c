// The reference: executes tile IR, knows no layouts and shares no code with lowering. With each value it
// derives how far a correct target may be from it, and by that it judges a run.
#pragma once

#include <atomic>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/sim/judgement.h"
#include "core/sim/reference/column.h"
#include "core/sim/reference/observer.h"
#include "core/support/progress.h"

namespace warpglass {

namespace reference {
struct Device;
}

struct ReferenceOptions {
    Arch arch = Arch::sm_90a;                    // decides the precision of the matrix units
    std::optional<std::vector<int64_t>> sample;  // the blocks to run of the last kernel, ascending
    bool blocks_are_independent = false;
    std::optional<int64_t> give_up_above;  // the work of one kernel, as a survey counts it
    std::set<size_t> unset;                // tensors whose first values mean nothing
    int threads = 0;                       // 0 is one for each core
    int64_t spare_bytes = std::numeric_limits<int64_t>::max();  // for the sums of atomics
    std::optional<uint64_t> trial_seed;  // makes it a trial, whose roundings go at random to their extremes
    // Makes it a dither: each rounding that the source writes goes either way, so its results show their
    // noise.
    bool dithers = false;
    double nudge =
        0;  // in a dither: the share by which a value moves before it is quantised, which shows the ties
    Progress progress;
    std::optional<Observer> observer;  // then only its block runs, and there is nothing to judge
};

// How many elements of a tensor have one flaw.
struct FlawCount {
    reference::FlawKind kind = reference::FlawKind::none;  // never `after_wrap`, which counts as `wrapped`
    int place = 0;
    int64_t count = 0;
};

class Reference {
public:
    // Runs the program from `tensors`, which it leaves as they are. For one that is written, it starts from
    // `first_values` instead, if there are any. Throws only Cancelled and InternalError.
    Reference(const tile::Program& program, const ScalarValues& scalars, const std::vector<Tensor>& tensors,
              const ReferenceOptions& options, std::vector<Tensor> first_values = {});
    ~Reference();
    Reference(const Reference&) = delete;
    Reference& operator=(const Reference&) = delete;

    // About the most memory that it takes beside the written tensors' values, with the verdicts on them.
    static int64_t bytes_taken(const tile::Program& program, const std::vector<Shape>& shapes);

    const std::optional<Diagnostic>& fault() const { return fault_; }
    bool gave_up() const { return gave_up_; }
    bool ran_every_block() const { return !gave_up_ && !options_.sample; }

    // These are of the blocks that ran.
    int64_t blocks_run() const { return blocks_run_; }
    int64_t work() const { return work_; }
    double flops() const { return flops_; }
    const std::map<int, int>& deciding_wraps() const { return deciding_wraps_; }      // as in a Survey
    std::optional<std::vector<bool>> written(size_t tensor, int64_t elements) const;  // likewise
    std::vector<FlawCount> flaws(size_t tensor) const;

    // Gives the written tensors the values that the reference left in them.
    void copy_results(std::vector<Tensor>& tensors) const;

    // The same for one, with no copy. Nothing can be judged afterwards.
    std::vector<uint8_t> take_result(size_t tensor);

    // Where the derived bounds have grown without limit, as in an iterative solver, the spread of a few
    // trials stands in for them. That can clear a value, and never makes one wrong.
    Judgement judge(const std::vector<Tensor>& tensors) const;

private:
    void run_kernel(const tile::Kernel& kernel);
    Judgement compare(const std::vector<Tensor>& tensors, const std::list<Reference>& trials) const;

    const tile::Program& program_;
    ReferenceOptions options_;
    std::vector<Tensor> inputs_;  // kept for trials, unless they are large
    std::atomic<int64_t> spare_bytes_;
    std::unique_ptr<reference::Device> device_;
    std::optional<Diagnostic> fault_;
    bool gave_up_ = false;
    int64_t blocks_run_ = 0;
    int64_t work_ = 0;
    double flops_ = 0;
    std::map<int, int> deciding_wraps_;
};

// The last statement that writes the tensor, or else its declaration.
Span last_write(const tile::Program& program, const BufferRef& tensor);

}  // namespace warpglass
