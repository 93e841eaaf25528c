#include "core/run/attempt.h"

#include <algorithm>
#include <utility>

#include "core/ir/tile_walk.h"
#include "core/run/first_result.h"
#include "core/run/judging.h"
#include "core/run/repeated_indices.h"
#include "core/run/strided.h"
#include "core/sim/reference/grid.h"
#include "core/sim/reference/relevance.h"

namespace warpglass {
namespace {

// In the reference's units of work.
constexpr int64_t sample_work = 600'000'000;
constexpr int64_t most_gpu_reference_work = 300'000'000'000;

constexpr int64_t most_rerun_bytes = int64_t{32} << 20;

void append(std::vector<Diagnostic>& diagnostics, const std::vector<Diagnostic>& more) {
    diagnostics.insert(diagnostics.end(), more.begin(), more.end());
}

void refuse_embedded_c(const tile::Program& program) {
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [](const tile::Statement& statement) {
            if (const auto* call = std::get_if<ForeignCall>(&statement.node)) {
                refuse(Code::unsupported, statement.span,
                       say("`{0}` is embedded C, which the simulator and the reference cannot run. Run the "
                           "kernel on a GPU.",
                           call->callee));
            }
        });
    }
}

}  // namespace

Attempt::Attempt(const Report& report, RunOptions options, RunReport& result)
    : report_(report),
      program_(report.program.value()),
      plan_(report.plan.value()),
      options_(std::move(options)),
      result_(result) {}

bool Attempt::carry_out(double spread) {
    choose_place();
    if (result_.on != Place::gpu) {
        refuse_embedded_c(program_);
    }
    pose(spread);
    const Findings findings(report_, problem_);
    try {
        if (result_.on == Place::sim) {
            on_simulator(findings);
        } else if (result_.on == Place::gpu) {
            on_gpu(findings);
        } else {
            on_reference(findings);
        }
    } catch (const UserError&) {
        result_.judgement.tensors.clear();
        hand_over_tensors();
        throw;
    }
    if (result_.ok()) {
        append(result_.diagnostics, warnings_);
    }
    hand_over_tensors();
    return problem_.memory.tensor_bytes <= most_rerun_bytes && !coverage_.sample && !first_blocks_;
}

void Attempt::announce(const Message& activity) const {
    options_.progress.stop_if_cancelled();
    if (options_.progress.advanced) {
        options_.progress.advanced(activity, 0);
    }
}

void Attempt::choose_place() {
    result_.on = options_.on.value_or(Place::gpu);
    if (result_.on != Place::gpu) {
        return;
    }
    // A host that was asked for and cannot be reached is an error, not a reason to simulate.
    const Machine machine = options_.via.empty() ? find_machine({}, options_.progress)
                                                 : Worker(options_.via, options_.progress).machine();
    const std::optional<Message> obstacle = why_cannot_run(machine, report_.arch);
    if (!obstacle) {
        gpu_ = machine.gpu.value();
        result_.device = gpu_.name;
    } else if (options_.on) {
        refuse(Code::missing_tool, {}, *obstacle);
    } else {
        result_.on = Place::sim;
        result_.why_not_gpu = obstacle;
    }
}

void Attempt::pose(double spread) {
    announce(say("Making the inputs"));
    std::map<std::string, Tensor> inputs = std::exchange(options_.inputs, {});
    RunOptions placed = options_;
    placed.on = result_.on;
    placed.inputs = std::move(inputs);
    problem_ = pose_problem(report_, std::move(placed), spread);
    for (const BufferRef& tensor : program_.tensors) {
        result_.tensor_names.push_back(tensor->name);
    }
    for (const BoundLaunch& launch : problem_.bound.launches) {
        result_.variants.push_back(plan_.launches[launch.launch].variants[launch.variant].name);
        result_.blocks += element_count({launch.grid.begin(), launch.grid.end()});
    }
    if (plan_.has_own_grid) {
        result_.blocks = reference::Grid(program_.kernels.front(), problem_.bound.scalars).blocks();
    }
}

void Attempt::hand_over_tensors() {
    result_.tensors = std::move(problem_.tensors);
    show_as_declared(program_, problem_.bound.scalars, result_);
}

void Attempt::show_first_result(const std::vector<Tensor>& first_values) const {
    if (!options_.first_result || options_.blocks || plan_.has_own_grid) {
        return;
    }
    if (auto first = find_first_result(report_, problem_, result_, first_values, options_.progress)) {
        options_.first_result(std::move(*first));
    }
}

void Attempt::choose_blocks() {
    const bool takes_all = options_.all_blocks || result_.on == Place::reference ||
                           (options_.needs_results && result_.on == Place::sim);
    coverage_ = choose_coverage(
        program_, problem_.bound.scalars, problem_.tensors,
        {.surveying = {.arch = report_.arch, .threads = problem_.threads, .progress = options_.progress},
         .blocks = options_.blocks,
         .sample_above = takes_all ? std::nullopt : std::optional(options_.most_arithmetic),
         .sample_work = std::min(sample_work, options_.most_arithmetic),
         .seed = options_.seed});
    if (!options_.blocks || !coverage_.why_no_sample) {
        return;
    }
    if (result_.on == Place::gpu) {
        refuse(Code::usage, {},
               say("A GPU runs all {1} blocks, and {0} of them cannot be judged without the others, since "
                   "{2}. Leave out `--blocks`, or add `--on sim`.",
                   *options_.blocks, result_.blocks, *coverage_.why_no_sample));
    }
    first_blocks_.emplace(program_, problem_.bound, *options_.blocks);
    warnings_.push_back({.severity = Severity::note,
                         .code = Code::limit,
                         .message = say("The blocks that ran are the first {0}, and not a sample, since {1}.",
                                        *options_.blocks, *coverage_.why_no_sample)});
}

bool Attempt::survey_met_a_fault() const {
    return coverage_.survey && coverage_.survey->fault && coverage_.survey->fault->code != Code::timeout;
}

void Attempt::try_repeats() {
    if (!survey_met_a_fault() && !first_blocks_) {
        append(warnings_, try_repeated_indices(report_, problem_, coverage_.work, options_.progress));
    }
}

Reference Attempt::run_reference(const Findings& findings, std::vector<Tensor> first_values) const {
    announce(say("Running the reference"));
    const bool may_give_up = result_.on == Place::gpu && !options_.all_blocks;
    return {first_blocks_ ? first_blocks_->program : program_,
            problem_.bound.scalars,
            problem_.tensors,
            {.arch = report_.arch,
             .sample = first_blocks_ ? first_blocks_->blocks : coverage_.sample,
             .blocks_are_independent = coverage_.blocks_are_independent(),
             .give_up_above = may_give_up ? std::optional(most_gpu_reference_work) : std::nullopt,
             .unset = findings.unset_tensors(),
             .threads = problem_.threads,
             .spare_bytes = usable_bytes() - problem_.memory.peak_bytes,
             .progress = options_.progress},
            std::move(first_values)};
}

void Attempt::judge(const Reference& reference) {
    announce(say("Checking against the source"));
    add_judgement(reference, problem_.tensors, result_);
}

void Attempt::add_findings(const Findings& findings, const Reference& reference) {
    if (result_.ok() && survey_met_a_fault()) {
        result_.diagnostics.push_back(*coverage_.survey->fault);
    }
    // These help to explain an error too.
    if (!reference.fault() && !(coverage_.survey && coverage_.survey->fault)) {
        append(result_.diagnostics, findings.warnings(reference, coverage_.survey));
    }
    if (coverage_.sample && !options_.blocks) {
        warnings_.push_back({Severity::warning, Code::partial, program_.kernels.front().span,
                             say("The values of only {0} of the {1} blocks are judged, since the arithmetic "
                                 "of all would take long. Every block's control and addresses were checked. "
                                 "To be sure, judge every block (`--blocks all`).",
                                 coverage_.sample->size(), result_.blocks)});
    }
}

Shortcut Attempt::shortcut_beside(std::vector<int64_t> computed) const {
    reference::SpareMultiplies spare = reference::find_spare_multiplies(program_);
    return {std::move(computed), std::move(spare.lines), std::move(spare.dependent_lines)};
}

}  // namespace warpglass
