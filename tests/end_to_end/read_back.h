// One of our own kernels, which runs on one host thread from its thread IR, or from the PTX that NVRTC makes.
#pragma once

#include "core/device/job.h"
#include "core/run/problem.h"

namespace warpglass {

class ReadBack {
public:
    struct Result {
        std::vector<Tensor> tensors;
        std::vector<Diagnostic> diagnostics;
    };

    explicit ReadBack(const Report& report);

    Result from_thread_ir() const;
    Result from_ptx() const;  // reads the text too. The workspaces follow the kernel's own tensors

private:
    const LaunchPlan& plan_;
    Problem problem_;
    Job job_;
    std::string ptx_;
};

}  // namespace warpglass
