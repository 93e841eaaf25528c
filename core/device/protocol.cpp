#include "core/device/protocol.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpglass::wire {

std::string dialect() {
    return fmt::format("{}-{:08x}", version,
                       layout_digest<Diagnostic, Tensor, Machine, BuildRequest, Build, Job, GpuRun, PlainGemm,
                                     GpuTiming, JobBuilds, Trial, TrialResult>());
}

bool Sound<Tensor>::is(const Tensor& tensor) {
    if (std::ranges::any_of(tensor.shape, [](int64_t extent) { return extent < 0; })) {
        return false;
    }
    return tensor.bytes.size() >=
           static_cast<size_t>(padded_bytes(tensor.dtype, element_count(tensor.shape)));
}

}  // namespace warpglass::wire
