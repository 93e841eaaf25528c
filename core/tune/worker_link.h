// One worker, as a search uses it.
#pragma once

#include <atomic>
#include <mutex>

#include "core/device/worker.h"
#include "core/tune/compiled_candidate.h"

namespace warpglass::tune {

// The worker ended or fell silent. That may be its link's fault or the candidate's.
class LinkLost : public std::exception {
public:
    LinkLost(Message why, bool was_running) : why(std::move(why)), was_running(was_running) {}

    Message why;
    bool was_running;  // false: another request had already lost it
};

struct CheckedRun {
    Finding finding;
    double seconds = 0;
};

// Threads take turns on it. A request throws LinkLost, Cancelled, or UserError for a kernel's fault.
class WorkerLink {
public:
    WorkerLink(const std::vector<std::string>& launcher, const Progress& progress);

    // Nothing if the worker answers. Until it does, requests throw LinkLost.
    std::optional<Message> connect();
    void abandon_if_connecting() { abandoned_ = true; }
    const Machine& machine() const { return machine_; }
    int cores() const { return cores_; }

    std::vector<JobBuild> build(const std::vector<Job>& jobs);

    // The candidates share one problem. The checker works while the GPU is free for another thread.
    std::vector<CheckedRun> run(const std::vector<const CompiledCandidate*>& candidates,
                                Job CompiledCandidate::* job, double timing_seconds, ResultChecker& checker);

    GpuTiming time_beside_library(const CompiledCandidate& compiled, const PlainGemm& gemm);

private:
    template <typename Request>
    auto ask(const Request& request);

    std::atomic<bool> connecting_ = false;
    std::atomic<bool> abandoned_ = false;
    std::mutex mutex_;
    Worker worker_;
    Machine machine_;
    int cores_ = 1;
    std::optional<Message> lost_;
};

}  // namespace warpglass::tune
