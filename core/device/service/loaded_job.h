// A job whose code is on the GPU: launches it, and explains a launch that goes wrong.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device/job.h"
#include "core/device/service/device_memory.h"
#include "core/device/service/printed_lines.h"

namespace warpglass {

class LoadedJob {
public:
    // `job` must outlive this.
    explicit LoadedJob(const Job& job);

    // Launches every call without waiting.
    void enqueue(const DeviceTensors& tensors) const;

    // Waits for the stream. Throws UserError after a fault, or once the job's limit for `runs` has passed.
    void wait(int runs) const;

    // Runs the calls one at a time, so that a fault has its kernel's line, and checks the guard zones.
    void run(const DeviceTensors& tensors) const;

    // What the kernels have printed since the last call.
    std::vector<std::string> take_printed() const;

private:
    void launch(size_t call, const DeviceTensors& tensors) const;
    void wait_for(size_t call, double limit_seconds) const;
    void report_expired_watch() const;

    // As thread::WatchSite describes it.
    struct WatchRecord {
        int32_t site_plus_one;
        int32_t barrier;
        int32_t parity;
        int32_t thread;
    };

    const Job& job_;
    std::vector<cuda::Handle> functions_;
    std::vector<cuda::LaunchConfig> configs_;
    std::optional<PrintedLines> printed_;
    WatchRecord* records_ = nullptr;  // one for each call, in host memory, which outlasts a fault
    cuda::DevicePointer records_on_device_ = 0;
    std::vector<Release> releases_;
    DeviceTensors workspaces_;
};

// Updates `tensors` in place.
GpuRun run_job(const Job& job, std::vector<Tensor>& tensors);

}  // namespace warpglass
