// One block on the simulator, run a tick at a time. It is deterministic, so going back is restoring a saved
// state and running on from there.
#pragma once

#include <memory>
#include <optional>

#include "core/debug/marks.h"
#include "core/debug/scheduler.h"

namespace warpglass::debug {

// All that changes as a block runs. It refers to its Execution, which must outlive it.
struct State {
    machine::Block block;
    Scheduler scheduler;
    Marks marks;
    Pages pages;  // only in a saved state
    bool finished = false;
    std::vector<Diagnostic> stop;  // the fault that ended it, then its notes

    size_t size_bytes() const;
};

using StatePtr = std::shared_ptr<const State>;

// The part of a simulated cluster that is the chosen block.
struct ChosenBlock {
    int rank = 0;
    int warps = 0;

    bool has_warp(int warp) const { return warp / warps == rank; }
    int first_warp() const { return rank * warps; }
    int first_thread() const { return first_warp() * warp_size; }
};

class Execution final : private machine::Observer {
public:
    using Listener = std::function<void(const Touch&)>;

    // Runs the blocks that come first. Throws Cancelled, and UserError if one of those does not finish.
    Execution(SettingPtr setting, Course course, const Progress& progress);
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution() override = default;

    // Returns false once the block has finished. The listener hears of each access before it is made.
    bool advance(const Listener& listener = {});

    StatePtr save();
    void restore(const State& state);

    const State& state() const { return *state_; }
    const Moment& now() const { return state_->scheduler.now(); }
    const Tick& last() const { return state_->scheduler.last(); }
    int last_barrier() const { return barrier_; }  // the mbarrier that an instruction last named
    const Tensor& tensor_now(int tensor) const { return tensors_.now(tensor); }

    // `thread` and `bit` are as in a Touch.
    Bits value_at(int array, DType dtype, int thread, int64_t bit) const;

    // These never change, and may be read from any thread.
    const Setting& setting() const { return *setting_; }
    const Course& course() const { return course_; }
    const machine::Program& program() const { return *setting_->program; }
    const ChosenBlock& chosen_block() const { return chosen_block_; }
    const machine::BlockList& blocks() const { return launch_.blocks; }
    const Tensor& tensor_at_start(int tensor) const { return tensors_.at_start(tensor); }

private:
    void run_others(machine::Block& block, int64_t own, const Progress& progress);
    void before(machine::Warp& warp, const machine::Operation& operation);
    void accessed(const machine::Accessor& accessor, int64_t byte, int count) override;
    void landed(uint16_t site, int thread, int64_t byte, int count) override;
    void note(const Touch& touch);
    int array_at(uint16_t site, int64_t byte) const;  // on chip
    bool time_out_waits();

    SettingPtr setting_;
    Course course_;
    SimulatorOptions options_;
    TensorPages tensors_;
    machine::LaunchState launch_;
    ChosenBlock chosen_block_;
    std::optional<State> state_;
    Scheduler::Watch watch_;
    const Listener* listener_ = nullptr;
    std::vector<Touch> touches_;
    int barrier_ = 0;
};

}  // namespace warpglass::debug
