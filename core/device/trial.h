// What a search asks of a worker: many builds at once, and short runs on tensors that the worker keeps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/device/job.h"
#include "core/types/tensor.h"

namespace warpglass {

struct JobBuild {
    std::string log;  // with ptxas's count of registers and spills, where it ran
    std::optional<Diagnostic> failure;
};

struct JobBuilds {
    int cores = 1;  // how many the worker compiles at once
    std::vector<JobBuild> builds;
};

// Each job runs once from the problem's tensors. They are then timed in turn, if there are seconds for it.
struct Trial {
    uint64_t problem = 0;  // names the tensors. They travel only when the worker asks for them
    std::vector<Job> jobs;
    std::vector<size_t> written;          // the tensors that are results
    std::vector<uint64_t> known_digests;  // results that the client has already judged, and needs no more
    bool repeatable = false;              // a run on an earlier one's tensors does the same work
    double timing_seconds = 0;            // for all the jobs together
    bool reruns_the_last = false;         // after the timing, so that its results come from a warm GPU
};

struct TrialRun {
    uint64_t digest = 0;          // of the written tensors' bytes
    std::vector<Tensor> written;  // empty if the digest is known
    double seconds = 0;
    double spread = 0;
};

struct TrialResult {
    bool needs_tensors = false;  // nothing ran: ask again, with them
    std::vector<TrialRun> runs;
};

}  // namespace warpglass
