// Each unit's work sets a time, and so do the warps' own waits, in rounds of the blocks that fit a
// multiprocessor. The longest counts, but of those that are close to it none is wholly hidden.
#include "core/estimate/estimate.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/analysis/latency.h"
#include "core/analysis/occupancy.h"
#include "core/estimate/tile_demand.h"
#include "core/ir/walk.h"

namespace warpglass::estimate {
namespace {

// Two equal times come to 1.19 of either.
constexpr double blending = 4;
constexpr double tolerated_ratio = 1.5;

// Seconds by line.
using Times = std::map<int, double>;

double total(const Times& times) {
    double sum = 0;
    for (const auto& [line, seconds] : times) {
        sum += seconds;
    }
    return sum;
}

int64_t rounded(double value) {
    return std::llround(std::min(value, 1e18));
}

std::optional<double> bytes_of(const LaunchPlan& plan, const BoundPlan& bound, const BufferRef& tensor) {
    const auto found = std::ranges::find(plan.tensors, storage_of(tensor));
    if (found == plan.tensors.end()) {
        return std::nullopt;
    }
    return static_cast<double>(element_count(bound.tensor_shapes[found - plan.tensors.begin()])) *
           storage_bits((*found)->dtype) / 8;
}

class LaunchTime {
public:
    LaunchTime(const LaunchPlan& plan, const BoundPlan& bound, const BoundLaunch& launch, const Gpu& gpu)
        : gpu_(gpu),
          kernel_(plan.launches[launch.launch].variants[launch.variant].kernel),
          demand_(demand_of(kernel_, gpu, bound.scalars, launch.grid)),
          tiles_(tiles_of(bound, launch)) {
        const double busiest = std::ceil(tiles_ / gpu.multiprocessors);
        const int fitting = std::max(
            blocks_that_fit(target_of(gpu.arch), {kernel_.threads, demand_.registers, kernel_.shared_bytes}),
            1);
        resident_ = kernel_.resident_blocks > 0 ? kernel_.resident_blocks : fitting;
        const double cycle = 1 / gpu.hertz;
        // The power limit holds all the multiprocessors back together.
        const double tensor = std::max(busiest * cycle, tiles_ * demand_.rated_flops / gpu.float16_flops /
                                                            std::max(total(times(Unit::tensor, 1)), 1.0));
        units_ = {
            {Limit::tensor_cores, times(Unit::tensor, tensor)},
            {Limit::memory, memory_times(plan, bound)},
            {Limit::memory, times(Unit::cache, busiest * gpu.multiprocessors / gpu.cache_bytes_a_second)},
            {Limit::shared_memory, times(Unit::shared, busiest * cycle)},
            {Limit::arithmetic, times(Unit::issue, busiest * cycle)},
            {Limit::arithmetic, times(Unit::special, busiest * cycle)}};
        waits_ = times(Unit::path, std::ceil(busiest / resident_) * cycle);
    }

    // With `busy` in seconds, and each line's `share` too.
    Estimate result() const {
        const auto& [unit, busiest] =
            *std::ranges::max_element(units_, {}, [](const auto& each) { return total(each.second); });
        double working = 0;
        for (const auto& [limit, each] : units_) {
            working += std::pow(total(each), blending);
        }
        const double worked = total(busiest);
        const double waited = total(waits_);
        const double waiting = std::pow(waited, blending);
        const double seconds = std::pow(working + waiting, 1 / blending);
        Estimate found{.seconds = seconds + gpu_.launch_seconds,
                       .floor_seconds = std::max(least_bytes_ / gpu_.memory_bytes_a_second,
                                                 tiles_ * demand_.float16_flops / gpu_.float16_flops),
                       .limit = waited > worked ? Limit::latency : unit,
                       .guessed_loops = demand_.guessed_loops};
        // What more blocks would gain falls to the launch itself.
        const double spread =
            std::max(seconds * std::min(tiles_ / gpu_.multiprocessors, 1.0), found.floor_seconds);
        const double own = spread < seconds / 2 ? spread : seconds;
        for (const auto& [line, demand] : demand_.lines) {
            const double work = working * share_in(busiest, worked, line);
            const double wait = waiting * share_in(waits_, waited, line);
            if (work + wait > 0) {
                found.lines.push_back({demand.span, own * (work + wait) / (working + waiting),
                                       reason(wait > work ? Limit::latency : unit, demand)});
            }
        }
        if (seconds < gpu_.launch_seconds) {
            found.limit = Limit::launch;
        } else if (own < seconds) {
            found.limit = Limit::parallelism;
            found.lines.push_back({kernel_.span, seconds - own,
                                   say("The grid has work for {0} of the {1} multiprocessors. Use smaller "
                                       "tiles, or give more of the work blocks of its own.",
                                       rounded(tiles_), gpu_.multiprocessors)});
        }
        found.lines.push_back(
            {kernel_.span, gpu_.launch_seconds, say("The launch takes this long. Do more in one kernel.")});
        for (const auto& [limit, each] : units_) {
            found.busy.emplace_back(limit, total(each));
        }
        return found;
    }

private:
    static double share_in(const Times& times, double sum, int line) {
        const auto found = times.find(line);
        return found != times.end() && found->second > 0 ? found->second / sum : 0;
    }

    double tiles_of(const BoundPlan& bound, const BoundLaunch& launch) const {
        if (!kernel_.tile_order) {
            return static_cast<double>(launch.grid[0]) * static_cast<double>(launch.grid[1] * launch.grid[2]);
        }
        const auto given = [&](const Variable& scalar) {
            return bound.scalars.contains(scalar.name) ? std::optional(bound.scalars.at(scalar.name))
                                                       : std::nullopt;
        };
        return static_cast<double>(evaluate(kernel_.tile_order->tiles, given).value_or(1));
    }

    Times times(Unit unit, double scale) const {
        Times result;
        for (const auto& [line, demand] : demand_.lines) {
            result[line] = demand[unit] * scale;
        }
        return result;
    }

    // L2 is taken to keep whatever is asked for again.
    Times memory_times(const LaunchPlan& plan, const BoundPlan& bound) {
        std::map<std::pair<BufferRef, bool>, Traffic> sums;
        for (const auto& [key, traffic] : demand_.traffic) {
            sums[{key.tensor, key.writes}].used_bytes += traffic.used_bytes * tiles_;
            sums[{key.tensor, key.writes}].moved_bytes += traffic.moved_bytes * tiles_;
        }
        Times result;
        for (const auto& [key, traffic] : demand_.traffic) {
            const Traffic& sum = sums.at({key.tensor, key.writes});
            const double size = bytes_of(plan, bound, key.tensor).value_or(sum.moved_bytes);
            if (sum.moved_bytes > tolerated_ratio * size) {
                moved_again_.insert(key.tensor->name);
            }
            const bool is_ours = std::count(plan.tensors.end() - static_cast<ptrdiff_t>(plan.workspaces),
                                            plan.tensors.end(), key.tensor) > 0;
            const double share = traffic.moved_bytes * tiles_ / sum.moved_bytes;
            result[key.line] += share * std::min(sum.moved_bytes, size) / gpu_.memory_bytes_a_second;
            least_bytes_ += is_ours ? 0 : share * std::min(sum.used_bytes, size);
        }
        return result;
    }

    Message memory_reason(int line) const {
        Traffic sum;
        std::string name;
        for (double most = 0; const auto& [key, traffic] : demand_.traffic) {
            if (key.line == line && traffic.moved_bytes > most) {
                std::tie(most, sum, name) = std::tuple(traffic.moved_bytes, traffic, key.tensor->name);
            }
        }
        if (sum.used_bytes * tolerated_ratio < sum.moved_bytes) {
            return say(
                "It uses {0}% of the bytes that memory moves for `{1}`. Have neighbouring threads take "
                "neighbouring elements.",
                rounded(100 * sum.used_bytes / sum.moved_bytes), name);
        }
        if (!moved_again_.contains(name)) {
            return say("It moves {0} KiB of `{1}`, with little waste.",
                       rounded(sum.moved_bytes * tiles_ / 1024), name);
        }
        return say(
            "The blocks move {0} KiB of `{1}` here. Where several need the same part, larger tiles move "
            "less.",
            rounded(sum.moved_bytes * tiles_ / 1024), name);
    }

    Message reason(Limit limit, const LineDemand& demand) const {
        if (limit == Limit::tensor_cores) {
            return say("Its multiplies take {0} cycles of the tensor cores in each block.",
                       rounded(demand[Unit::tensor]));
        }
        if (limit == Limit::memory) {
            return memory_reason(demand.span.line);
        }
        if (limit == Limit::shared_memory && demand.bank_ways > 1) {
            return say(
                "Its lanes conflict {0} ways in the banks of shared memory. Pad or swizzle the rows, or have "
                "lanes take neighbouring words.",
                demand.bank_ways);
        }
        if (limit == Limit::shared_memory) {
            return say(
                "It keeps shared memory and L1 busy for {0} cycles in each block. Larger tiles and wider "
                "accesses need fewer.",
                rounded(demand[Unit::shared]));
        }
        if (limit == Limit::arithmetic) {
            return say(
                "It takes about {0} instructions in each thread. Move what does not change out of its loops, "
                "or use cheaper functions.",
                rounded(demand.instructions));
        }
        if (demand.waits >= 2) {
            return say(
                "A thread waits for memory {0} times, one after another. Load ahead with more stages, or "
                "keep more warps resident.",
                rounded(demand.waits));
        }
        return say(
            "A warp spends {0} cycles on it, with too few others to fill its waits. Blocks on a "
            "multiprocessor: {1}.",
            rounded(demand[Unit::path]),
            std::min<int64_t>(resident_, rounded(std::ceil(tiles_ / gpu_.multiprocessors))));
    }

    const Gpu& gpu_;
    const thread::Kernel& kernel_;
    TileDemand demand_;
    double tiles_;
    int resident_ = 1;
    double least_bytes_ = 0;
    std::set<std::string> moved_again_;
    std::vector<std::pair<Limit, Times>> units_;
    Times waits_;
};

// One entry for each line, with the reason for its largest part.
std::vector<LineShare> merged(std::vector<LineShare> parts, double seconds) {
    std::ranges::stable_sort(parts, std::greater(), &LineShare::share);
    std::vector<LineShare> lines;
    for (const LineShare& part : parts) {
        const auto known =
            std::ranges::find(lines, part.span.line, [](const LineShare& line) { return line.span.line; });
        (known != lines.end() ? *known : lines.emplace_back(LineShare{part.span, 0, part.reason})).share +=
            part.share / seconds;
    }
    std::ranges::stable_sort(lines, std::greater(), &LineShare::share);
    constexpr double least_share = 0.005;
    std::erase_if(lines, [](const LineShare& line) { return line.share < least_share; });
    return lines;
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

Estimate estimate(const Report& report, const Gpu& gpu) {
    const LaunchPlan& plan = report.plan.value();
    const BoundPlan bound = bind_plan(plan, report.scalar_values);
    Estimate sum{.gpu = &gpu};
    std::map<Limit, double> busy;
    double longest = 0;
    for (const BoundLaunch& launch : bound.launches) {
        Estimate part = LaunchTime(plan, bound, launch, gpu).result();
        sum.limit = part.seconds > longest ? part.limit : sum.limit;
        longest = std::max(longest, part.seconds);
        sum.seconds += part.seconds;
        sum.floor_seconds += std::min(part.floor_seconds, part.seconds);
        append(sum.lines, std::move(part.lines));
        append(sum.guessed_loops, std::move(part.guessed_loops));
        std::map<Limit, double> most;
        for (const auto& [limit, seconds] : part.busy) {
            most[limit] = std::max(most[limit], seconds);
        }
        for (const auto& [limit, seconds] : most) {
            busy[limit] += seconds;
        }
    }
    for (const auto& [limit, seconds] : busy) {
        sum.busy.emplace_back(limit, seconds / sum.seconds);
    }
    sum.lines = merged(std::move(sum.lines), sum.seconds);
    return sum;
}

std::optional<Estimate> usual_estimate(const Report& report) {
    try {
        return report.ok() ? std::optional(estimate(report, usual_gpu(report.arch))) : std::nullopt;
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
    for (const Span& loop : found.guessed_loops) {
        add_once(caveats, say("The length of the loop on line {0} comes from data, and is taken to be {1}.",
                              loop.line, guessed_trips));
    }
    return caveats;
}

std::optional<Diagnostic> bottleneck_of(const Estimate& found) {
    const double starting = launch_cycles / found.gpu->hertz;
    if (found.lines.empty() || !found.guessed_loops.empty() ||
        found.seconds <= tolerated_ratio * (found.floor_seconds + starting)) {
        return std::nullopt;
    }
    const LineShare& worst = found.lines.front();
    const auto microseconds = [](double seconds) { return fmt::format("{:.1f}", seconds * 1e6); };
    return Diagnostic{
        Severity::note, Code::bottleneck, worst.span,
        say("This line takes {0}% of an estimated {1} µs on the {2}, where the floor is {3} µs. {4}",
            rounded(100 * worst.share), microseconds(found.seconds), found.gpu->name,
            microseconds(found.floor_seconds), worst.reason)};
}

}  // namespace warpglass::estimate
