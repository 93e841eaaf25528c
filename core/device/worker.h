// The client's end of `warpglass-worker`, the process that holds the driver, NVRTC and cuBLAS. A fault or a
// time-out costs that process, and the next request starts another.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device/build.h"
#include "core/device/job.h"
#include "core/device/machine.h"
#include "core/device/trial.h"
#include "core/support/progress.h"
#include "core/types/tensor.h"

namespace warpglass {

class Connection;

// Cheap to make: the process starts at the first request, and a healthy one is kept for the next Worker with
// the same launcher. One thread uses a Worker at a time. Requests throw Cancelled, or UserError with the
// code `missing_tool`, `deadlock`, `timeout`, `out_of_bounds`, `device_fault`, `resources`, `limit` or
// `internal`.
class Worker {
public:
    // `launcher` is words such as {"ssh", "box"}; the worker's name is added to them, and no shell is used.
    explicit Worker(std::vector<std::string> launcher = {}, Progress progress = {});
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    Machine machine();

    // What the launcher printed before the worker answered, such as a login's message of the day.
    std::string banner();

    // Needs no GPU.
    Build build(const BuildRequest& request);

    // Updates `tensors` in place.
    GpuRun run(const Job& job, std::vector<Tensor>& tensors);

    // Leaves in `tensors` the result of one run from their first values, so that it can be judged.
    GpuTiming time(const Job& job, std::vector<Tensor>& tensors, const std::optional<PlainGemm>& baseline);

    // For a search: see core/device/trial.h.
    JobBuilds build_all(const std::vector<Job>& jobs);
    TrialResult trial(const Trial& trial, const std::vector<Tensor>& tensors);

    // Carries a request of core/run/remote_run.h, which knows what the bytes mean.
    std::string simulate(const std::string& request);

private:
    Connection& connection();

    std::vector<std::string> launcher_;
    Progress progress_;
    std::unique_ptr<Connection> connection_;
};

// Ends the workers that were kept for this launcher, and so gives back what they hold, such as a Slurm job.
void end_idle_workers(const std::vector<std::string>& launcher);

// The same for every launcher but this one. A worker with no launcher stays.
void end_other_idle_workers(const std::vector<std::string>& launcher);

// What `Worker(launcher).machine()` finds. Where no worker starts, everything is missing for that reason.
Machine find_machine(const std::vector<std::string>& launcher = {}, const Progress& progress = {});

}  // namespace warpglass
