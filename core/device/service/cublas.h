// The vendor's GEMM, through cuBLASLt, as the baseline of a timing.
#pragma once

#include <array>
#include <vector>

#include "core/device/job.h"
#include "core/device/service/device_memory.h"

namespace warpglass {

// Loads the library only if no file of it is found, because it is large. Throws UserError if it is missing.
Tool describe_cublas();

class VendorGemm {
public:
    // Throws UserError, with the reason, where cuBLAS is missing or has no kernel for the job.
    VendorGemm(const PlainGemm& gemm, const std::vector<Tensor>& tensors);

    // The kernels that cuBLAS's heuristics propose.
    size_t algorithm_count() const { return algorithms_.size(); }

    // False if cuBLAS refuses.
    bool enqueue(size_t algorithm, const DeviceTensors& tensors, const DeviceBuffer& result) const;

    // cublasLtMatmulHeuristicResult_t
    struct Algorithm {
        std::array<uint64_t, 8> opaque;
        size_t workspace_bytes;
        int status;
        float waves;
        std::array<int, 4> reserved;
    };

private:
    void* make_layout(int type, int64_t rows, int64_t columns);

    PlainGemm gemm_;
    std::optional<DeviceBuffer> workspace_;
    std::optional<DeviceBuffer> dense_a_;  // stands for a sparse one
    void* operation_ = nullptr;
    void* a_layout_ = nullptr;
    void* b_layout_ = nullptr;
    void* c_layout_ = nullptr;
    Bits one_ = 0;
    std::vector<Algorithm> algorithms_;
    std::vector<Release> releases_;
};

}  // namespace warpglass
