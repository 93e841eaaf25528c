// Addresses in tensor memory, its allocation, and tcgen05.cp.
#include "core/sim/machine/tensor_memory.h"

#include <algorithm>
#include <cstring>

#include "core/sim/flat/descriptors.h"
#include "core/sim/machine/descriptor.h"
#include "core/sim/machine/memory.h"

namespace warpglass::flat {
namespace {

constexpr int allocation_columns = 32;
constexpr uint32_t address_bits = 0x3fffffff;  // CUTLASS keeps the number of a scale above them

uint32_t column_bits(uint32_t first, uint32_t columns) {
    const uint32_t end = std::min((first + columns + allocation_columns - 1) / allocation_columns, 31U);
    return ((1U << end) - 1) & ~((1U << std::min(first / allocation_columns, 31U)) - 1);
}

void copy_rows(Block& block, Warp& warp, const TensorMemoryCopy& copy, int rank) {
    const warpglass::Instruction row{.family = Family::tcgen05_store};
    thread::Descriptor descriptor;
    const Place source = decode(block, warp, row, copy.source, rank, descriptor, 0).place;
    const int64_t start =
        machine::locate_uniform(block, warp, source, machine::chunk_bytes, machine::chunk_bytes);
    const int columns = copy.chunks * machine::chunk_bytes / column_bytes;
    const machine::TmemRows rows = machine::claim_rows(
        block, warp, place_rows_of(block, warp, copy.target, rank, tensor_memory_lanes, columns, 1),
        tensor_memory_lanes, columns);
    const machine::Agent queue = block.ordering.agents().wgmma(warp.number);
    machine::Memory memory(block, source);
    memory.act_as(queue, block.ordering.open_group(queue), warp.thread(first_lane(warp.active)));
    for (int lane = 0; lane < tensor_memory_lanes; ++lane) {
        for (int chunk = 0; chunk < copy.chunks; ++chunk) {
            const int line = (copy.quarters.at(lane / warp_size) * warp_size) + (lane % warp_size);
            const int64_t byte = machine::chunk_address(descriptor, start, line, chunk);
            warp.values[source.index].fill(byte - block.array(source).base_byte);
            memory.read(
                machine::locate_uniform(block, warp, source, machine::chunk_bytes, machine::chunk_bytes),
                machine::chunk_bytes, rows.of(lane) + (chunk * machine::chunk_bytes));
        }
    }
}

}  // namespace

Place tensor_place(Block& block, Warp& warp, const Address& address, int rank, int columns, int scratch) {
    const uint32_t word =
        (word_of(block, warp, address.base) + static_cast<uint32_t>(address.offset)) & address_bits;
    const uint32_t lane = word >> 16;
    const uint32_t column = word & 0xffff;
    if (lane >= tensor_memory_lanes || column + columns > tensor_memory_columns ||
        (column_bits(column, columns) & ~block.flat.tensor_columns[rank]) != 0) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("Columns {0} to {1} of tensor memory, from lane {2}, are used by {3}, and are not all "
                   "allocated.",
                   column, column + columns - 1, lane, name_active(block, warp)));
    }
    const int64_t byte = (lane * lane_bytes) + (int64_t{column} * column_bytes);
    return place_at(block, warp, {block.program.flat->tensor_memory.at(rank), byte}, address.site, scratch);
}

// A warp reaches only its own quarter of the lanes, and TileLang's addresses leave out which that is.
Place place_columns(Block& block, Warp& warp, const Address& address, int columns) {
    const Place place = tensor_place(block, warp, address, warp.rank, columns, 0);
    if (machine::Value& byte = warp.values[place.index]; byte.integer(0) < warp_size * lane_bytes) {
        byte.fill(byte.lanes[0] + (warp.own_thread(0) % tensor_memory_lanes * lane_bytes));
    }
    return place;
}

Place place_rows_of(Block& block, Warp& warp, const Address& address, int rank, int m, int columns,
                    int scratch) {
    const Place place = tensor_place(block, warp, address, rank, columns, scratch);
    const int64_t lane = block.value(warp, place.index).integer(0) / lane_bytes;
    if (lane != 0 && (lane != warp_size / 2 || m == tensor_memory_lanes)) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("An operand of {0} rows cannot start in lane {1} of tensor memory.", m, lane));
    }
    return place;
}

// It runs in order with the thread's multiplies, and the same commit covers it.
void run(Block& block, Warp& warp, const TensorMemoryCopy& copy) {
    for_each_thread(warp, [&] {
        warp.multiplier = warp.thread(first_lane(warp.active));
        for_each_of_group(block, warp, copy.is_paired, [&](int rank) { copy_rows(block, warp, copy, rank); });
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
    const Place place =
        allocation.releases
            ? tensor_place(block, warp, allocation.address, warp.rank, static_cast<int>(columns), 0)
            : place_at(block, warp, find_spot(block, warp, allocation.address, 0), allocation.address.site,
                       0);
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
