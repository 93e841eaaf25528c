#include "core/device/service/trial_service.h"

#include <algorithm>
#include <string_view>

#include "core/device/parallel.h"
#include "core/device/service/loaded_job.h"
#include "core/device/service/nvrtc.h"

namespace warpglass {
namespace {

// Each compile holds a few hundred MiB.
constexpr int most_compiles = 32;

struct HeldProblem {
    uint64_t name = 0;
    std::vector<Tensor> results;  // the shapes of all, and the bytes of those last downloaded
    DeviceTensors initial;
    DeviceTensors working;
};

// Never destroyed: the driver may be gone by then.
std::optional<HeldProblem>& held_problem() {
    static auto* const held = new std::optional<HeldProblem>;
    return *held;
}

void hold(uint64_t name, const std::vector<Tensor>& tensors) {
    held_problem().reset();
    HeldProblem problem{.name = name, .initial = allocate_like(tensors), .working = allocate_like(tensors)};
    upload(problem.initial, tensors);
    for (const Tensor& tensor : tensors) {
        problem.results.push_back({.dtype = tensor.dtype, .shape = tensor.shape});
    }
    held_problem() = std::move(problem);
}

uint64_t download_results(HeldProblem& problem, const std::vector<size_t>& written) {
    uint64_t digest = problem.name;
    for (const size_t index : written) {
        Tensor& tensor = problem.results.at(index);
        problem.working.at(index).download(tensor);
        const std::string_view bytes(reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size());
        digest = (digest * 0x9E3779B97F4A7C15) ^ std::hash<std::string_view>{}(bytes);
    }
    return digest;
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
    std::vector<uint64_t> known = trial.known_digests;
    for (const Job& job : trial.jobs) {
        enqueue_copy(held->working, held->initial);
        LoadedJob(job).run(held->working);
        TrialRun& run = result.runs.emplace_back();
        run.digest = download_results(*held, trial.written);
        if (std::ranges::find(known, run.digest) == known.end()) {
            known.push_back(run.digest);
            for (const size_t index : trial.written) {
                run.written.push_back(held->results[index]);
            }
        }
    }
    return result;
}

}  // namespace warpglass
