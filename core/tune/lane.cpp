#include "core/tune/lane.h"

#include "core/tune/scratch.h"

namespace warpglass::tune {

Lane::Lane(const std::vector<std::string>& launcher, const Progress& progress)
    : worker_(launcher, {.cancelled = [this, stopped = progress.cancelled] {
                  return (connecting_ && abandoned_) || (stopped && stopped());
              }}) {}

std::optional<Message> Lane::connect() {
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
auto Lane::ask(const Request& request) {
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

std::vector<JobBuild> Lane::build(const std::vector<Job>& jobs) {
    return ask([&] { return worker_.build_all(jobs).builds; });
}

std::vector<Examined> Lane::run(const std::vector<const Entrant*>& entrants, Job Entrant::* job,
                                double timing_seconds, Examiner& examiner) {
    const Posed& posed = *entrants.at(0)->posed;
    Trial trial{.problem = posed.name,
                .written = posed.written,
                .repeatable = is_repeatable(posed.program),
                .timing_seconds = timing_seconds};
    for (const Entrant* entrant : entrants) {
        trial.jobs.push_back(entrant->*job);
    }
    TrialResult result = ask([&] {
        trial.known_digests = examiner.known_digests();
        TrialResult first = worker_.trial(trial, {});
        return first.needs_tensors ? worker_.trial(trial, posed.problem.tensors) : std::move(first);
    });
    std::vector<Examined> examined;
    for (size_t index = 0; index < entrants.size(); ++index) {
        TrialRun& run = result.runs.at(index);
        const double seconds = run.seconds;
        examined.push_back({examiner.examine(entrants[index]->report, posed, std::move(run)), seconds});
    }
    return examined;
}

GpuTiming Lane::time_beside_library(const Entrant& entrant, const PlainGemm& gemm) {
    std::vector<Tensor> tensors = entrant.posed->problem.tensors;
    return ask([&] { return worker_.time(entrant.timed, tensors, gemm); });
}

}  // namespace warpglass::tune
