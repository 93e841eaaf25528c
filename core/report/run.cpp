#include "core/report/run.h"

#include <algorithm>
#include <chrono>
#include <new>

#include "core/device/worker.h"
#include "core/ir/tile_walk.h"
#include "core/lower/checked_build.h"
#include "core/report/embedded_c.h"
#include "core/report/plain_gemm.h"
#include "core/report/problem.h"
#include "core/report/strided.h"
#include "core/sim/reference/reference.h"

namespace warpglass {
namespace {

// In the reference's units of work. The simulator is several times slower than the reference.
constexpr int64_t simulated_sample_work = 400'000'000;
constexpr int64_t gpu_sample_work = 600'000'000;
constexpr int64_t most_gpu_reference_work = 300'000'000'000;

constexpr int64_t most_recorded_writers = int64_t{1} << 24;

class Run {
public:
    Run(const Report& report, const RunOptions& options, RunReport& result)
        : report_(report),
          program_(report.program.value()),
          plan_(report.plan.value()),
          options_(options),
          result_(result) {}

    void carry_out(double spread) {
        choose_place();
        if (result_.on != Place::gpu) {
            refuse_embedded_c();
        }
        announce(say("Making the inputs"));
        Problem problem = pose_problem(report_, options_, spread);
        bound_ = std::move(problem.bound);
        result_.tensors = std::move(problem.tensors);
        for (const BufferRef& tensor : program_.tensors) {
            result_.tensor_names.push_back(tensor->name);
        }
        for (const BoundLaunch& launch : bound_.launches) {
            result_.variants.push_back(plan_.launches[launch.launch].variants[launch.variant].name);
            result_.blocks += element_count({launch.grid.begin(), launch.grid.end()});
        }
        if (result_.on == Place::sim) {
            on_simulator();
        } else if (result_.on == Place::gpu) {
            on_gpu();
        } else {
            on_reference();
        }
        show_as_declared(program_, bound_.scalars, result_);
    }

private:
    void announce(const Message& activity) const {
        options_.progress.stop_if_cancelled();
        if (options_.progress.advanced) {
            options_.progress.advanced(activity, 0);
        }
    }

    void choose_place() {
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

    Reference run_reference(const std::vector<Tensor>& inputs) const {
        announce(say("Running the reference"));
        ReferenceOptions wanted{.arch = report_.arch, .seed = options_.seed, .progress = options_.progress};
        if (!options_.all_blocks) {
            wanted.blocks = options_.blocks;
        }
        if (result_.on == Place::sim && !options_.all_blocks) {
            wanted.sample_above = simulated_sample_work;
        }
        if (result_.on == Place::gpu) {
            wanted.sample_above = gpu_sample_work;
            wanted.give_up_above = most_gpu_reference_work;
        }
        return {program_, bound_.scalars, inputs, wanted};
    }

    void judge(const Reference& reference) {
        announce(say("Comparing with the reference"));
        result_.judgement = reference.judge(result_.tensors);
        // Where the target has named a fault, what the reference met is the same fault or follows from it.
        if (result_.ok() || !reference.fault()) {
            const std::vector<Diagnostic>& found = result_.judgement.diagnostics;
            result_.diagnostics.insert(result_.diagnostics.end(), found.begin(), found.end());
        }
        if (options_.blocks && reference.why_no_sample()) {
            result_.diagnostics.push_back(
                {.severity = Severity::note,
                 .code = Code::limit,
                 .message = say("All {0} blocks ran, since a sample cannot stand for them: {1}.",
                                result_.blocks, reference.why_no_sample().value())});
        }
    }

    void refuse_embedded_c() const {
        for (const tile::Kernel& kernel : program_.kernels) {
            tile::for_each_statement(kernel.body, [](const tile::Statement& statement) {
                if (const auto* call = std::get_if<ForeignCall>(&statement.node)) {
                    refuse(Code::unsupported, statement.span,
                           say("`{0}` is embedded C, which the simulator and the reference cannot run. Run "
                               "the kernel on a GPU.",
                               call->callee));
                }
            });
        }
    }

    void on_reference() {
        const Reference reference = run_reference(result_.tensors);
        reference.copy_results(result_.tensors);
        result_.blocks_run = reference.blocks_run();
        result_.judgement.reason = say("The reference ran alone, so there is nothing to compare it with.");
        if (const std::optional<Diagnostic>& fault = reference.fault()) {
            result_.diagnostics.push_back(*fault);
        }
    }

    void on_simulator() {
        const Reference reference = run_reference(result_.tensors);
        announce(say("Simulating"));
        const bool small = std::ranges::all_of(result_.tensors, [](const Tensor& tensor) {
            return element_count(tensor.shape) <= most_recorded_writers;
        });
        SimulatorOptions wanted{.blocks = reference.sample(),
                                .progress = options_.progress,
                                .record_writers = options_.record_writers && small};
        // A fault in the very first block needs no other block, and the simulator may not stop at it.
        if (reference.fault() && reference.fault()->code == Code::uninitialized &&
            reference.blocks_run() == 0 && plan_.launches.size() == 1) {
            wanted.blocks = std::vector<int64_t>{0};
        }
        Simulation simulation = simulate(plan_, bound_, result_.tensors, wanted);
        result_.blocks_run = simulation.blocks_run;
        result_.diagnostics = std::move(simulation.diagnostics);
        result_.writers = std::move(simulation.writers);
        result_.printed = std::move(simulation.printed);
        if (simulation.finished) {
            judge(reference);
        }
    }

    void on_gpu() {
        const std::vector<Tensor> inputs = result_.tensors;
        Worker worker(options_.via, options_.progress);
        announce(say("Running on the GPU"));
        const LaunchPlan checked = with_bounded_waits(plan_);
        Job job = make_job(checked, bound_, emit_cuda(checked, report_.text));
        job.runs = options_.repeats;
        GpuRun outcome = worker.run(job, result_.tensors);
        result_.differing_runs = outcome.differing_runs;
        result_.printed = std::move(outcome.printed);
        result_.blocks_run = result_.blocks;
        const Reference reference = run_reference(inputs);
        judge(reference);
        if (!options_.timed || !result_.ok() || bound_.launches.empty()) {
            return;
        }
        announce(say("Timing on the GPU"));
        result_.tensors = inputs;
        const std::optional<PlainGemm> gemm =
            find_plain_gemm(program_, bound_.tensor_shapes, reference.flops());
        const GpuTiming measured = worker.time(make_job(plan_, bound_, report_.cuda), result_.tensors, gemm);
        result_.diagnostics.clear();
        judge(reference);
        if (result_.ok()) {
            result_.timing = describe(measured, gemm, reference.flops());
        }
    }

    Timing describe(const GpuTiming& measured, const std::optional<PlainGemm>& gemm, double flops) const {
        Timing timing{.seconds = measured.seconds,
                      .spread = measured.spread,
                      .flops = gemm ? flops_of(*gemm) : flops,
                      .bytes = traffic_bytes(),
                      .baseline = measured.baseline,
                      .baseline_seconds = measured.baseline_seconds,
                      .peak_flops = peak_of_gemms(),
                      .peak_bytes_per_second = gpu_.peak_bytes_per_second};
        if (!gemm) {
            timing.baseline_note =
                say("No library does this job: the kernel is not one product of two whole matrices.");
        } else if (measured.baseline_note) {
            timing.baseline_note = *measured.baseline_note;
        } else if (!gemm->same_result) {
            timing.baseline_note =
                say("{0} does the product alone, without the kernel's elementwise steps.", measured.baseline);
        }
        return timing;
    }

    // As if each kernel read, and wrote, each of its tensors once.
    double traffic_bytes() const {
        size_t bytes = 0;
        for (const BoundLaunch& launch : bound_.launches) {
            const tile::Block& body = program_.kernels[launch.launch].body;
            for (size_t index = 0; index < program_.tensors.size(); ++index) {
                const size_t size = result_.tensors[index].bytes.size();
                bytes += tile::reads(body, program_.tensors[index]) ? size : 0;
                bytes += tile::writes(body, program_.tensors[index]) ? size : 0;
            }
        }
        return static_cast<double>(bytes);
    }

    // A sparse gemm's flops are counted as dense ones, which its units do twice as fast.
    double peak_of_gemms() const {
        double peak = 0;
        for (const tile::Kernel& kernel : program_.kernels) {
            tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
                if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                    peak = std::max(peak, peak_flops(gpu_, gemm->a.buffer->dtype) * (gemm->metadata ? 2 : 1));
                }
            });
        }
        return peak;
    }

    const Report& report_;
    const tile::Program& program_;
    const LaunchPlan& plan_;
    const RunOptions& options_;
    RunReport& result_;
    BoundPlan bound_;
    Gpu gpu_;
};

// A solver or a recurrence is chaotic on random values of about 1, and contracts on smaller ones.
void judge_on_smaller_inputs(const Report& report, const RunOptions& options, RunReport& result) {
    constexpr int shrinking = 32;
    if (!result.ok() || result.judgement.verdict != Verdict::unjudged || result.judgement.tensors.empty() ||
        !options.inputs.empty() || has_embedded_c(report)) {
        return;
    }
    RunReport second;
    Run(report, options, second).carry_out(1.0 / shrinking);
    if (second.judgement.verdict != Verdict::unjudged) {
        second.diagnostics.push_back({.severity = Severity::note,
                                      .code = Code::limit,
                                      .message = say("The seeded floats are {0} times smaller than usual, "
                                                     "since the usual ones could not be judged: {1}",
                                                     shrinking, result.judgement.reason)});
        result = std::move(second);
    }
}

}  // namespace

RunReport run_kernel(const Report& report, const RunOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    RunReport result{.on = options.on.value_or(Place::sim)};
    result.judgement.reason = say("The run did not finish.");
    try {
        if (!report.program || !report.plan) {
            refuse(Code::usage, {},
                   say("The kernel did not compile, so it cannot run. Fix its errors first."));
        }
        Run(report, options, result).carry_out(1);
        judge_on_smaller_inputs(report, options, result);
    } catch (const Cancelled&) {
        throw;
    } catch (const UserError& error) {
        Diagnostic& found = result.diagnostics.emplace_back(error.diagnostic());
        if (found.code == Code::unsupported && found.span.line == 0 && has_embedded_c(report)) {
            found.span = report.program.value().foreign_sources.back().span;  // NVRTC rejected it
        }
    } catch (const std::bad_alloc&) {
        result.diagnostics.push_back(
            {.code = Code::limit, .message = say("The run is out of memory. Use smaller sizes.")});
    } catch (const std::exception& error) {
        result.diagnostics.push_back(
            {.code = Code::internal,
             .message =
                 say("The run failed through a fault of warpglass: {0}. Please report it with this file.",
                     error.what())});
    }
    result.wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

}  // namespace warpglass
