// One run of a kernel on one set of inputs: where it runs, which blocks are judged, and in what order the
// target and the reference go.
#pragma once

#include <optional>
#include <vector>

#include "core/device/worker.h"
#include "core/run/findings.h"
#include "core/run/first_blocks.h"

namespace warpglass {

class Attempt {
public:
    Attempt(const Report& report, RunOptions options, RunReport& result);

    // Returns whether the problem is small enough to be run again. Throws UserError and Cancelled.
    bool carry_out(double spread);

private:
    void announce(const Message& activity) const;
    void choose_place();
    void pose(double spread);
    void hand_over_tensors();
    void show_first_result(const std::vector<Tensor>& first_values) const;
    // The tensors must hold their first values.
    void choose_blocks();
    bool survey_met_a_fault() const;
    void try_repeats();
    Reference run_reference(const Findings& findings, std::vector<Tensor> first_values) const;
    void judge(const Reference& reference);
    void add_findings(const Findings& findings, const Reference& reference);
    Shortcut shortcut_beside(std::vector<int64_t> computed) const;

    void on_reference(const Findings& findings);
    // The simulator goes first, so that its history and the reference's doubts are never held together.
    void on_simulator(const Findings& findings);

    void on_gpu(const Findings& findings);
    // Returns whether the simulator came to an end, or to a fault.
    bool look_for_races(const std::vector<Tensor>& first_values);
    void time_on(Worker& worker, const Reference& reference);

    const Report& report_;
    const tile::Program& program_;
    const LaunchPlan& plan_;
    RunOptions options_;
    RunReport& result_;
    Problem problem_;
    Coverage coverage_;
    std::optional<FirstBlocks> first_blocks_;  // where a sample was asked for, and none can be judged
    Gpu gpu_;
    std::vector<Diagnostic> warnings_;  // that mean nothing beside an error
};

}  // namespace warpglass
