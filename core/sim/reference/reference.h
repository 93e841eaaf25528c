// The reference: executes tile IR, knows no layouts and shares no code with lowering. With each value it
// derives how far a correct target may be from it, and by that it judges a run.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/sim/judgement.h"
#include "core/sim/reference/observer.h"
#include "core/support/progress.h"

namespace warpglass {

namespace reference {
struct Device;
}

// Work is counted in steps of about a nanosecond, so that what is sampled does not depend on the machine.
struct ReferenceOptions {
    Arch arch = Arch::sm_90a;             // decides the precision of the matrix units
    std::optional<int64_t> blocks;        // a sample of this many, where that is sound
    std::optional<int64_t> sample_above;  // else a sample of about this much work, where all would take more
    std::optional<int64_t> give_up_above;
    uint64_t seed = 0;
    std::optional<uint64_t> trial_seed;  // makes it a trial, whose roundings go at random to their extremes
    Progress progress;
    std::optional<Observer> observer;  // then only its block runs, and there is nothing to judge
};

class Reference {
public:
    // Runs the program from `tensors`, which it leaves as they are. Throws only Cancelled and InternalError.
    Reference(const tile::Program& program, const ScalarValues& scalars, const std::vector<Tensor>& tensors,
              const ReferenceOptions& options);
    ~Reference();
    Reference(const Reference&) = delete;
    Reference& operator=(const Reference&) = delete;

    // The blocks that ran, ascending, where not all did; and why all did, where a sample was wanted.
    const std::optional<std::vector<int64_t>>& sample() const { return sample_; }
    const std::optional<Message>& why_no_sample() const { return why_no_sample_; }

    const std::optional<Diagnostic>& fault() const { return fault_; }
    int64_t blocks_run() const { return blocks_run_; }
    double flops() const { return flops_; }  // of all blocks' gemms; 0 if unknown

    // Gives the written tensors the values that the reference left in them.
    void copy_results(std::vector<Tensor>& tensors) const;

    // Where the derived bounds have grown without limit, as in an iterative solver, the spread of a few
    // trials stands in for them. That can clear a value, and never makes one wrong.
    Judgement judge(const std::vector<Tensor>& tensors) const;

private:
    void run_kernel(const tile::Kernel& kernel);
    Judgement compare(const std::vector<Tensor>& tensors, const std::list<Reference>& trials) const;

    const tile::Program& program_;
    ReferenceOptions options_;
    std::vector<Tensor> inputs_;  // kept for trials, unless they are large
    std::unique_ptr<reference::Device> device_;
    std::optional<std::vector<int64_t>> sample_;
    std::optional<Message> why_no_sample_;
    std::optional<Diagnostic> fault_;
    bool gave_up_ = false;
    int64_t blocks_run_ = 0;
    int64_t work_ = 0;
    double flops_ = 0;
};

}  // namespace warpglass
