#include "core/device/service/timing.h"

#include <algorithm>
#include <cmath>

#include "core/device/service/cublas.h"
#include "core/device/service/sampler.h"

namespace warpglass {
namespace {

constexpr double warm_up_seconds = 0.15;
constexpr double measuring_seconds = 0.5;
constexpr int choosing_rounds = 5;  // among the library's algorithms

// The norm of the difference over the norm of `expected`, on a spread of elements.
double relative_error(const Tensor& found, const Tensor& expected) {
    const int64_t count = element_count(found.shape);
    double difference = 0;
    double size = 0;
    for (int64_t index = 0; index < count; index += (count >> 18) | 1) {
        const auto value = [&](const Tensor& tensor) {
            return to_double(load_element(tensor.bytes.data(), tensor.dtype, index), tensor.dtype);
        };
        if (value(found) != value(expected)) {
            difference += std::pow(value(found) - value(expected), 2);
        }
        size += std::isfinite(value(expected)) ? std::pow(value(expected), 2) : 0;
    }
    return difference == 0 ? 0 : std::sqrt(difference / size);
}

class Bench {
public:
    // Runs the job once, and leaves its result in `tensors`.
    Bench(const Job& job, std::vector<Tensor>& tensors);

    GpuTiming measure(const std::optional<PlainGemm>& gemm);

private:
    Batch fastest_baseline(const PlainGemm& gemm, GpuTiming& timing);

    const std::vector<Tensor>& result_;
    LoadedJob job_;
    Sampler sampler_;
    std::optional<VendorGemm> vendor_;
    DeviceTensors vendor_results_;  // one for each copy
};

Bench::Bench(const Job& job, std::vector<Tensor>& tensors) : result_(tensors), job_(job), sampler_(tensors) {
    job_.run(sampler_.copy_for(0));
    download(sampler_.copy_for(0), tensors);
    std::vector<Tensor> second(tensors.size());
    job_.run(sampler_.copy_for(0));
    download(sampler_.copy_for(0), second);
    sampler_.set_repeatable(same_bytes(second, tensors));
}

Batch Bench::fastest_baseline(const PlainGemm& gemm, GpuTiming& timing) {
    const VendorGemm& vendor = vendor_.emplace(gemm, result_);
    const Tensor& ours = result_.at(gemm.c);
    for (size_t copy = 0; copy < sampler_.copy_count(); ++copy) {
        vendor_results_.emplace_back(ours.bytes.size());
    }
    std::vector<Batch> batches;
    int launches = 0;
    for (size_t algorithm = 0; algorithm < vendor.algorithm_count(); ++algorithm) {
        // The first launch loads the kernel, which must not happen within a capture.
        if (!vendor.enqueue(algorithm, sampler_.initial(), vendor_results_[0])) {
            continue;
        }
        const auto enqueue_one = [this, &vendor, algorithm](int launch) {
            const DeviceBuffer& result =
                vendor_results_[static_cast<size_t>(launch) % vendor_results_.size()];
            ensure(vendor.enqueue(algorithm, sampler_.copy_for(launch), result),
                   "cuBLAS refused what it ran before");
        };
        launches = batches.empty() ? sampler_.launches_for(job_, enqueue_one) : launches;
        batches.emplace_back(launches, enqueue_one);
    }
    if (batches.empty()) {
        refuse(Code::dtype, {}, say("cuBLAS could not run any of the kernels that it proposed."));
    }
    const std::vector<Samples> samples = sampler_.alternate(job_, batches, choosing_rounds);
    const auto faster = [](const Samples& one, const Samples& other) {
        return median_of(one) < median_of(other);
    };
    const Batch& best =
        *(batches.begin() + (std::min_element(samples.begin(), samples.end(), faster) - samples.begin()));

    sampler_.alternate(job_, {best}, 1);
    Tensor theirs{.dtype = ours.dtype, .shape = ours.shape};
    vendor_results_[0].download(theirs);
    const double error = relative_error(ours, theirs);
    const bool agrees = error <= (storage_bits(ours.dtype) <= 8 ? 0.1 : 0.02);
    if (gemm.same_result && !agrees) {
        timing.baseline_note =
            say("cuBLAS's result differs from the kernel's by {0} of its norm, so the two "
                "may not do the same job.",
                error);
    }
    return best;
}

GpuTiming Bench::measure(const std::optional<PlainGemm>& gemm) {
    GpuTiming timing;
    const auto enqueue_one = [this](int launch) { job_.enqueue(sampler_.copy_for(launch)); };
    std::vector<Batch> batches{Batch(sampler_.launches_for(job_, enqueue_one), enqueue_one)};
    if (gemm) {
        try {
            batches.push_back(fastest_baseline(*gemm, timing));
            timing.baseline = "cuBLAS";
        } catch (const UserError& error) {
            timing.baseline_note = error.diagnostic().message;
        }
    }
    const std::vector<Samples> samples = sampler_.measure(job_, batches, warm_up_seconds, measuring_seconds);
    timing.seconds = median_of(samples[0]);
    timing.samples = static_cast<int>(samples[0].size());
    timing.spread = spread_of(samples[0]);
    timing.baseline_seconds = samples.size() > 1 ? median_of(samples[1]) : 0;
    return timing;
}

}  // namespace

GpuTiming time_job(const Job& job, std::vector<Tensor>& tensors, const std::optional<PlainGemm>& baseline) {
    return job.calls.empty() ? GpuTiming{} : Bench(job, tensors).measure(baseline);
}

}  // namespace warpglass
