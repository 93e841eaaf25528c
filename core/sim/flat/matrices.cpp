// Matrix instructions whose operands are scattered registers, and descriptors that are values.
#include <algorithm>

#include <fmt/core.h>

#include "core/isa/tensor_memory.h"
#include "core/sim/flat/descriptors.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/multiply.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/sim/machine/transfers.h"

namespace warpglass::flat {
namespace {

void stage(const Block& block, Warp& warp, const Staged& staged) {
    PerLane<uint32_t>* words = warp.registers.from(staged.first_word);
    for (const Slot slot : staged.slots) {
        const PerLane<Bits>& lanes = block.value(warp, slot).lanes;
        std::ranges::copy(lanes, (words++)->begin());
        if (staged.is_wide) {
            std::ranges::transform(lanes, (words++)->begin(), [](Bits bits) { return bits >> 32; });
        }
    }
}

void unstage(Warp& warp, const Staged& staged, const PerLane<uint32_t>* words) {
    for (const Slot slot : staged.slots) {
        machine::Value& value = warp.values[slot];
        std::ranges::copy(*words++, value.lanes.begin());
        for (int lane = 0; staged.is_wide && lane < warp_size; ++lane) {
            value.lanes[lane] |= Bits{(*words)[lane]} << 32;
        }
        words += staged.is_wide ? 1 : 0;
        value.uniform = false;
    }
}

// Each row is checked against its own variable, and then all are moved as parts of one array.
Place place_rows(Block& block, Warp& warp, const MatrixMove& move) {
    const Place whole =
        place_at(block, warp, {block.program.flat->whole_shared[warp.rank]}, move.address.site, 1);
    machine::Value& index = warp.values[whole.index];
    index.uniform = false;
    warp.active = all_lanes >> (warp_size - (move.move.instruction->matrices * 8));
    for_each_place(block, warp, move.address, 0, [&](const Place& place) {
        require_shared(block, warp, place);
        machine::Addresses addresses;
        machine::locate(block, warp, place, warp.active, machine::chunk_bytes * 8, machine::chunk_bytes * 8,
                        addresses);
        for_each_lane(warp.active, [&](int lane) {
            index.lanes[lane] = (addresses[lane] / 8) - block.array(whole).base_byte;
        });
    });
    warp.active = all_lanes;
    return whole;
}

void require_warpgroup(const Block& block, const Warp& warp) {
    const Span span = block.current(warp).span;
    if ((warp.own_thread(0) / warpgroup_size + 1) * warpgroup_size > block.program.kernel->threads) {
        refuse(Code::deadlock, span,
               say("A wgmma needs a whole warpgroup of 128 threads, and {0} are in none.",
                   name_active(block, warp)));
    }
}

}  // namespace

machine::op::MultiplyOperand decode(Block& block, Warp& warp, const warpglass::Instruction& row,
                                    const Described& operand, int rank, thread::Descriptor& descriptor,
                                    int scratch) {
    namespace fields = descriptor_field;
    const Bits word = block.value(warp, operand.address.base).lanes[first_lane(warp.active)];
    const auto* swizzle =
        std::ranges::find(swizzle_modes, field(word, fields::swizzle), &SwizzleMode::descriptor_code);
    const bool has_wide_atoms = is_tcgen05(row) && field(word, {61, 1}) != 0;
    descriptor = {.leading_bytes = field(word, fields::leading) * fields::unit_bytes,
                  .stride_bytes = field(word, fields::stride) * fields::unit_bytes,
                  .swizzle_bytes = swizzle->bytes,
                  .mn_major = operand.mn_major};
    const bool has_other_modes = (is_tcgen05(row) && field(word, {52, 1}) != 0) ||
                                 has_wide_atoms != (operand.mn_major && row.a.dtype == DType::tfloat32);
    const bool is_too_deep = row.metadata && !operand.mn_major && descriptor.swizzle_bytes == 32;
    // The base offset shifts the pattern of a swizzle, so it means nothing without one.
    const bool is_shifted = field(word, fields::base_offset) != 0 && descriptor.swizzle_bytes != 0;
    if (is_shifted || has_other_modes || is_too_deep || (operand.mn_major && row.needs_k_major)) {
        refuse(Code::unsupported, block.current(warp).span,
               say("The simulator lacks the layout of the matrix descriptor {0}. Run the kernel on a GPU.",
                   fmt::format("{:#x}", word)));
    }
    const Slot start = first_scratch_slot + scratch;
    warp.values[start].fill((rank << rank_shift) + (field(word, fields::start) * fields::unit_bytes));
    const Spot spot = find_spot(block, warp, {start, 0, Space::shared, operand.address.site}, 0);
    return {.place = place_at(block, warp, spot, operand.address.site, scratch),
            .descriptor = &descriptor,
            .has_wide_atoms = has_wide_atoms};
}

void run(Block& block, Warp& warp, const MatrixMove& move) {
    machine::op::MatrixMove found = move.move;
    const warpglass::Instruction& row = *found.instruction;
    found.row =
        is_tcgen05(row) ? place_columns(block, warp, move.address, row.n) : place_rows(block, warp, move);
    if (row.family == Family::stmatrix || row.family == Family::tcgen05_store) {
        stage(block, warp, move.registers);
    }
    machine::execute(block, warp, found);
    if (row.family == Family::ldmatrix) {
        unstage(warp, move.registers, warp.registers.from(move.registers.first_word));
    } else if (row.family == Family::tcgen05_load) {
        // Triton uses the registers before its wait: ptxas orders that by their names.
        unstage(warp, move.registers, warp.tensor_loads.back().words.data());
        warp.tensor_loads.pop_back();
    }
}

void run(Block& block, Warp& warp, const Multiply& multiply) {
    for (const Staged& input : multiply.inputs) {
        stage(block, warp, input);
    }
    if (!multiply.b) {
        machine::execute(block, warp, multiply.multiply);
        unstage(warp, multiply.result, warp.registers.from(multiply.result.first_word));
        return;
    }
    require_warpgroup(block, warp);
    const int line = block.current(warp).span.line;
    if (warp.wgmma_fences == 0 && block.races.is_new(line, line)) {
        block.report_race(block.current(warp).span, line,
                          say("The wgmma of line {0} has no wgmma.fence before it.", line));
    }
    machine::op::Multiply found = multiply.multiply;
    const warpglass::Instruction& row = *found.tables->row;
    std::array<thread::Descriptor, 2> descriptors;
    found.a = multiply.a ? decode(block, warp, row, *multiply.a, warp.rank, descriptors[0], 0) : found.a;
    found.b = decode(block, warp, row, *multiply.b, warp.rank, descriptors[1], 1);
    warp.values[first_scratch_slot + 2].fill(word_of(block, warp, found.accumulate));
    found.accumulate = first_scratch_slot + 2;
    machine::execute(block, warp, found);
    unstage(warp, multiply.result, warp.registers.from(multiply.result.first_word));
    warp.flat.in_flight.resize(warp.values.size());
    for (const Slot slot : multiply.result.slots) {
        warp.flat.in_flight[slot] = {block.ordering.open_group(block.ordering.agents().wgmma(warp.number)),
                                     line};
    }
}

void run(Block& block, Warp& warp, const UseResults& use) {
    std::vector<InFlight>& in_flight = warp.flat.in_flight;
    if (in_flight.empty()) {
        return;
    }
    InFlight latest;
    for (const Slot slot : use.sources) {
        latest = in_flight[slot].group > latest.group ? in_flight[slot] : latest;
    }
    const Span span = block.current(warp).span;
    for (const Slot slot : use.targets) {
        in_flight[slot] = use.copies ? latest : InFlight();
    }
    if (!use.copies &&
        latest.group > block.ordering.finished_groups(block.ordering.agents().wgmma(warp.number)) &&
        block.races.is_new(span.line, latest.line)) {
        block.report_race(span, latest.line,
                          say("The result of the wgmma of line {0} is used by {1} on line {2}, while it may "
                              "still be at work. Wait for it first.",
                              latest.line, name_active(block, warp), span.line));
    }
}

}  // namespace warpglass::flat
