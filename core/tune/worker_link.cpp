#include "core/tune/worker_link.h"

#include "core/tune/scratch.h"

namespace warpglass::tune {

WorkerLink::WorkerLink(const std::vector<std::string>& launcher, const Progress& progress)
    : worker_(launcher, {.cancelled = [this, stopped = progress.cancelled] {
                  return (connecting_ && abandoned_) || (stopped && stopped());
              }}) {}

std::optional<Message> WorkerLink::connect() {
    const std::scoped_lock lock(mutex_);
    connecting_ = true;
    try {
        machine_ = worker_.machine();
        cores_ = machine_.gpu && !machine_.nvrtc.missing ? worker_.build_all({}).cores : 1;
        lost_.reset();
    } catch (const UserError& error) {
        lost_ = error.diagnostic().message;
    } catch (const Cancelled&) {
        lost_ = lost_.value_or(say("It was stopped before it answered."));
    }
    connecting_ = false;
    return lost_;
}

template <typename Request>
auto WorkerLink::ask(const Request& request) {
    const std::scoped_lock lock(mutex_);
    if (lost_) {
        throw LinkLost(*lost_, false);
    }
    try {
        return request();
    } catch (const UserError& error) {
        if (error.diagnostic().code != Code::missing_tool) {
            throw;
        }
        lost_ = error.diagnostic().message;
        throw LinkLost(error.diagnostic().message, true);
    }
}

std::vector<JobBuild> WorkerLink::build(const std::vector<Job>& jobs) {
    return ask([&] { return worker_.build_all(jobs).builds; });
}

std::vector<CheckedRun> WorkerLink::run(const std::vector<const CompiledCandidate*>& candidates,
                                        Job CompiledCandidate::* job, double timing_seconds,
                                        ResultChecker& checker) {
    const Posed& posed = *candidates.at(0)->posed;
    Trial trial{.problem = posed.name,
                .written = posed.written,
                .repeatable = is_repeatable(posed.program),
                .timing_seconds = timing_seconds};
    for (const CompiledCandidate* compiled : candidates) {
        trial.jobs.push_back(compiled->*job);
    }
    TrialResult result = ask([&] {
        trial.known_digests = checker.known_digests();
        TrialResult first = worker_.trial(trial, {});
        return first.needs_tensors ? worker_.trial(trial, posed.problem.tensors) : std::move(first);
    });
    std::vector<CheckedRun> examined;
    for (size_t index = 0; index < candidates.size(); ++index) {
        TrialRun& run = result.runs.at(index);
        const double seconds = run.seconds;
        examined.push_back({checker.check(candidates[index]->report, posed, std::move(run)), seconds});
    }
    return examined;
}

GpuTiming WorkerLink::time_beside_library(const CompiledCandidate& compiled, const PlainGemm& gemm) {
    std::vector<Tensor> tensors = compiled.posed->problem.tensors;
    return ask([&] { return worker_.time(compiled.timed, tensors, gemm); });
}

}  // namespace warpglass::tune
