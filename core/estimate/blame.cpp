#include "core/estimate/blame.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/occupancy.h"

namespace warpglass::estimate {
namespace {

// A unit that works for this share of the time is the limit.
constexpr double limiting_use = 0.5;
constexpr size_t most_replayed_wastes = 3;

int64_t rounded(double value) {
    return std::llround(std::min(value, 1e18));
}

struct Busiest {
    Unit unit = Unit::issue;
    double use = 0;
};

Busiest busiest_of(const LaunchModel& model) {
    const Amounts amounts = model.amounts();
    Busiest found;
    for (size_t index = 0; index < unit_count; ++index) {
        const auto unit = static_cast<Unit>(index);
        const double use = model.seconds_of(unit, amounts[unit]) / model.seconds();
        found = use > found.use ? Busiest{unit, use} : found;
    }
    return found;
}

// The work of a line, in one tile.
struct LineWork {
    Span span;
    Demand demand;
    double instructions = 0;  // of the thread that has the most
    double waits = 0;
    std::map<std::pair<BufferRef, bool>, double> cache_bytes;
    Traffic traffic;  // with the tensor that has the most
    std::vector<Waste> wastes;
};

std::map<int, LineWork> work_by_line(const LaunchModel& model) {
    std::map<int, LineWork> lines;
    const auto groups = static_cast<double>(model.trace().streams.size());
    for (const Work& work : model.trace().works) {
        LineWork& line = lines.try_emplace(work.span.line, LineWork{work.span}).first->second;
        line.demand.add(work.demand, work.runs);
        line.demand.add(work.in_flight, work.runs);
        line.instructions += work.instructions * work.runs / groups;
        line.waits += work.demand.waits * work.runs / groups;
        for (const Traffic& traffic : work.traffic) {
            const double sum = line.cache_bytes[{traffic.tensor, traffic.writes}] +=
                traffic.cache_bytes * work.runs;
            line.traffic =
                sum > line.traffic.cache_bytes
                    ? Traffic{.tensor = traffic.tensor, .writes = traffic.writes, .cache_bytes = sum}
                    : line.traffic;
        }
        for (const Waste& waste : work.wastes) {
            auto known = std::ranges::find_if(line.wastes, [&](const Waste& each) {
                return each.cause == waste.cause && each.buffer == waste.buffer;
            });
            known = known != line.wastes.end()
                        ? known
                        : line.wastes.insert(known, {waste.cause, waste.buffer, waste.message});
            known->demand.add(waste.demand, work.runs);
        }
    }
    return lines;
}

// The waste that is most of what the line asks of the unit, if one is.
const Waste* main_waste(const LineWork& line, Unit unit) {
    const auto found = std::ranges::max_element(
        line.wastes, {}, [&](const Waste& waste) { return waste.demand.amounts[unit]; });
    return found != line.wastes.end() && 3 * found->demand.amounts[unit] > line.demand.amounts[unit]
               ? &*found
               : nullptr;
}

Message unit_reason(const LaunchModel& model, const LineWork& line, Unit unit) {
    constexpr double tolerated_reuse = 1.5;
    const double amount = line.demand.amounts[unit];
    if (const Waste* waste = main_waste(line, unit)) {
        return waste->message;
    }
    switch (unit) {
    case Unit::tensor:
        return say("Its multiplies take {0} cycles of the tensor cores in each block.", rounded(amount));
    case Unit::shared:
        return say(
            "It keeps shared memory and L1 busy for {0} cycles in each block. Larger tiles and wider "
            "accesses need fewer.",
            rounded(amount));
    case Unit::tma:
        return say("Its boxes keep TMA busy for {0} cycles in each block. Longer rows need fewer.",
                   rounded(amount));
    case Unit::special:
        return say(
            "Its special functions and conversions take {0} cycles in each block, at 16 values a cycle.",
            rounded(amount));
    case Unit::cache:
    case Unit::memory:
        if (const Traffic& traffic = line.traffic; traffic.tensor) {
            const double kibibytes = traffic.cache_bytes * model.tiles().typical / 1024;
            const Message size = kibibytes < 10'000 ? say("{0} KiB", rounded(kibibytes))
                                                    : say("{0} MiB", rounded(kibibytes / 1024));
            const double reuse = model.reuse_of(traffic);
            return reuse > tolerated_reuse && std::isfinite(reuse)
                       ? say("The blocks move {0} of `{1}` through L2, each byte {2} times. Larger tiles "
                             "move less.",
                             size, traffic.tensor->name, rounded(reuse))
                       : say("It moves {0} of `{1}`.", size, traffic.tensor->name);
        }
        break;
    case Unit::issue:
    case Unit::integer:
        break;
    }
    constexpr double many_instructions = 16;
    if (line.instructions < many_instructions) {
        return say("It has little work of its own. The warps wait here for their turn, or for one another.");
    }
    return say(
        "It takes about {0} instructions in each thread. Move what does not change out of its loops, or use "
        "cheaper functions.",
        rounded(line.instructions));
}

Message wait_reason(const LineWork& line) {
    if (line.waits >= 2) {
        return say(
            "A thread waits for memory {0} times, one after another. Load ahead with more stages, or keep "
            "more warps resident.",
            rounded(line.waits));
    }
    return line.traffic.tensor ? say("The warps wait here for `{0}`, with too little else in flight. Use "
                                     "more stages, or larger loads.",
                                     line.traffic.tensor->name)
                               : say("The warps wait here for memory.");
}

Unit main_unit(const LaunchModel& model, const LineWork& line) {
    const auto seconds = [&](Unit unit) { return model.seconds_of(unit, line.demand.amounts[unit]); };
    return std::ranges::max({Unit::issue, Unit::special, Unit::shared, Unit::tensor}, {}, seconds);
}

// What the launch would gain if its tiles were spread evenly over all the multiprocessors.
std::optional<Finding> grid_finding(const LaunchModel& model) {
    const int multiprocessors = model.gpu().multiprocessors;
    const Tiles& tiles = model.tiles();
    const double even =
        model.seconds() * std::min(tiles.typical / multiprocessors / model.busiest_tiles(), 1.0);
    const double seconds = model.seconds() - std::max(even, model.floor_seconds());
    if (seconds <= 0) {
        return std::nullopt;
    }
    if (tiles.working < multiprocessors) {
        return Finding{Cause::idle_multiprocessors, model.kernel().span, nullptr,
                       say("The grid has work for {0} of the {1} multiprocessors. Use smaller tiles, or give "
                           "more of the work blocks of its own.",
                           rounded(tiles.working), multiprocessors),
                       seconds};
    }
    return Finding{
        Cause::partial_wave, model.kernel().span, nullptr,
        tiles.is_uneven()
            ? say("The longest blocks have {0}% of the usual work, so some multiprocessors end late. Use "
                  "smaller tiles.",
                  rounded(100 * tiles.longest))
            : say("The last wave of the {0} blocks fills {1} of the {2} multiprocessors. Use tiles whose "
                  "number comes closer to a multiple of {2}.",
                  rounded(tiles.working), rounded(std::fmod(tiles.working, multiprocessors)),
                  multiprocessors),
        seconds};
}

bool lacks_blocks(const LaunchModel& model, const std::optional<Finding>& grid) {
    return grid && grid->cause == Cause::idle_multiprocessors && 2 * grid->seconds > model.seconds();
}

void relieve(Demand& demand, Demand& in_flight, const Demand& waste) {
    for (size_t unit = 0; unit < unit_count; ++unit) {
        const double own = std::min(demand.amounts.of.at(unit), waste.amounts.of.at(unit));
        demand.amounts.of.at(unit) -= own;
        in_flight.amounts.of.at(unit) =
            std::max(in_flight.amounts.of.at(unit) - waste.amounts.of.at(unit) + own, 0.0);
    }
    demand.busy = std::max(demand.busy - waste.busy, 0.0);
    demand.waits = std::max(demand.waits - waste.waits, demand.waits / 16);
    demand.stalled = std::max(demand.stalled - waste.stalled, 0.0);
}

// The line with the most time of this kind; 0 if there is none.
int line_with_most(const LaunchModel& model, Activity activity) {
    std::pair<double, int> most;
    for (const auto& [key, cycles] : model.replayed().times) {
        most = key.second == activity ? std::max(most, {cycles, key.first}) : most;
    }
    return most.second;
}

}  // namespace

Limit limit_of(Unit unit) {
    constexpr std::array limits{Limit::arithmetic,    Limit::arithmetic,   Limit::arithmetic,
                                Limit::shared_memory, Limit::tensor_cores, Limit::memory,
                                Limit::memory,        Limit::memory};
    return limits.at(static_cast<size_t>(unit));
}

Limit limit_of(const LaunchModel& model) {
    if (model.seconds() < model.gpu().launch_seconds) {
        return Limit::launch;
    }
    const auto [unit, use] = busiest_of(model);
    return lacks_blocks(model, grid_finding(model)) ? Limit::parallelism
           : use >= limiting_use                    ? limit_of(unit)
                                                    : Limit::latency;
}

// For as long as the busiest unit works, the time is that of its users. The rest goes to where the warps are.
std::vector<LineShare> lines_of(const LaunchModel& model) {
    const auto [unit, use] = busiest_of(model);
    const std::optional<Finding> grid = grid_finding(model);
    std::vector<LineShare> parts;
    double seconds = model.seconds();
    if (lacks_blocks(model, grid)) {
        parts.push_back({grid->span, grid->seconds, grid->message});
        seconds -= grid->seconds;
    }
    std::map<int, LineWork> lines = work_by_line(model);
    const double amount = model.amounts()[unit];
    for (const auto& [number, line] : lines) {
        if (line.demand.amounts[unit] > 0) {
            parts.push_back({line.span, seconds * use * line.demand.amounts[unit] / amount,
                             unit_reason(model, line, unit)});
        }
    }
    double all = 0;
    for (const auto& [key, cycles] : model.replayed().times) {
        all += cycles;
    }
    for (const auto& [key, cycles] : model.replayed().times) {
        const LineWork& line = lines.try_emplace(key.first, LineWork{{.line = key.first}}).first->second;
        parts.push_back({line.span, seconds * (1 - use) * cycles / all,
                         key.second == Activity::memory ? wait_reason(line)
                                                        : unit_reason(model, line, main_unit(model, line))});
    }
    return parts;
}

std::vector<Finding> wastes_of(const LaunchModel& model) {
    std::vector<Finding> found;
    for (const auto& [number, line] : work_by_line(model)) {
        for (const Waste& waste : line.wastes) {
            Finding& each = found.emplace_back(Finding{waste.cause, line.span, waste.buffer, waste.message});
            for (size_t unit = 0; unit < unit_count; ++unit) {
                each.seconds = std::max(each.seconds, model.seconds_of(static_cast<Unit>(unit),
                                                                       waste.demand.amounts.of.at(unit)));
            }
        }
    }
    std::ranges::stable_sort(found, std::greater(), &Finding::seconds);
    return found;
}

std::vector<Finding> findings_of(const LaunchModel& model) {
    const auto gain = [&](const Relief& relief) { return model.seconds() - model.seconds_with(relief); };
    std::vector<Finding> found;
    for (Finding waste : wastes_of(model)) {
        // A cause is one finding for each buffer, at its costliest line.
        const auto is_same = [&](const auto& other) {
            return other.cause == waste.cause && other.buffer == waste.buffer;
        };
        if (found.size() < most_replayed_wastes && std::ranges::none_of(found, is_same)) {
            waste.seconds = gain([&](const Work& work, Demand& demand, Demand& in_flight) {
                for (const Waste& each : work.wastes) {
                    relieve(demand, in_flight, is_same(each) ? each.demand : Demand{});
                }
            });
            found.push_back(std::move(waste));
        }
    }
    const std::map<int, LineWork> lines = work_by_line(model);
    if (const auto line = lines.find(line_with_most(model, Activity::memory));
        line != lines.end() && line->second.traffic.tensor) {
        found.push_back({Cause::latency, line->second.span, nullptr, wait_reason(line->second),
                         gain([](const Work&, Demand& demand, Demand& in_flight) {
                             demand.waits = 0;
                             in_flight.read_bytes = 0;
                         })});
    }
    const auto [unit, use] = busiest_of(model);
    const auto user = std::ranges::max_element(
        lines, {}, [&](const auto& line) { return line.second.demand.amounts[unit]; });
    if (use >= limiting_use && unit != Unit::memory && user != lines.end() &&
        main_waste(user->second, unit) == nullptr) {
        found.push_back({Cause::saturated_unit, user->second.span, nullptr,
                         say("It keeps {2} busy for {0}% of the time. {1}", rounded(100 * use),
                             unit_reason(model, user->second, unit),
                             unit == Unit::cache ? verbatim("L2") : title_of(limit_of(unit))),
                         gain([&](const Work& work, Demand& demand, Demand& in_flight) {
                             if (work.span.line == user->first && limit_of(unit) == Limit::arithmetic) {
                                 demand.amounts[Unit::issue] = demand.amounts[Unit::integer] =
                                     demand.amounts[Unit::special] = demand.busy = 0;
                             } else if (limit_of(unit) != Limit::arithmetic) {
                                 demand.amounts[unit] = in_flight.amounts[unit] = 0;
                             }
                         })});
    }
    if (const std::optional<Finding> grid = grid_finding(model)) {
        found.push_back(*grid);
    }
    return found;
}

Message occupancy_of(const LaunchModel& model) {
    const thread::Kernel& kernel = model.kernel();
    const Target& target = target_of(model.gpu().arch);
    const auto fitting = [&](int64_t shared_bytes) {
        return blocks_that_fit(target, {kernel.threads, 1, shared_bytes});
    };
    const Message limiter = fitting(0) <= model.resident()                     ? say("threads")
                            : fitting(kernel.shared_bytes) <= model.resident() ? say("shared memory")
                                                                               : say("registers");
    return say("Resident blocks on a multiprocessor: {0}, limited by {1}. Waves: {2}.", model.resident(),
               limiter,
               std::ceil(10 * model.tiles().count / model.gpu().multiprocessors / model.resident()) / 10);
}

}  // namespace warpglass::estimate
