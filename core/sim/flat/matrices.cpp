// Matrix instructions whose operands are scattered registers, and descriptors that are values.
#include <algorithm>
#include <map>
#include <mutex>

#include <fmt/core.h>

#include "core/isa/tensor_memory.h"
#include "core/sim/flat/operations.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/multiply.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/sim/machine/transfers.h"

namespace warpglass::flat {
namespace {

constexpr int column_bytes = tensor_memory_cell_bits / 8;
constexpr int64_t lane_bytes = int64_t{tensor_memory_columns} * column_bytes;
constexpr int allocation_columns = 32;

uint64_t field(uint64_t word, BitField bits) {
    return (word >> bits.first_bit) & bits.mask();
}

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

uint32_t column_bits(uint32_t first, uint32_t columns) {
    const uint32_t end = std::min((first + columns + allocation_columns - 1) / allocation_columns, 31U);
    return ((1U << end) - 1) & ~((1U << std::min(first / allocation_columns, 31U)) - 1);
}

// An address has its lane in the upper half, and its column in the lower.
Place tensor_place(Block& block, Warp& warp, const Address& address, int columns, int scratch) {
    const uint32_t word = word_of(block, warp, address.base) + static_cast<uint32_t>(address.offset);
    const uint32_t lane = word >> 16;
    const uint32_t column = word & 0xffff;
    if (lane >= tensor_memory_lanes || column + columns > tensor_memory_columns ||
        (column_bits(column, columns) & ~block.flat.tensor_columns[warp.rank]) != 0) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("Columns {0} to {1} of tensor memory, from lane {2}, are used by {3}, and are not all "
                   "allocated.",
                   column, column + columns - 1, lane, name_active(block, warp)));
    }
    const int64_t byte = ((int64_t{lane} * tensor_memory_columns) + column) * column_bytes;
    return place_at(block, warp, {block.program.flat->tensor_memory.at(warp.rank), byte}, address.site,
                    scratch);
}

Place accumulator_place(Block& block, Warp& warp, const Address& address, int m, int columns, int scratch) {
    const Place place = tensor_place(block, warp, address, columns, scratch);
    const int64_t lane = block.value(warp, place.index).integer(0) / column_bytes / tensor_memory_columns;
    if (lane != 0 && (lane != warp_size / 2 || m == tensor_memory_lanes)) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("An operand of {0} rows cannot start in lane {1} of tensor memory.", m, lane));
    }
    return place;
}

machine::op::MultiplyOperand decode(Block& block, Warp& warp, const warpglass::Instruction& row,
                                    const Described& operand, thread::Descriptor& descriptor, int scratch) {
    namespace fields = descriptor_field;
    const int depth_bytes = row.k * row.b.slot_bits / 8;
    if (operand.in_tensor_memory) {
        return {.place = accumulator_place(block, warp, operand.address, row.m, depth_bytes / column_bytes,
                                           scratch)};
    }
    const Bits word = block.value(warp, operand.address.base).lanes[first_lane(warp.active)];
    descriptor = {
        .leading_bytes = static_cast<int>(field(word, fields::leading)) * fields::unit_bytes,
        .stride_bytes = static_cast<int>(field(word, fields::stride)) * fields::unit_bytes,
        .swizzle_bytes = std::ranges::find(swizzle_modes, static_cast<int>(field(word, fields::swizzle)),
                                           &SwizzleMode::descriptor_code)
                             ->bytes,
        .mn_major = operand.mn_major};
    const bool has_other_modes = is_tcgen05(row) && (field(word, {52, 1}) != 0 || field(word, {61, 1}) != 0);
    const bool is_too_deep = row.metadata && !operand.mn_major && descriptor.swizzle_bytes == 32;
    if (field(word, fields::base_offset) != 0 || has_other_modes || is_too_deep ||
        (operand.mn_major && row.needs_k_major)) {
        refuse(Code::unsupported, block.current(warp).span,
               say("The simulator lacks the layout of the matrix descriptor {0}. Run the kernel on a GPU.",
                   fmt::format("{:#x}", word)));
    }
    const Slot start = first_scratch_slot + scratch;
    warp.values[start].fill((static_cast<Bits>(warp.rank) << rank_shift) +
                            (field(word, fields::start) * fields::unit_bytes));
    const Spot spot = find_spot(block, warp, {start, 0, Space::shared, operand.address.site}, 0);
    return {.place = place_at(block, warp, spot, operand.address.site, scratch), .descriptor = &descriptor};
}

struct TensorRow {
    warpglass::Instruction row;
    std::shared_ptr<const machine::MultiplyTables> tables;
};

// Null for what the catalogue lacks. It lists only the widths that our compiler chooses.
const TensorRow* tensor_row(const std::string& opcode, uint32_t description) {
    namespace fields = instruction_fields;
    static std::mutex mutex;
    static std::map<std::pair<std::string, uint32_t>, TensorRow> rows;
    const std::scoped_lock lock(mutex);
    if (const auto found = rows.find({opcode, description}); found != rows.end()) {
        return &found->second;
    }
    const auto width_bits = static_cast<uint32_t>(fields::n_eighths.holding(~0U));
    const auto like = std::ranges::find_if(catalogue(), [&](const warpglass::Instruction& row) {
        return row.family == Family::tcgen05_mma && ptx_opcode(row) == opcode &&
               (instruction_descriptor(row, false, false) | width_bits) == (description | width_bits);
    });
    const int n = static_cast<int>(field(description, fields::n_eighths)) * 8;
    if (like == catalogue().end() || n == 0 || n > 256) {
        return nullptr;
    }
    TensorRow& made = rows[{opcode, description}];
    made.row = *like;
    made.row.n = n;
    made.tables = std::make_shared<const machine::MultiplyTables>(machine::tables_of(made.row));
    return &made;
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

void run(Block& block, Warp& warp, const MatrixMove& move) {
    machine::op::MatrixMove found = move.move;
    const warpglass::Instruction& row = *found.instruction;
    found.row =
        is_tcgen05(row) ? tensor_place(block, warp, move.address, row.n, 0) : place_rows(block, warp, move);
    // A warp reaches only its own quarter of the lanes, and TileLang's addresses leave out which that is.
    if (machine::Value& byte = warp.values[found.row.index];
        is_tcgen05(row) && byte.integer(0) < warp_size * lane_bytes) {
        byte.fill(byte.lanes[0] + (warp.own_thread(0) % tensor_memory_lanes * lane_bytes));
    }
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
    found.a = multiply.a ? decode(block, warp, row, *multiply.a, descriptors[0], 0) : found.a;
    found.b = decode(block, warp, row, *multiply.b, descriptors[1], 1);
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

void run(Block& block, Warp& warp, const TensorMultiply& multiply) {
    namespace fields = instruction_fields;
    constexpr BitField negations{13, 2};
    for_each_thread(warp, [&] {
        const uint32_t description = word_of(block, warp, multiply.description);
        const Bits flags =
            fields::a_mn_major.holding(1) | fields::b_mn_major.holding(1) | negations.holding(3);
        const TensorRow* found = tensor_row(multiply.opcode, static_cast<uint32_t>(description & ~flags));
        if (found == nullptr) {
            refuse(
                Code::unsupported, block.current(warp).span,
                say("The simulator lacks `{0}` with the instruction descriptor {1}. Run the kernel on a GPU.",
                    multiply.opcode, fmt::format("{:#x}", description)));
        }
        const warpglass::Instruction& row = found->row;
        std::array<Described, 2> operands{multiply.a, multiply.b};
        operands[0].mn_major = field(description, fields::a_mn_major) != 0;
        operands[1].mn_major = field(description, fields::b_mn_major) != 0;
        std::array<thread::Descriptor, 2> descriptors;
        machine::execute(
            block, warp,
            machine::op::Multiply{.tables = found->tables,
                                  .a = decode(block, warp, row, operands[0], descriptors[0], 0),
                                  .b = decode(block, warp, row, operands[1], descriptors[1], 1),
                                  .c = accumulator_place(block, warp, multiply.c, row.m, row.n, 2),
                                  .accumulate = multiply.accumulate,
                                  .negates = std::has_single_bit(field(description, negations))});
    });
}

// Released columns go to another block, which is as if they were overwritten.
void run(Block& block, Warp& warp, const TensorMemoryAllocation& allocation) {
    const uint32_t columns = word_of(block, warp, allocation.columns);
    uint32_t& taken = block.flat.tensor_columns[warp.rank];
    uint32_t first = 0;
    while (!allocation.releases && first < tensor_memory_columns &&
           (column_bits(first, columns) & taken) != 0) {
        first += allocation_columns;
    }
    if (columns < allocation_columns || !is_power_of_two(columns) ||
        columns > tensor_memory_columns - first) {
        refuse(Code::resources, block.current(warp).span,
               say("Tensor memory is allocated in powers of two from 32 columns, and up to 512 in all, so "
                   "{0} cannot have {1}.",
                   name_active(block, warp), columns));
    }
    const Place place = allocation.releases
                            ? tensor_place(block, warp, allocation.address, static_cast<int>(columns), 0)
                            : place_at(block, warp, find_spot(block, warp, allocation.address, 0),
                                       allocation.address.site, 0);
    const int64_t byte = machine::locate_uniform(block, warp, place, column_bytes, column_bytes);
    const machine::Agent agent = block.ordering.agents().warp(warp.number);
    machine::Memory memory(block, place);
    memory.act_as(agent, block.ordering.now(agent), warp.thread(0));
    if (allocation.releases) {
        first = word_of(block, warp, allocation.address.base) & 0xffff & -allocation_columns;
        for (int64_t lane = 0; lane < tensor_memory_lanes; ++lane) {
            for (int64_t column = first; column < first + columns;
                 column += machine::chunk_bytes / column_bytes) {
                memory.note(
                    block.array(place).base_byte + (((lane * tensor_memory_columns) + column) * column_bytes),
                    machine::chunk_bytes);
            }
        }
    } else {
        require_shared(block, warp, place);
        memory.write(byte, column_bytes, &first);
    }
    taken ^= column_bits(first, columns);
    block.ranks_with_tensor_memory =
        (block.ranks_with_tensor_memory & ~lane_bit(warp.rank)) | (taken != 0 ? lane_bit(warp.rank) : 0);
}

}  // namespace warpglass::flat
