#include "core/estimate/access_meter.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace warpglass::estimate {
namespace {

constexpr int64_t memory_granule = 64;  // in bytes
constexpr int widest_bits = 128;

// The index without its loads.
Expr add_lanes(const Place& place, const thread::Address& address, Request& request) {
    constexpr int64_t index_mask = (int64_t{1} << 40) - 1;
    const Expr index = place.values.without_loads(address.index);
    for (const int thread : place.runners.lanes) {
        request.lanes.push_back(
            {thread, (place.values.at(index, thread) & index_mask) * storage_bits(address.buffer->dtype)});
    }
    if (request.matrix != nullptr) {
        request.lanes.resize(std::min<size_t>(request.lanes.size(), size_t{8} * request.matrix->matrices));
    }
    return index;
}

double pieces(const Request& request, int64_t bytes) {
    std::set<int64_t> found;
    for (const LaneAddress& lane : request.lanes) {
        found.insert(lane.bit_offset / (bytes * 8));
    }
    return static_cast<double>(found.size());
}

// L2 answers once for neighbouring multiprocessors that ask for the same line.
double share_of_l2(const Place& place, const std::vector<Expr>& position) {
    const auto move_to = [&](const Indices& block, int64_t number) {
        go_to(place.kernel, block, place.values);
        if (place.kernel.cluster_rank) {
            place.values.set(place.kernel.cluster_rank, number % place.kernel.cluster_size);
        }
    };
    std::set<std::vector<int64_t>> found;
    for (int64_t number = 0; const Indices& block : place.tiles.neighbours) {
        move_to(block, number++);
        std::vector<int64_t> own;
        own.reserve(position.size());
        for (const Expr& coordinate : position) {
            own.push_back(place.values.at(coordinate, place.runners.lanes.front()));
        }
        found.insert(std::move(own));
    }
    move_to(place.tiles.chosen, 0);
    const bool is_from_data = std::ranges::any_of(
        position, [&](const Expr& each) { return place.values.sources_of(each).batch > 0; });
    return is_from_data && found.size() == 1
               ? 1
               : static_cast<double>(found.size()) / static_cast<double>(place.tiles.neighbours.size());
}

// An access is narrow where a thread makes several that one could do, and no two lanes share.
void note_width(const Place& place, const thread::Address& address, const Request& request, double times,
                double port_cycles, Work& work) {
    const Loop* loop = place.loops.rolled();
    const double together = std::min(widest_bits / static_cast<double>(request.bits),
                                     std::max(times, loop != nullptr ? static_cast<double>(loop->trips) : 1));
    if (request.bits > (address.buffer->scope == Scope::global ? 32 : 16) || together < 2 || request.atomic ||
        sector_use(request).used_bytes * 8 < int64_t{warp_size} * request.bits) {
        return;
    }
    const double spared = times * (1 - (1 / together));
    const auto warps = static_cast<double>(place.runners.leaders.size());
    Waste waste{Cause::narrow_accesses, address.buffer,
                say("It moves `{0}` {1} bits at a time, where one instruction can move 128. Give each thread "
                    "a run of neighbouring elements.",
                    address.buffer->name, request.bits)};
    waste.demand.amounts[Unit::issue] = spared * warps / schedulers;
    waste.demand.amounts[Unit::shared] = port_cycles * spared * warps;
    waste.demand.busy = spared;
    waste.demand.waits = address.buffer->scope == Scope::global ? spared : 0;
    add_waste(work, std::move(waste));
}

}  // namespace

void add_waste(Work& work, Waste waste) {
    const auto known = std::ranges::find_if(work.wastes, [&](const Waste& each) {
        return each.cause == waste.cause && each.buffer == waste.buffer;
    });
    if (known != work.wastes.end()) {
        known->demand.add(waste.demand);
    } else {
        work.wastes.push_back(std::move(waste));
    }
}

void meter_shared(const Place& place, const thread::Address& address, Request request, double times,
                  Work& work) {
    add_lanes(place, address, request);
    const auto warps = static_cast<double>(place.runners.leaders.size());
    Demand conflicts;
    int most_ways = 1;
    for (const BankPhase& phase : bank_phases(request, 0)) {
        work.demand.amounts[Unit::shared] += times * warps;
        conflicts.amounts[Unit::shared] += times * warps * (phase.ways - 1);
        most_ways = std::max(most_ways, phase.ways);
    }
    work.demand.add(conflicts);
    if (most_ways > 1) {
        add_waste(work, {Cause::bank_conflicts, address.buffer,
                         say("Its lanes conflict {0} ways in the banks of `{1}`. Pad or swizzle the rows, or "
                             "have lanes take neighbouring words.",
                             most_ways, address.buffer->name),
                         conflicts});
    }
    note_width(place, address, request, times, 1, work);
}

double meter_global(const Place& place, const thread::Address& address, Request request, bool writes,
                    double times, Work& work, Demand& demand) {
    constexpr double tolerated_waste = 1.5;
    const Expr index = add_lanes(place, address, request);
    const double repeats = writes ? 1 : place.loops.idle_trips(address.index, request.lanes.front().thread);
    times /= repeats;
    const double all = times * static_cast<double>(place.runners.leaders.size());
    const auto used = static_cast<double>(sector_use(request).used_bytes);
    const auto moved = [&](int64_t bytes) {
        return std::max(used, pieces(request, bytes) * static_cast<double>(bytes) *
                                  place.loops.novelty(index, request.lanes.front().thread,
                                                      storage_bits(address.buffer->dtype), bytes));
    };
    const double lines = pieces(request, bank_line_bytes);
    const double cached = writes ? pieces(request, sector_bytes) * sector_bytes : moved(sector_bytes);
    const double fetched = moved(writes ? sector_bytes : memory_granule);
    demand.amounts[Unit::shared] += all * lines;  // L1 has the same port
    const double share = writes ? 1 : share_of_l2(place, {address.index});
    demand.amounts[Unit::cache] += all * cached * share;
    demand.read_bytes += writes ? 0 : all * cached;
    work.traffic.push_back({address.buffer, writes, all * used, all * cached, all * fetched});
    const double needed_lines = std::ceil(used / bank_line_bytes);
    if (std::max(cached, fetched) > tolerated_waste * std::max<double>(used, memory_granule) ||
        lines > 4 * needed_lines) {
        Waste waste{Cause::sectors, address.buffer,
                    say("A warp uses {0}% of the {1} sectors of `{2}` that it touches at once. Have "
                        "neighbouring threads take neighbouring elements.",
                        std::llround(100 * used / (pieces(request, sector_bytes) * sector_bytes)),
                        std::llround(pieces(request, sector_bytes)), address.buffer->name)};
        waste.demand.amounts[Unit::shared] = all * (lines - needed_lines);
        waste.demand.amounts[Unit::cache] = all * (cached - used) * share;
        add_waste(work, std::move(waste));
    }
    note_width(place, address, request, times, lines, work);
    return std::min(cached / (pieces(request, sector_bytes) * sector_bytes), 1.0) / repeats;
}

void meter_box(const Place& place, const thread::TensorCopy& copy, Work& work) {
    const thread::Kernel& kernel = place.kernel;
    const thread::TensorMap& map = kernel.tensor_maps[copy.map];
    const int thread = place.runners.lanes.front();
    const double times = place.loops.runs() * place.runners.threads();
    // The boxes of a multicast lie side by side along their first long axis.
    double inside = 1;
    for (size_t axis = 0, copies = copy.multicast ? kernel.cluster_size : 1;
         axis < map.box.size() && map.tensor->shape.size() == map.box.size(); ++axis) {
        const auto extent = static_cast<double>(place.values.at(map.tensor->shape[axis], thread));
        const double length = static_cast<double>(map.box[axis]) *
                              static_cast<double>(map.box[axis] > 1 ? std::exchange(copies, 1) : 1);
        inside *= extent > 0 ? std::min(extent / length, 1.0) : 1;
    }
    const double receivers = copy.multicast ? kernel.cluster_size : 1;
    const auto elements = static_cast<double>(element_count(map.box));
    const double bytes = times * elements * storage_bits(map.tensor->dtype) / 8;
    const double rows = times * elements / static_cast<double>(map.box.back());
    const double sectors = std::max(bytes, rows * sector_bytes) * inside;
    const double outside =
        copy.barrier ? bytes * (1 - inside) * receivers * place.gpu.rates.outside_byte_cost : 0;
    Amounts& amounts = work.in_flight.amounts;
    amounts[Unit::tma] += std::max(rows, bytes / place.gpu.rates.port_bytes_a_cycle) * receivers;
    amounts[Unit::cache] += (sectors * (copy.barrier ? share_of_l2(place, copy.coordinates) : 1)) + outside;
    work.in_flight.read_bytes += copy.barrier ? sectors : 0;
    work.traffic.push_back({map.tensor, !copy.barrier, bytes * inside, sectors, sectors});
    if (outside > 0) {
        Waste waste{Cause::sectors, map.tensor,
                    say("{0}% of each TMA box lies past the end of `{1}`, which costs more than loading it. "
                        "Use a tile that fits the tensor.",
                        std::llround(100 * (1 - inside)), map.tensor->name)};
        waste.demand.amounts[Unit::cache] = outside;
        add_waste(work, std::move(waste));
    }
}

}  // namespace warpglass::estimate
