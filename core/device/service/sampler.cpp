#include "core/device/service/sampler.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

using cuda::check;
using cuda::driver;

constexpr int most_launches = 256;  // in one sample
constexpr int most_copies = 32;
constexpr int fewest_rounds = 5;
constexpr int most_rounds = 101;

int count_within(double wanted, int fewest, int most) {
    return static_cast<int>(std::clamp<double>(std::isnan(wanted) ? 0 : std::ceil(wanted), fewest, most));
}

}  // namespace

Batch::Batch(int launches, std::function<void(int launch)> enqueue_one)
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

// Work that cannot be captured is launched one by one.
void Batch::enqueue() const {
    if (replay_ != nullptr) {
        check(driver().launch_graph(replay_, cuda::stream()), "cuGraphLaunch");
    } else {
        enqueue_each();
    }
}

void Batch::enqueue_each() const {
    for (int launch = 0; launch < launches_; ++launch) {
        enqueue_one_(launch);
    }
}

double median_of(const Samples& samples) {
    return samples[samples.size() / 2];
}

double spread_of(const Samples& samples) {
    return (samples[samples.size() * 3 / 4] - samples[samples.size() / 4]) / median_of(samples);
}

Sampler::Sampler(const std::vector<Tensor>& tensors) : initial_(allocate_like(tensors)) {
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
}

// All samples are queued before the first is read, so that the GPU never idles between them.
std::vector<Samples> Sampler::alternate(const LoadedJob& job, const std::vector<Batch>& batches,
                                        int rounds) const {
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
    job.wait(rounds);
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
int Sampler::launches_for(const LoadedJob& job, const std::function<void(int)>& enqueue_one,
                          double sample_seconds) const {
    const auto copies = static_cast<int>(copies_.size());
    const double seconds = alternate(job, {Batch(1, enqueue_one)}, 2)[0][0];
    const int wanted = count_within(sample_seconds / seconds, 1, repeatable_ ? most_launches : copies);
    return static_cast<int>(round_up(wanted, std::min(wanted, copies)));
}

std::vector<Samples> Sampler::measure(const LoadedJob& job, const std::vector<Batch>& batches,
                                      double warm_up_seconds, double seconds) const {
    const std::vector<Samples> first = alternate(job, batches, 1);
    double round_seconds = 0;
    for (size_t batch = 0; batch < batches.size(); ++batch) {
        round_seconds += first[batch][0] * batches[batch].launches();
    }
    alternate(job, batches, count_within(warm_up_seconds / round_seconds, 1, most_rounds));
    return alternate(job, batches, count_within(seconds / round_seconds, fewest_rounds, most_rounds));
}

}  // namespace warpglass
