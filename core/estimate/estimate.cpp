#include "core/estimate/estimate.h"

#include <algorithm>
#include <cmath>
#include <list>

#include <fmt/format.h>

#include "core/analysis/latency.h"
#include "core/driver/foreign.h"
#include "core/estimate/blame.h"
#include "core/ir/thread_walk.h"
#include "core/ir/walk.h"

namespace warpglass::estimate {
namespace {

constexpr double tolerated_ratio = 1.5;
constexpr double least_finding_share = 0.03;

void add_busy(const LaunchModel& model, std::map<Limit, double>& busy) {
    const Amounts amounts = model.amounts();
    std::map<Limit, double> most;
    for (size_t index = 0; index < unit_count; ++index) {
        const auto unit = static_cast<Unit>(index);
        most[limit_of(unit)] = std::max(most[limit_of(unit)], model.seconds_of(unit, amounts[unit]));
    }
    for (const auto& [limit, seconds] : most) {
        busy[limit] += seconds;
    }
}

void explain(const std::list<LaunchModel>& models, Estimate& sum) {
    const LaunchModel& longest = *std::ranges::max_element(models, {}, &LaunchModel::seconds);
    sum.limit = limit_of(longest);
    sum.occupancy = occupancy_of(longest);
    sum.timeline = longest.replayed().timeline;
    std::map<Limit, double> busy;
    for (const LaunchModel& model : models) {
        append(sum.lines, lines_of(model));
        sum.lines.push_back({model.kernel().span, sum.gpu->launch_seconds,
                             say("The launch takes this long. Do more in one kernel.")});
        append(sum.wastes, wastes_of(model));
        append(sum.findings, sum.is_near_floor() ? std::vector<Finding>() : findings_of(model));
        add_busy(model, busy);
    }
    for (const auto& [limit, seconds] : busy) {
        sum.busy.emplace_back(limit, seconds / sum.seconds);
    }
    for (LineShare& line : sum.lines) {
        line.share /= sum.seconds;
    }
    sum.lines = merged_by_line(std::move(sum.lines));
    std::erase_if(sum.findings,
                  [&](const Finding& each) { return each.seconds < least_finding_share * sum.seconds; });
    std::ranges::stable_sort(sum.findings, std::greater(), &Finding::seconds);
}

}  // namespace

std::string_view name_of(Limit limit) {
    constexpr std::array names{"tensor-cores", "memory",      "shared-memory", "arithmetic",
                               "latency",      "parallelism", "launch"};
    return names.at(static_cast<size_t>(limit));
}

Message title_of(Limit limit) {
    const std::array titles{say("the tensor cores"), say("memory"),  say("shared memory"),
                            say("arithmetic"),       say("latency"), say("too few blocks"),
                            say("the launch")};
    return titles.at(static_cast<size_t>(limit));
}

std::string_view name_of(Cause cause) {
    constexpr std::array names{"bank-conflicts", "sectors", "narrow-accesses", "spills",
                               "conversion",     "latency", "saturated-unit",  "idle-multiprocessors",
                               "partial-wave"};
    return names.at(static_cast<size_t>(cause));
}

bool Estimate::is_near_floor() const {
    return seconds <= tolerated_ratio * (floor_seconds + (launch_cycles / gpu->hertz));
}

std::vector<LineShare> merged_by_line(std::vector<LineShare> parts) {
    constexpr double least_share = 0.005;
    std::ranges::stable_sort(parts, std::greater(), &LineShare::share);
    std::vector<LineShare> lines;
    for (const LineShare& part : parts) {
        const auto known =
            std::ranges::find(lines, part.span.line, [](const LineShare& line) { return line.span.line; });
        (known != lines.end() ? *known : lines.emplace_back(LineShare{part.span, 0, part.reason})).share +=
            part.share;
    }
    std::ranges::stable_sort(lines, std::greater(), &LineShare::share);
    std::erase_if(lines, [](const LineShare& line) { return line.share < least_share; });
    return lines;
}

Estimate estimate(const Report& report, const Gpu& gpu, Detail detail, const RunOptions& run) {
    Estimate sum{.gpu = &gpu, .is_traced = report.foreign != nullptr};
    std::optional<TracedLaunch> traced;
    std::list<LaunchModel> models;
    if (report.foreign) {
        const ForeignCode& code = *report.foreign->code;
        models.emplace_back(traced.emplace(trace_launch(code, gpu, run)), gpu, detail == Detail::timeline);
        sum.has_atomics = code.translation->layout.has_global_atomics;
    }
    const Steering steering = report.foreign ? Steering() : pose_steering(report, run);
    for (const BoundLaunch& launch : steering.bound.launches) {
        run.progress.stop_if_cancelled();
        models.emplace_back(report.plan.value(), steering, launch, gpu, detail == Detail::timeline);
    }
    for (const LaunchModel& model : models) {
        sum.seconds += sum.launch_shares.emplace_back(model.seconds() + gpu.launch_seconds);
        sum.floor_seconds += model.floor_seconds();
        sum.bytes += model.least_bytes();
        sum.has_atomics =
            sum.has_atomics || std::ranges::any_of(model.kernel().body, [](const thread::Statement& each) {
                return thread::holds(each, is_one_of<thread::Atomic>);
            });
        sum.float16_flops += model.float16_flops();
        append(sum.guessed_loops, std::vector(model.trace().guessed_loops));
        sum.follows_data =
            sum.follows_data || (!steering.tensors.empty() && model.tiles().typical != model.tiles().count);
    }
    for (double& share : sum.launch_shares) {
        share /= sum.seconds;
    }
    if (detail != Detail::time && !models.empty()) {
        explain(models, sum);
    }
    return sum;
}

std::optional<Estimate> try_estimate(const Report& report, const Gpu& gpu, Detail detail,
                                     const RunOptions& run) {
    try {
        return report.ok() && can_run(gpu, report.arch) ? std::optional(estimate(report, gpu, detail, run))
                                                        : std::nullopt;
    } catch (const UserError&) {
        return std::nullopt;
    }
}

std::vector<Message> caveats_of(const Estimate& found) {
    std::vector<Message> caveats;
    if (!found.gpu->is_measured) {
        caveats.push_back(say("The figures of the {0} are its published ones, and have not been measured.",
                              found.gpu->name));
    }
    if (found.is_traced) {
        caveats.push_back(
            say("It comes from a traced block of the PTX, on the launch's values. The registers that ptxas "
                "will use are only estimated, and its spills are not seen."));
    }
    if (found.has_atomics) {
        caveats.push_back(
            say("Atomics are counted as stores. Where many meet at one address, they take much longer."));
    }
    if (found.follows_data) {
        caveats.push_back(
            say("The work of a block may come from data. It is taken from the inputs of a run."));
    }
    for (const Span& loop : found.guessed_loops) {
        add_once(caveats, say("The length of the loop on line {0} cannot be told, and is taken to be {1}.",
                              loop.line, guessed_trips));
    }
    return caveats;
}

std::optional<Diagnostic> bottleneck_of(const Estimate& found) {
    if (found.lines.empty() || !found.guessed_loops.empty() || found.is_near_floor()) {
        return std::nullopt;
    }
    const auto microseconds = [](double seconds) {
        return fmt::format("{:.{}f}", seconds * 1e6, seconds < 1e-6 ? 3 : 1);
    };
    const auto percent = [](double share) { return std::llround(100 * share); };
    const Message whole =
        say("an estimated {0} µs on the {1}, where the floor is {2} µs", microseconds(found.seconds),
            found.gpu->name, microseconds(found.floor_seconds));
    const LineShare& line = found.lines.front();
    if (found.findings.empty() || 2 * found.findings.front().seconds < line.share * found.seconds) {
        return Diagnostic{Severity::note, Code::bottleneck, line.span,
                          say("This line takes {0}% of {1}. {2}", percent(line.share), whole, line.reason)};
    }
    const Finding& worst = found.findings.front();
    Diagnostic note{
        Severity::note, Code::bottleneck, worst.span,
        say("This costs {0}% of {1}. {2}", percent(worst.seconds / found.seconds), whole, worst.message)};
    for (const Cure& cure : worst.cures) {
        note.fixes.push_back(cure.fix);
    }
    return note;
}

}  // namespace warpglass::estimate
