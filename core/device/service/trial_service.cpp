#include "core/device/service/trial_service.h"

#include <algorithm>
#include <list>
#include <string_view>

#include "core/device/service/nvrtc.h"
#include "core/device/service/sampler.h"
#include "core/support/parallel.h"

namespace warpglass {
namespace {

// Each compile holds a few hundred MiB.
constexpr int most_compiles = 32;

constexpr double fewest_samples = 12;
constexpr double warm_up_share = 0.25;

struct HeldProblem {
    uint64_t name = 0;
    std::vector<Tensor> results;  // the shapes of all, and the bytes of those last downloaded
    Sampler sampler;
};

// Never destroyed: the driver may be gone by then.
std::optional<HeldProblem>& held_problem() {
    static auto* const held = new std::optional<HeldProblem>;
    return *held;
}

void hold(uint64_t name, const std::vector<Tensor>& tensors) {
    held_problem().reset();
    HeldProblem problem{name, {}, Sampler(tensors)};
    for (const Tensor& tensor : tensors) {
        problem.results.push_back({.dtype = tensor.dtype, .shape = tensor.shape});
    }
    held_problem() = std::move(problem);
}

uint64_t download_results(HeldProblem& problem, const std::vector<size_t>& written) {
    uint64_t digest = problem.name;
    for (const size_t index : written) {
        Tensor& tensor = problem.results.at(index);
        problem.sampler.copy_for(0).at(index).download(tensor);
        const std::string_view bytes(reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size());
        digest = (digest * 0x9E3779B97F4A7C15) ^ std::hash<std::string_view>{}(bytes);
    }
    return digest;
}

void time_in_turn(const Sampler& sampler, const std::list<LoadedJob>& jobs, double seconds,
                  std::vector<TrialRun>& runs) {
    const double sample_seconds = std::min(Sampler::usual_sample_seconds, seconds / fewest_samples);
    std::vector<Batch> batches;
    for (const LoadedJob& job : jobs) {
        const auto enqueue_one = [&](int launch) { job.enqueue(sampler.copy_for(launch)); };
        batches.emplace_back(sampler.launches_for(job, enqueue_one, sample_seconds), enqueue_one);
    }
    const std::vector<Samples> samples =
        sampler.measure(jobs.front(), batches, seconds * warm_up_share, seconds * (1 - warm_up_share));
    for (size_t index = 0; index < runs.size(); ++index) {
        runs[index].seconds = median_of(samples[index]);
        runs[index].spread = spread_of(samples[index]);
    }
}

}  // namespace

JobBuilds build_jobs(const std::vector<Job>& jobs) {
    JobBuilds made{.cores = std::min(usable_cores(), most_compiles),
                   .builds = std::vector<JobBuild>(jobs.size())};
    const int capability = cuda::gpu().compute_capability;
    in_parallel(jobs.size(), made.cores, [&](size_t index) {
        const Job& job = jobs[index];
        const bool own_target = target_of(job.arch).compute_capability == capability;
        try {
            made.builds[index].log =
                build_with_nvrtc({.cuda = job.cuda, .arch = job.arch, .cubin = own_target}).log;
        } catch (const UserError& error) {
            made.builds[index].failure = error.diagnostic();
        }
    });
    return made;
}

TrialResult run_trial(const Trial& trial, const std::vector<Tensor>& tensors) {
    if (!tensors.empty()) {
        hold(trial.problem, tensors);
    }
    std::optional<HeldProblem>& held = held_problem();
    if (!held || held->name != trial.problem) {
        return {.needs_tensors = true};
    }
    TrialResult result;
    std::list<LoadedJob> loaded;
    std::vector<uint64_t> known = trial.known_digests;
    const auto run_once = [&](LoadedJob& job, TrialRun& run) {
        enqueue_copy(held->sampler.copy_for(0), held->sampler.initial());
        job.run(held->sampler.copy_for(0));
        run.digest = download_results(*held, trial.written);
        if (std::ranges::find(known, run.digest) == known.end()) {
            known.push_back(run.digest);
            run.written.clear();
            for (const size_t index : trial.written) {
                run.written.push_back(held->results[index]);
            }
        }
    };
    for (const Job& job : trial.jobs) {
        run_once(loaded.emplace_back(job), result.runs.emplace_back());
    }
    if (trial.timing_seconds > 0) {
        held->sampler.set_repeatable(trial.repeatable);
        time_in_turn(held->sampler, loaded, trial.timing_seconds, result.runs);
    }
    if (trial.reruns_the_last && !loaded.empty()) {
        run_once(loaded.back(), result.runs.back());
    }
    return result;
}

}  // namespace warpglass
