#include "core/estimate/request_meter.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace warpglass::estimate {

double pieces(const Request& request, int64_t bytes) {
    std::set<int64_t> found;
    for (const LaneAddress& lane : request.lanes) {
        found.insert(lane.bit_offset / (bytes * 8));
    }
    return static_cast<double>(found.size());
}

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

void meter_issue(const InstructionCost& cost, double times, double warps, Work& work) {
    constexpr double integer_cycles = 2;  // of a scheduler, for one warp
    constexpr double special_cycles = 8;
    const double share = times * warps / schedulers;
    work.demand.amounts[Unit::issue] += cost.issued * share;
    work.demand.amounts[Unit::integer] += cost.integer * share * integer_cycles;
    work.demand.amounts[Unit::special] += cost.special * share * special_cycles;
    work.instructions += cost.issued * times;
}

void meter_banks(const Requests& made, int64_t base_byte, Work& work) {
    Demand conflicts;
    int most_ways = 1;
    for (const BankPhase& phase : bank_phases(made.request, base_byte)) {
        work.demand.amounts[Unit::shared] += made.times * made.warps;
        conflicts.amounts[Unit::shared] += made.times * made.warps * (phase.ways - 1);
        most_ways = std::max(most_ways, phase.ways);
    }
    work.demand.add(conflicts);
    if (most_ways > 1) {
        add_waste(work, {Cause::bank_conflicts, made.buffer,
                         say("Its lanes conflict {0} ways in the banks of `{1}`. Pad or swizzle the rows, or "
                             "have lanes take neighbouring words.",
                             most_ways, made.buffer->name),
                         conflicts});
    }
}

void meter_sectors(const Requests& made, bool writes, const Reach& reach, Work& work, Demand& demand) {
    constexpr double tolerated_waste = 1.5;
    const double all = made.times * made.warps;
    const auto used = static_cast<double>(sector_use(made.request).used_bytes);
    const double lines = pieces(made.request, bank_line_bytes);
    demand.amounts[Unit::shared] += all * lines;  // L1 has the same port
    demand.amounts[Unit::cache] += all * reach.cached * reach.share;
    demand.read_bytes += writes ? 0 : all * reach.cached;
    work.traffic.push_back({made.buffer, writes, all * used, all * reach.cached, all * reach.fetched});
    const double needed_lines = std::ceil(used / bank_line_bytes);
    if (std::max(reach.cached, reach.fetched) > tolerated_waste * std::max<double>(used, memory_granule) ||
        lines > 4 * needed_lines) {
        const double sectors = pieces(made.request, sector_bytes);
        Waste waste{Cause::sectors, made.buffer,
                    say("A warp uses {0}% of the {1} sectors of `{2}` that it touches at once. Have "
                        "neighbouring threads take neighbouring elements.",
                        std::llround(100 * used / (sectors * sector_bytes)), std::llround(sectors),
                        made.buffer->name)};
        waste.demand.amounts[Unit::shared] = all * (lines - needed_lines);
        waste.demand.amounts[Unit::cache] = all * std::max(reach.cached - used, 0.0) * reach.share;
        add_waste(work, std::move(waste));
    }
}

void meter_width(const Requests& made, double run, Work& work) {
    constexpr double widest_bits = 128;
    const Request& request = made.request;
    const bool is_global = made.buffer->scope == Scope::global;
    const double together = std::min(widest_bits / request.bits, run);
    if (request.bits > (is_global ? 32 : 16) || together < 2 || request.atomic ||
        sector_use(request).used_bytes * 8 < int64_t{warp_size} * request.bits) {
        return;
    }
    const double spared = made.times * (1 - (1 / together));
    Waste waste{Cause::narrow_accesses, made.buffer,
                say("It moves `{0}` {1} bits at a time, where one instruction can move 128. Give each thread "
                    "a run of neighbouring elements.",
                    made.buffer->name, request.bits)};
    waste.demand.amounts[Unit::issue] = spared * made.warps / schedulers;
    waste.demand.amounts[Unit::shared] =
        (is_global ? pieces(request, bank_line_bytes) : 1) * spared * made.warps;
    waste.demand.busy = spared;
    waste.demand.waits = is_global ? spared : 0;
    add_waste(work, std::move(waste));
}

void meter_boxes(const Boxes& boxes, const Gpu& gpu, Work& work) {
    const double sectors = std::max(boxes.bytes, boxes.rows * sector_bytes) * boxes.inside;
    const double outside =
        boxes.loads ? boxes.bytes * (1 - boxes.inside) * boxes.receivers * gpu.rates.outside_byte_cost : 0;
    Amounts& amounts = work.in_flight.amounts;
    amounts[Unit::tma] += std::max(boxes.rows, boxes.bytes / gpu.rates.port_bytes_a_cycle) * boxes.receivers;
    amounts[Unit::cache] += (sectors * boxes.share) + outside;
    work.in_flight.read_bytes += boxes.loads ? sectors : 0;
    work.traffic.push_back({boxes.tensor, !boxes.loads, boxes.bytes * boxes.inside, sectors, sectors});
    if (outside > 0) {
        Waste waste{Cause::sectors, boxes.tensor,
                    say("{0}% of each TMA box lies past the end of `{1}`, which costs more than loading it. "
                        "Use a tile that fits the tensor.",
                        std::llround(100 * (1 - boxes.inside)), boxes.tensor->name)};
        waste.demand.amounts[Unit::cache] = outside;
        add_waste(work, std::move(waste));
    }
}

void meter_multiply(const Instruction& row, double times, const Gpu& gpu, bool reads_a, bool reads_b,
                    Work& work) {
    const int bits = storage_bits(row.a.dtype);
    const double depth = row.k / (row.metadata ? 2.0 : 1.0);
    const double products = row.m * row.n * depth * bits / 16;  // as many of float16 take as long
    const double cycles = products / target_of(gpu.arch).float16_products;
    work.float16_flops += 2 * products * times;
    if (row.family == Family::mma) {
        work.demand.amounts[Unit::tensor] += times * cycles / gpu.mma_sync_share;
        return;
    }
    const double rows = (reads_a ? row.m * depth : 0) + (reads_b ? row.n * row.k : 0);
    // Rows of A come from registers no faster than from shared memory.
    work.in_flight.amounts[Unit::tensor] +=
        times * std::max(cycles, row.m * depth * bits / 8 / bank_line_bytes);
    work.in_flight.amounts[Unit::shared] += times * rows * bits / 8 / bank_line_bytes;
}

Demand local_memory_demand(double times, double warps, bool writes) {
    Demand demand{.busy = times * dependent_cycles};
    demand.amounts[Unit::issue] = times * warps / schedulers;
    demand.amounts[Unit::shared] = times * warps;
    demand.amounts[Unit::cache] = writes ? times * warps * bank_line_bytes : 0;
    return demand;
}

}  // namespace warpglass::estimate
