#include "core/estimate/launch_model.h"

#include <algorithm>
#include <cmath>

#include <limits>
#include "core/analysis/occupancy.h"

namespace warpglass::estimate {
namespace {

std::map<BufferRef, double> tensor_bytes_of(const LaunchPlan& plan, const BoundPlan& bound) {
    std::map<BufferRef, double> sizes;
    for (size_t index = 0; index < plan.tensors.size(); ++index) {
        sizes[plan.tensors[index]] = static_cast<double>(element_count(bound.tensor_shapes[index])) *
                                     storage_bits(plan.tensors[index]->dtype) / 8;
    }
    return sizes;
}

int fitting_blocks(const thread::Kernel& kernel, int registers, const Gpu& gpu) {
    if (const int most = target_of(gpu.arch).block_shared_bytes; kernel.shared_bytes > most) {
        refuse(Code::usage, kernel.span,
               say("The kernel takes {0} bytes of shared memory, and a block on the {1} can have {2}. "
                   "Compile it for {3}.",
                   kernel.shared_bytes, gpu.name, most, name_of(gpu.arch)));
    }
    return std::max(blocks_that_fit(target_of(gpu.arch), {kernel.threads, registers, kernel.shared_bytes}),
                    1);
}

}  // namespace

LaunchModel::LaunchModel(const LaunchPlan& plan, const Steering& steering, const BoundLaunch& launch,
                         const Gpu& gpu, bool draws)
    : kernel_(plan.launches[launch.launch].variants[launch.variant].kernel) {
    const RegisterPressure pressure = pressure_of(kernel_);
    const int fitting = fitting_blocks(kernel_, std::min(pressure.needed, pressure.allowed), gpu);
    SampleValues values(kernel_.thread_index, steering.tensors);
    for (const auto* scalars : {&kernel_.scalars, &plan.scalars}) {
        for (const Var& scalar : *scalars) {
            if (const auto given = steering.bound.scalars.find(scalar->name);
                given != steering.bound.scalars.end()) {
                values.set(scalar, static_cast<int64_t>(given->second));
            }
        }
    }
    tiles_ = choose_block(kernel_, launch.grid, values);
    place_blocks(gpu, kernel_.resident_blocks > 0 ? kernel_.resident_blocks : fitting,
                 kernel_.tile_order && kernel_.tile_order->persistent);
    const int64_t turns = machine_.is_persistent ? ceil_div(machine_.tiles, machine_.resident) : 1;
    trace_ = trace_block(kernel_, gpu, pressure, values, {tiles_, turns});
    settle_traffic(tensor_bytes_of(plan, steering.bound), std::span(plan.tensors).last(plan.workspaces));
    settle_time();
    if (draws) {
        Trace whole = trace_block(kernel_, gpu, pressure, values, {tiles_, turns, true});
        charge_memory(whole);
        draw(whole);
    }
}

LaunchModel::LaunchModel(TracedLaunch& traced, const Gpu& gpu, bool draws)
    : kernel_(traced.kernel), tiles_(traced.tiles), trace_(std::move(traced.trace)) {
    place_blocks(gpu, fitting_blocks(kernel_, traced.registers, gpu), false);
    settle_traffic(traced.tensor_bytes, {});
    settle_time();
    if (draws) {
        draw(trace_);
    }
}

void LaunchModel::place_blocks(const Gpu& gpu, int resident, bool is_persistent) {
    const double mean = tiles_.typical / gpu.multiprocessors;
    busiest_ = tiles_.is_uneven() ? std::max(mean + ((tiles_.longest - 1) / 2), tiles_.longest)
                                  : std::ceil(tiles_.working / gpu.multiprocessors);
    const double tiles = std::min({busiest_, std::ceil(tiles_.count / gpu.multiprocessors), 1e15});
    machine_ = {&gpu, resident, std::max<int64_t>(std::llround(tiles), 1), is_persistent};
}

// The busier the tensor cores, the more the power limit slows the clock.
void LaunchModel::settle_time() {
    set_clock(flops_a_tile_ > 0 ? gpu().tensor_hertz : gpu().hertz);
    replay_ = replay(trace_, machine_);
    seconds_ = seconds_from(replay_, {});
    if (flops_a_tile_ > 0) {
        const double peak = 2.0 * gpu().multiprocessors * target_of(gpu().arch).float16_products;
        const double use = std::min(float16_flops() / (peak * hertz_ * seconds_), 1.0);
        set_clock(
            std::lerp(gpu().tensor_hertz, std::min(gpu().float16_flops / peak, gpu().tensor_hertz), use));
        replay_ = replay(trace_, machine_);
        seconds_ = seconds_from(replay_, {});
    }
}

void LaunchModel::draw(const Trace& whole) {
    Multiprocessor briefly = machine_;
    briefly.tiles =
        machine_.is_persistent ? machine_.tiles : std::min<int64_t>(machine_.tiles, machine_.resident);
    replay_.timeline = replay(whole, briefly, {}, true).timeline;
    replay_.timeline.hertz = hertz_;
}

// L2 is taken to keep whatever is asked for again.
void LaunchModel::settle_traffic(const std::map<BufferRef, double>& tensor_bytes,
                                 std::span<const BufferRef> workspaces) {
    std::map<std::pair<BufferRef, bool>, Traffic> sums;
    for (const Work& work : trace_.works) {
        flops_a_tile_ += work.float16_flops * work.runs;
        for (const Traffic& traffic : work.traffic) {
            Traffic& sum = sums[{storage_of(traffic.tensor), traffic.writes}];
            sum.used_bytes += traffic.used_bytes * work.runs * tiles_.typical;
            sum.moved_bytes += traffic.moved_bytes * work.runs * tiles_.typical;
        }
    }
    std::array<double, 2> moved{};
    for (const auto& [key, sum] : sums) {
        const auto& [tensor, writes] = key;
        const double size =
            std::max(tensor_bytes.contains(tensor) ? tensor_bytes.at(tensor) : sum.moved_bytes, 1.0);
        reuses_[key] = std::max(sum.moved_bytes / size, 1.0);
        if (std::ranges::count(workspaces, tensor) == 0) {
            least_bytes_ += std::min(sum.used_bytes, size);
            moved.at(writes ? 1 : 0) += std::min(sum.moved_bytes, size);
        } else {
            reuses_[key] = std::numeric_limits<double>::infinity();  // it stays in L2
        }
    }
    const double mixing = 2 * std::ranges::min(moved) / std::max(moved[0] + moved[1], 1.0);
    memory_bytes_a_second_ = std::lerp(gpu().read_bytes_a_second, gpu().copy_bytes_a_second, mixing);
    charge_memory(trace_);
}

// Blocks that share a line come to it together, so all of them wait for memory.
void LaunchModel::charge_memory(Trace& trace) const {
    const double together = std::min<double>(tiles_.count, gpu().multiprocessors * machine_.resident);
    for (Work& work : trace.works) {
        Demand& demand = work.in_flight.amounts[Unit::cache] > 0 ? work.in_flight : work.demand;
        for (const Traffic& traffic : work.traffic) {
            const double reuse = reuse_of(traffic);
            demand.amounts[Unit::memory] += traffic.moved_bytes / reuse;
            demand.missing_bytes +=
                traffic.writes ? 0 : traffic.cache_bytes * std::min(together / reuse, 1.0);
            for (Waste& waste : work.wastes) {
                if (waste.cause == Cause::sectors && waste.buffer == traffic.tensor) {
                    waste.demand.amounts[Unit::memory] +=
                        std::max((traffic.moved_bytes / reuse) - traffic.used_bytes, 0.0);
                }
            }
        }
    }
}

double LaunchModel::reuse_of(const Traffic& traffic) const {
    const auto found = reuses_.find({storage_of(traffic.tensor), traffic.writes});
    return found != reuses_.end() ? found->second : 1;
}

// Each tile gets the same part of L2's and memory's rates.
void LaunchModel::set_clock(double hertz) {
    hertz_ = hertz;
    const double share = std::min(busiest_ / tiles_.typical, 1.0) / hertz;
    machine_.cache_bytes_a_cycle =
        std::min(gpu().cache_bytes_a_second * share, gpu().rates.port_bytes_a_cycle);
    machine_.memory_bytes_a_cycle = memory_bytes_a_second_ * share;
}

Amounts LaunchModel::amounts(const Relief& relief) const {
    Demand sum;
    for (const Work& work : trace_.works) {
        Demand demand = work.demand;
        Demand in_flight = work.in_flight;
        if (relief) {
            relief(work, demand, in_flight);
        }
        sum.add(demand, work.runs);
        sum.add(in_flight, work.runs);
    }
    return sum.amounts;
}

double LaunchModel::seconds_of(Unit unit, double amount_a_tile) const {
    const double rate = unit == Unit::cache    ? machine_.cache_bytes_a_cycle
                        : unit == Unit::memory ? machine_.memory_bytes_a_cycle
                                               : 1;
    return busiest_ * amount_a_tile / rate / hertz_;
}

double LaunchModel::seconds_from(const Replay& replayed, const Relief& relief) const {
    double seconds =
        std::max(replayed.cycles * busiest_ / static_cast<double>(machine_.tiles) / hertz_, floor_seconds());
    const Amounts all = amounts(relief);
    for (size_t unit = 0; unit < unit_count; ++unit) {
        seconds = std::max(seconds, seconds_of(static_cast<Unit>(unit), all.of.at(unit)));
    }
    return seconds + std::min(gpu().start_seconds, least_bytes_ / memory_bytes_a_second_);
}

double LaunchModel::seconds_with(const Relief& relief) const {
    return seconds_from(replay(trace_, machine_, relief), relief);
}

double LaunchModel::floor_seconds() const {
    return std::max(least_bytes_ / memory_bytes_a_second_, float16_flops() / gpu().float16_flops);
}

}  // namespace warpglass::estimate
