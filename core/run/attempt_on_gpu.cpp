// A run on a GPU, and its timing.
#include <utility>

#include "core/driver/embedded_c.h"
#include "core/ir/checked_build.h"
#include "core/run/attempt.h"
#include "core/run/judging.h"
#include "core/run/plain_gemm.h"
#include "core/run/run_timing.h"

namespace warpglass {
namespace {

// Of a problem that is simulated as well.
constexpr int64_t most_bytes_beside_a_gpu = int64_t{256} << 20;

}  // namespace

void Attempt::on_gpu(const Findings& findings) {
    std::vector<Tensor> first_values = problem_.copy_of_written(program_);
    Worker worker(options_.via, options_.progress);
    announce(say("Running on the GPU"));
    const LaunchPlan checked = with_bounded_waits(plan_);
    Job job = make_job(checked, problem_.bound, emit_cuda(checked, report_.text));
    job.runs = options_.repeats;
    GpuRun outcome = worker.run(job, problem_.tensors);
    result_.differing_runs = outcome.differing_runs;
    result_.printed = std::move(outcome.printed);
    result_.blocks_run = result_.blocks_computed = result_.blocks;
    show_first_result(first_values);

    problem_.swap_written(program_, first_values);
    choose_blocks();
    problem_.swap_written(program_, first_values);
    const bool timed = options_.timed && !problem_.bound.launches.empty();
    const bool is_small = problem_.memory.tensor_bytes <= most_bytes_beside_a_gpu;
    Reference reference =
        run_reference(findings, timed || is_small ? first_values : std::exchange(first_values, {}));
    judge(reference);

    const int64_t work = coverage_.survey ? coverage_.survey->work : reference.work();
    const bool can_simulate = is_small && !reference.gave_up() && work <= options_.most_arithmetic;
    if (is_small && (can_simulate || program_.kernels.size() == 1)) {
        problem_.swap_written(program_, first_values);
        try_repeats();
        problem_.swap_written(program_, first_values);
    }
    // A GPU shows a race only by chance.
    if (!options_.on && !options_.blocks && !has_embedded_c(report_) && !reference.fault() &&
        !(can_simulate && look_for_races(first_values))) {
        warnings_.push_back({Severity::warning, Code::partial, program_.kernels.front().span,
                             say("A race may have gone unseen, since the simulator cannot finish this "
                                 "problem quickly. Run it there too, or run a smaller one.")});
    }
    if (timed && result_.ok() && !survey_met_a_fault()) {
        problem_.swap_written(program_, first_values);
        first_values.clear();
        time_on(worker, reference);
    }
    add_findings(findings, reference);
    take_expected_values(reference, problem_.tensors, result_);
}

bool Attempt::look_for_races(const std::vector<Tensor>& first_values) {
    announce(say("Simulating"));
    std::vector<Tensor> results = first_values;
    SimulatorOptions wanted = simulator_options(problem_, options_.progress);
    wanted.first_values = &first_values;
    if (program_.kernels.size() == 1 && !plan_.has_own_grid) {
        wanted.shortcut = shortcut_beside({});
    }
    problem_.swap_written(program_, results);
    Simulation simulation = simulate(plan_, problem_.bound, problem_.tensors, wanted);
    problem_.swap_written(program_, results);
    // The GPU has ended a wait that the simulator, which runs blocks and branches in order, may not.
    std::erase_if(simulation.diagnostics, [](const Diagnostic& found) {
        return found.severity != Severity::error || found.code == Code::timeout ||
               found.code == Code::deadlock;
    });
    result_.diagnostics.insert(result_.diagnostics.begin(), simulation.diagnostics.begin(),
                               simulation.diagnostics.end());
    return simulation.finished || !result_.ok();
}

void Attempt::time_on(Worker& worker, const Reference& reference) {
    announce(say("Timing on the GPU"));
    const double flops = coverage_.survey && !coverage_.survey->fault
                             ? coverage_.survey->flops
                             : (reference.gave_up() ? 0 : reference.flops());
    const std::optional<PlainGemm> gemm = find_plain_gemm(program_, problem_.bound.tensor_shapes, flops);
    const GpuTiming measured =
        worker.time(make_job(plan_, problem_.bound, report_.cuda), problem_.tensors, gemm);
    result_.diagnostics.clear();
    judge(reference);
    if (result_.ok()) {
        result_.timing = describe_timing(measured, program_, problem_, gpu_, gemm, flops);
    }
}

}  // namespace warpglass
