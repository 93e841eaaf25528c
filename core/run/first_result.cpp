#include "core/run/first_result.h"

#include <algorithm>

#include "core/run/first_blocks.h"
#include "core/run/judging.h"
#include "core/run/strided.h"
#include "core/sim/reference/coverage.h"
#include "core/sim/reference/reference.h"

namespace warpglass {
namespace {

// In the reference's units of work: about half a second's, and a tenth's.
constexpr int64_t least_long_work = 400'000'000;
constexpr int64_t first_work = 60'000'000;
constexpr int64_t least_long_blocks = 256;  // where the work is not known

// The result is held while the run goes on, so it keeps large tensors out.
constexpr int64_t most_shown_bytes = int64_t{64} << 20;

// 0 if the whole run is quick. They are all of the first launch.
int64_t count_first_blocks(const Report& report, const Problem& problem, const Progress& progress) {
    const BoundLaunch& launch = problem.bound.launches.front();
    const int64_t blocks = element_count({launch.grid.begin(), launch.grid.end()});
    const std::optional<Survey> estimate =
        survey(report.program.value(), problem.bound.scalars, problem.tensors,
               {.arch = report.arch, .estimates = true, .progress = progress});
    if (!estimate) {
        return blocks < least_long_blocks ? 0 : 1;
    }
    return estimate->work < least_long_work
               ? 0
               : std::clamp<int64_t>(first_work / (1 + (estimate->work / blocks)), 1, blocks);
}

}  // namespace

std::optional<RunReport> find_first_result(const Report& report, const Problem& problem, RunReport run,
                                           const std::vector<Tensor>& first_values,
                                           const Progress& progress) {
    const tile::Program& program = report.program.value();
    // On a GPU, later blocks may have had a hand in the same elements.
    const bool may_be_overwritten =
        program.kernels.size() > 1 || reads_a_tensor_it_writes(program.kernels.front(), program);
    if (problem.bound.launches.empty() || (run.on == Place::gpu && may_be_overwritten)) {
        return std::nullopt;
    }
    const int64_t count = count_first_blocks(report, problem, progress);
    if (count == 0) {
        return std::nullopt;
    }
    FirstBlocks first(program, problem.bound, count);
    const Progress quiet{.cancelled = progress.cancelled};
    run.provisional = true;
    run.tensors = problem.tensors;
    bool finished = true;
    if (run.on == Place::sim) {
        SimulatorOptions options = simulator_options(problem, quiet);
        options.blocks = first.blocks;
        options.first_values = &problem.tensors;
        Simulation simulation = simulate(report.plan.value(), first.bound, run.tensors, options);
        run.diagnostics = std::move(simulation.diagnostics);
        run.printed = std::move(simulation.printed);
        run.blocks_run = run.blocks_computed = simulation.blocks_run;
        finished = simulation.finished;
        first.add_companions(simulation.companions);
    }
    if (finished) {
        Reference reference(
            first.program, problem.bound.scalars, problem.tensors,
            {.arch = report.arch, .sample = first.blocks, .threads = problem.threads, .progress = quiet},
            first_values);
        add_judgement(reference, run.tensors, run);
        take_expected_values(reference, run.tensors, run);
    }
    if (problem.memory.tensor_bytes > most_shown_bytes) {
        run.tensors.clear();
        run.tensor_names.clear();
        run.judgement.tensors.clear();
    }
    show_as_declared(program, problem.bound.scalars, run);
    return run;
}

}  // namespace warpglass
