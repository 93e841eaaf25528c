#include "core/device/service/timing.h"

#include <algorithm>
#include <cmath>

#include "core/device/service/cublas.h"
#include "core/device/service/loaded_job.h"

namespace warpglass {
namespace {

using cuda::check;
using cuda::driver;

constexpr double sample_seconds = 2e-3;
constexpr double warm_up_seconds = 0.15;
constexpr double measuring_seconds = 0.5;
constexpr int most_launches = 256;  // in one sample
constexpr int most_copies = 32;
constexpr int fewest_rounds = 5;
constexpr int most_rounds = 101;

// A number of launches that is replayed as one sample.
class Batch {
public:
    Batch(int launches, std::function<void(int launch)> enqueue_one)
        : launches_(launches), enqueue_one_(std::move(enqueue_one)) {
        cuda::Handle graph = nullptr;
        if (driver().begin_capture(cuda::stream(), cuda::relaxed_capture) != cuda::success) {
            return;
        }
        enqueue_each();
        if (driver().end_capture(cuda::stream(), &graph) != cuda::success) {
            return;
        }
        if (driver().instantiate_graph(&replay_, graph, 0) == cuda::success) {
            release_ = on_release([replay = replay_] { driver().destroy_graph_instance(replay); });
        } else {
            replay_ = nullptr;
        }
        driver().destroy_graph(graph);
    }

    int launches() const { return launches_; }

    // Work that cannot be captured is launched one by one.
    void enqueue() const {
        if (replay_ != nullptr) {
            check(driver().launch_graph(replay_, cuda::stream()), "cuGraphLaunch");
        } else {
            enqueue_each();
        }
    }

private:
    void enqueue_each() const {
        for (int launch = 0; launch < launches_; ++launch) {
            enqueue_one_(launch);
        }
    }

    int launches_;
    std::function<void(int)> enqueue_one_;
    cuda::Handle replay_ = nullptr;
    Release release_;
};

// The seconds of one launch in each sample, in rising order.
using Samples = std::vector<double>;

double median_of(const Samples& samples) {
    return samples[samples.size() / 2];
}

int count_within(double wanted, int fewest, int most) {
    return static_cast<int>(std::clamp<double>(std::isnan(wanted) ? 0 : std::ceil(wanted), fewest, most));
}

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
    const DeviceTensors& copy_for(int launch) const {
        return copies_[static_cast<size_t>(launch) % copies_.size()];
    }
    std::vector<Samples> alternate(const std::vector<Batch>& batches, int rounds) const;
    int launches_for(const std::function<void(int)>& enqueue_one) const;
    Batch fastest_baseline(const PlainGemm& gemm, GpuTiming& timing);

    const std::vector<Tensor>& result_;
    LoadedJob job_;
    DeviceTensors initial_;
    std::vector<DeviceTensors> copies_;
    bool repeatable_ = true;  // a second run changes nothing, so copies need no restoring between runs
    std::optional<VendorGemm> vendor_;
    DeviceTensors vendor_results_;  // one for each copy
};

Bench::Bench(const Job& job, std::vector<Tensor>& tensors)
    : result_(tensors), job_(job), initial_(allocate_like(tensors)) {
    upload(initial_, tensors);
    double bytes = 1;
    for (const Tensor& tensor : tensors) {
        bytes += static_cast<double>(tensor.bytes.size());
    }
    const int copies = count_within(2 * static_cast<double>(cuda::gpu().cache_bytes) / bytes, 1, most_copies);
    for (int copy = 0; copy < copies; ++copy) {
        copies_.push_back(allocate_like(tensors));
        enqueue_copy(copies_.back(), initial_);
    }
    job_.run(copies_[0]);
    download(copies_[0], tensors);
    std::vector<Tensor> second(tensors.size());
    job_.run(copies_[0]);
    download(copies_[0], second);
    repeatable_ = same_bytes(second, tensors);
}

// All samples are queued before the first is read, so that the GPU never idles between them.
std::vector<Samples> Bench::alternate(const std::vector<Batch>& batches, int rounds) const {
    std::vector<cuda::Handle> events;
    std::vector<Release> releases;
    const auto mark = [&] {
        cuda::Handle event = nullptr;
        check(driver().make_event(&event, 0), "cuEventCreate");
        releases.push_back(on_release([event] { driver().destroy_event(event); }));
        check(driver().record_event(event, cuda::stream()), "cuEventRecord");
        events.push_back(event);
    };
    for (int round = 0; round < rounds; ++round) {
        for (const Batch& batch : batches) {
            for (size_t copy = 0; !repeatable_ && copy < copies_.size(); ++copy) {
                enqueue_copy(copies_[copy], initial_);
            }
            mark();
            batch.enqueue();
            mark();
        }
    }
    job_.wait(rounds);
    std::vector<Samples> samples(batches.size());
    for (size_t sample = 0; 2 * sample < events.size(); ++sample) {
        float milliseconds = 0;
        check(driver().milliseconds_between(&milliseconds, events[2 * sample], events[(2 * sample) + 1]),
              "cuEventElapsedTime");
        const size_t batch = sample % batches.size();
        samples[batch].push_back(1e-3 * milliseconds / batches[batch].launches());
    }
    for (Samples& each : samples) {
        std::sort(each.begin(), each.end());
    }
    return samples;
}

// A job that builds on its own result runs once on each copy between restorings.
int Bench::launches_for(const std::function<void(int)>& enqueue_one) const {
    const auto copies = static_cast<int>(copies_.size());
    const double seconds = alternate({Batch(1, enqueue_one)}, 2)[0][0];
    const int wanted = count_within(sample_seconds / seconds, 1, repeatable_ ? most_launches : copies);
    return static_cast<int>(round_up(wanted, std::min(wanted, copies)));
}

Batch Bench::fastest_baseline(const PlainGemm& gemm, GpuTiming& timing) {
    const VendorGemm& vendor = vendor_.emplace(gemm, result_);
    const Tensor& ours = result_.at(gemm.c);
    for (size_t copy = 0; copy < copies_.size(); ++copy) {
        vendor_results_.emplace_back(ours.bytes.size());
    }
    std::vector<Batch> batches;
    int launches = 0;
    for (size_t algorithm = 0; algorithm < vendor.algorithm_count(); ++algorithm) {
        // The first launch loads the kernel, which must not happen within a capture.
        if (!vendor.enqueue(algorithm, initial_, vendor_results_[0])) {
            continue;
        }
        const auto enqueue_one = [this, &vendor, algorithm](int launch) {
            const DeviceBuffer& result =
                vendor_results_[static_cast<size_t>(launch) % vendor_results_.size()];
            ensure(vendor.enqueue(algorithm, copy_for(launch), result), "cuBLAS refused what it ran before");
        };
        launches = batches.empty() ? launches_for(enqueue_one) : launches;
        batches.emplace_back(launches, enqueue_one);
    }
    if (batches.empty()) {
        refuse(Code::dtype, {}, say("cuBLAS could not run any of the kernels that it proposed."));
    }
    const std::vector<Samples> samples = alternate(batches, fewest_rounds);
    const auto faster = [](const Samples& one, const Samples& other) {
        return median_of(one) < median_of(other);
    };
    const Batch& best =
        *(batches.begin() + (std::min_element(samples.begin(), samples.end(), faster) - samples.begin()));

    alternate({best}, 1);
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
    const auto enqueue_one = [this](int launch) { job_.enqueue(copy_for(launch)); };
    std::vector<Batch> batches{Batch(launches_for(enqueue_one), enqueue_one)};
    if (gemm) {
        try {
            batches.push_back(fastest_baseline(*gemm, timing));
            timing.baseline = "cuBLAS";
        } catch (const UserError& error) {
            timing.baseline_note = error.diagnostic().message;
        }
    }
    const std::vector<Samples> first = alternate(batches, 1);
    double round_seconds = 0;
    for (size_t batch = 0; batch < batches.size(); ++batch) {
        round_seconds += first[batch][0] * batches[batch].launches();
    }
    alternate(batches, count_within(warm_up_seconds / round_seconds, 1, most_rounds));
    const std::vector<Samples> samples =
        alternate(batches, count_within(measuring_seconds / round_seconds, fewest_rounds, most_rounds));

    const Samples& ours = samples[0];
    timing.seconds = median_of(ours);
    timing.samples = static_cast<int>(ours.size());
    timing.spread = (ours[ours.size() * 3 / 4] - ours[ours.size() / 4]) / timing.seconds;
    timing.baseline_seconds = samples.size() > 1 ? median_of(samples[1]) : 0;
    return timing;
}

}  // namespace

GpuTiming time_job(const Job& job, std::vector<Tensor>& tensors, const std::optional<PlainGemm>& baseline) {
    return job.calls.empty() ? GpuTiming{} : Bench(job, tensors).measure(baseline);
}

}  // namespace warpglass
