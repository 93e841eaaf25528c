// Samples of the GPU's time.
//
// A sample is a few milliseconds of launches, replayed as one graph between two events, so that the host's
// launch gaps are not in it. Launches rotate through copies of the tensors that together overflow the L2
// cache. The samples of rivals alternate, so that all meet the same clocks.
#pragma once

#include <functional>
#include <vector>

#include "core/device/service/loaded_job.h"

namespace warpglass {

// A number of launches that is replayed as one sample.
class Batch {
public:
    Batch(int launches, std::function<void(int launch)> enqueue_one);

    int launches() const { return launches_; }
    void enqueue() const;

private:
    void enqueue_each() const;

    int launches_;
    std::function<void(int)> enqueue_one_;
    cuda::Handle replay_ = nullptr;
    Release release_;
};

// The seconds of one launch in each sample, in rising order.
using Samples = std::vector<double>;

double median_of(const Samples& samples);
double spread_of(const Samples& samples);  // between the quartiles, as a fraction of the median

// Holds the tensors on the GPU. In each call, `job` gives the time limit and explains a fault.
class Sampler {
public:
    static constexpr double usual_sample_seconds = 2e-3;

    explicit Sampler(const std::vector<Tensor>& tensors);

    // Where a second run changes nothing, the copies need no restoring between samples.
    void set_repeatable(bool repeatable) { repeatable_ = repeatable; }

    const DeviceTensors& initial() const { return initial_; }
    size_t copy_count() const { return copies_.size(); }
    const DeviceTensors& copy_for(int launch) const {
        return copies_[static_cast<size_t>(launch) % copies_.size()];
    }

    int launches_for(const LoadedJob& job, const std::function<void(int)>& enqueue_one,
                     double sample_seconds = usual_sample_seconds) const;
    std::vector<Samples> alternate(const LoadedJob& job, const std::vector<Batch>& batches, int rounds) const;

    // Alternates for about so many seconds, after a warm-up.
    std::vector<Samples> measure(const LoadedJob& job, const std::vector<Batch>& batches,
                                 double warm_up_seconds, double seconds) const;

private:
    DeviceTensors initial_;
    std::vector<DeviceTensors> copies_;
    bool repeatable_ = true;
};

}  // namespace warpglass
