// A run on the simulator, or of the reference alone.
#include "core/run/attempt.h"
#include "core/run/judging.h"

namespace warpglass {

void Attempt::on_reference(const Findings& findings) {
    choose_blocks();
    Reference reference = run_reference(findings, {});
    result_.blocks_run = result_.blocks_computed = reference.blocks_run();
    result_.judgement.reason = say("The reference ran alone, so there is nothing to compare it with.");
    if (const std::optional<Diagnostic>& fault = reference.fault()) {
        result_.diagnostics.push_back(*fault);
    }
    add_findings(findings, reference);
    for (const size_t index : written_tensors(first_blocks_ ? first_blocks_->program : program_)) {
        problem_.tensors[index].bytes = reference.take_result(index);
    }
}

void Attempt::on_simulator(const Findings& findings) {
    show_first_result({});
    choose_blocks();
    try_repeats();
    announce(say("Simulating"));
    std::vector<Tensor> first_values = problem_.copy_of_written(program_);
    SimulatorOptions wanted = simulator_options(problem_, options_.progress);
    wanted.record_writers = problem_.memory.records_writers;
    wanted.first_values = &first_values;
    if (plan_.has_own_grid) {
        // None of its blocks is one of the source's, so all run.
    } else if (options_.blocks || survey_met_a_fault()) {
        wanted.blocks = first_blocks_ ? first_blocks_->blocks : coverage_.sample;
    } else if (coverage_.sample) {
        wanted.shortcut = shortcut_beside(*coverage_.sample);
    }
    Simulation simulation =
        simulate(plan_, first_blocks_ ? first_blocks_->bound : problem_.bound, problem_.tensors, wanted);
    if (first_blocks_) {
        first_blocks_->add_companions(simulation.companions);
    }
    simulation.blocks_run =
        plan_.has_own_grid && simulation.finished ? result_.blocks : simulation.blocks_run;
    result_.blocks_run = simulation.blocks_run;
    result_.blocks_computed = simulation.took_shortcut && !wanted.shortcut->multiply_lines.empty()
                                  ? std::ssize(*coverage_.sample)
                                  : simulation.blocks_run;
    result_.diagnostics = std::move(simulation.diagnostics);
    result_.writers = std::move(simulation.writers);
    result_.printed = std::move(simulation.printed);
    if (simulation.finished) {
        Reference reference = run_reference(findings, std::move(first_values));
        judge(reference);
        add_findings(findings, reference);
        take_expected_values(reference, problem_.tensors, result_);
    }
}

}  // namespace warpglass
