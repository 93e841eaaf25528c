#include "core/profile/profile.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/device/worker.h"
#include "core/ir/checked_build.h"
#include "core/profile/stamped_build.h"
#include "core/run/problem.h"
#include "core/run/tensor_roles.h"

namespace warpglass::profile {
namespace {

using estimate::Activity;
using estimate::Limit;

constexpr double timing_seconds = 0.3;

// Those that multiply, if any do, and else those that do more than start loads.
std::vector<size_t> leading_lanes(const Stamps& stamps) {
    std::vector<int> ranks;
    ranks.reserve(stamps.sites.size());
    for (const std::vector<const Site*>& sites : stamps.sites) {
        ranks.push_back(std::ranges::any_of(sites, &Site::multiplies)          ? 2
                        : std::ranges::none_of(sites, &Site::starts_tma_loads) ? 1
                                                                               : 0);
    }
    std::vector<size_t> lanes;
    for (size_t lane = 0; lane < ranks.size(); ++lane) {
        if (ranks[lane] == std::ranges::max(ranks)) {
            lanes.push_back(lane);
        }
    }
    return lanes;
}

// Adds a launch that takes `share` of the whole.
void add_shares(const Stamps& stamps, double share, std::vector<estimate::LineShare>& parts,
                std::map<Activity, double>& activities) {
    const std::vector<size_t> lanes = leading_lanes(stamps);
    std::map<std::pair<int, Activity>, double> cycles;
    double all = 0;
    for (const size_t lane : lanes) {
        for (const auto& [start, end, line, activity] : stamps.timeline.lanes[lane].stretches) {
            cycles[{line, activity}] += end - start;
            all += end - start;
        }
    }
    for (const auto& [key, sum] : cycles) {
        const auto [line, activity] = key;
        activities[activity] += share * sum / all;
        parts.push_back({{.line = line},
                         share * sum / all,
                         say("A warp {0} here for {1} cycles.", title_of(activity),
                             std::llround(sum / static_cast<double>(lanes.size())))});
    }
}

// A clock cannot tell which unit a warp works on, nor whether memory is slow or just far, so the model does.
Limit limit_of(const std::map<Activity, double>& activities, Limit expected) {
    if (activities.empty() || expected == Limit::parallelism || expected == Limit::launch) {
        return expected;
    }
    const Activity most =
        std::ranges::max_element(activities, {}, [](const auto& each) { return each.second; })->first;
    if (most == Activity::memory && expected != Limit::latency) {
        return Limit::memory;
    }
    return most == Activity::multiplies ? Limit::tensor_cores : expected;
}

Gpu require_gpu(Worker& worker, Arch arch) {
    const Machine machine = worker.machine();
    if (const std::optional<Message> obstacle = why_cannot_run(machine, arch)) {
        refuse(Code::missing_tool, {}, *obstacle);
    }
    return machine.gpu.value();
}

}  // namespace

Profile profile_kernel(const Report& report, RunOptions options) {
    const auto announce = [progress = options.progress](const Message& activity) {
        if (progress.advanced) {
            progress.advanced(activity, 0);
        }
    };
    Worker worker(options.via, options.progress);
    const Gpu gpu = require_gpu(worker, report.arch);
    announce(say("Making the inputs"));
    options.on = Place::gpu;
    Profile found{.device = gpu.name,
                  .expected = estimate::estimate(report, estimate::nearest_gpu(gpu.name, report.arch),
                                                 estimate::Detail::timeline, options)};
    Problem problem = pose_problem(report, std::move(options));
    const LaunchPlan& plan = report.plan.value();
    if (problem.bound.launches.empty()) {
        refuse(Code::shape, {}, say("It launches no block, so there is nothing to time."));
    }

    // All the jobs have the same tensors, and only the last writes the records.
    const StampedBuild build = with_stamps(plan, problem.bound);
    LaunchPlan plain = plan;
    plain.tensors = build.plan.tensors;
    const LaunchPlan checked = with_bounded_waits(plain);
    const BoundPlan bound = bind_plan(plain, problem.bound.scalars);
    std::random_device random;
    Trial trial{.problem = (uint64_t{random()} << 32U) | random(),
                .jobs = {make_job(checked, bound, emit_cuda(checked, report.text))}};
    for (size_t launch = 0; launch < bound.launches.size(); ++launch) {
        trial.written.push_back(problem.tensors.size());
        problem.tensors.push_back(zeros(DType::uint32, bound.tensor_shapes[problem.tensors.size()]));
    }
    announce(say("Running on the GPU"));
    worker.trial(trial, problem.tensors);
    announce(say("Timing on the GPU"));
    trial.jobs = {make_job(plain, bound, report.cuda),
                  make_job(build.plan, bound, emit_cuda(build.plan, report.text))};
    trial.repeatable = is_repeatable(report.program.value());
    trial.timing_seconds = timing_seconds;
    trial.reruns_the_last = true;
    const TrialResult result = worker.trial(trial, {});
    found.seconds = result.runs.at(0).seconds;
    found.stamped_seconds = result.runs.at(1).seconds;

    std::map<Activity, double> activities;
    for (size_t at = 0; at < bound.launches.size(); ++at) {
        const BoundLaunch& launch = bound.launches[at];
        Stamps stamps =
            read_stamps(build.sites[at], plan.launches[launch.launch].variants[launch.variant].kernel,
                        result.runs[1].written.at(at));
        add_shares(stamps, found.expected.launch_shares.at(at), found.lines, activities);
        if (found.expected.launch_shares[at] == std::ranges::max(found.expected.launch_shares)) {
            found.timeline = std::move(stamps.timeline);
        }
    }
    found.timeline.hertz = found.timeline.hertz > 0 ? found.timeline.hertz : gpu.clock_hertz;
    found.lines = estimate::merged_by_line(std::move(found.lines));
    found.limit = limit_of(activities, found.expected.limit);
    return found;
}

}  // namespace warpglass::profile
