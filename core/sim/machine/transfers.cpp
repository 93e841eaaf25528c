#include "core/sim/machine/transfers.h"

#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/tensor_memory.h"

namespace warpglass::machine {
namespace {

// Up to 16 bytes on their way.
using Parcel = std::array<uint64_t, 2>;

bool in_registers(const Block& block, const Place& place) {
    return block.array(place).buffer->scope == Scope::local;
}

Addresses locate_active(Block& block, Warp& warp, const Place& place, int bits) {
    Addresses addresses;
    locate(block, warp, place, warp.active, bits, bits, addresses);
    return addresses;
}

Addresses locate_registers(Block& block, Warp& warp, const Place& place, int bits) {
    Addresses addresses;
    locate(block, warp, place, warp.active, bits, bits, addresses);
    if (block.has_wgmma) {
        const bool uniform = block.value(warp, place.index).uniform;
        for_each_lane(uniform ? lane_bit(first_lane(warp.active)) : warp.active, [&](int lane) {
            touch_registers(block, warp, place, addresses[lane] / register_word_bits,
                            ceil_div(bits, register_word_bits));
        });
    }
    return addresses;
}

// Turns the words that were read into values, and gives inactive lanes a valid one.
void finish_load(Value& value, DType dtype, LaneMask active) {
    if (dtype == DType::float32) {
        for (Bits& bits : value.lanes) {
            bits = static_cast<uint32_t>(bits);
        }
    } else {
        for (int lane = 0; lane < warp_size; ++lane) {
            value.lanes[lane] = (active & lane_bit(lane)) != 0 ? from_storage(value.lanes[lane], dtype) : 0;
        }
    }
    value.uniform = false;
}

uint8_t with_bits(uint8_t byte, int64_t bit, int width, Bits value) {
    const unsigned mask = ((1U << width) - 1) << (bit % 8);
    return static_cast<uint8_t>((byte & ~mask) | ((value << (bit % 8)) & mask));
}

// All lanes read their bytes before any writes, as on a GPU: of two that share a byte, one loses its bits.
void store_part_of_byte(Warp& warp, Memory& memory, const Addresses& addresses, int width, const Value& value,
                        bool atomic) {
    PerLane<uint8_t> before{};
    for_each_lane(warp.active, [&](int lane) { before[lane] = *memory.at(addresses[lane] / 8); });
    for_each_lane(warp.active, [&](int lane) {
        uint8_t& byte = *memory.at(addresses[lane] / 8);
        const uint8_t changed =
            with_bits(atomic ? byte : before[lane], addresses[lane], width, value.lanes[lane]);
        memory.act_as_thread(warp.thread(lane));
        if (atomic) {
            memory.narrow_to(addresses[lane], width, true);
        }
        memory.note(addresses[lane] / 8, 1, atomic && changed == byte ? 1 : 0);
        memory.sign(addresses[lane], width);
        byte = changed;
    });
}

void gather(Block& block, Warp& warp, const Place& place, int bytes, PerLane<Parcel>& parcels) {
    const int bits = bytes * 8;
    if (in_registers(block, place)) {
        const Addresses addresses = locate_registers(block, warp, place, bits);
        for_each_lane(warp.active, [&](int lane) {
            for (int part = 0; part * 64 < bits; ++part) {
                parcels[lane][part] =
                    warp.registers.read(lane, addresses[lane] + (int64_t{part} * 64), std::min(bits, 64));
            }
        });
        return;
    }
    const Addresses addresses = locate_active(block, warp, place, bits);
    Memory memory(block, place);
    for_each_lane(warp.active, [&](int lane) {
        memory.act_as_thread(warp.thread(lane));
        memory.read(addresses[lane] / 8, bytes, parcels[lane].data());
    });
}

void scatter(Block& block, Warp& warp, const Place& place, int bytes, const PerLane<Parcel>& parcels) {
    const int bits = bytes * 8;
    if (in_registers(block, place)) {
        const Addresses addresses = locate_registers(block, warp, place, bits);
        for_each_lane(warp.active, [&](int lane) {
            for (int part = 0; part * 64 < bits; ++part) {
                warp.registers.write(lane, addresses[lane] + (int64_t{part} * 64), std::min(bits, 64),
                                     parcels[lane][part]);
            }
        });
        return;
    }
    const Addresses addresses = locate_active(block, warp, place, bits);
    Memory memory(block, place);
    for_each_lane(warp.active, [&](int lane) {
        memory.act_as_thread(warp.thread(lane));
        memory.write(addresses[lane] / 8, bytes, parcels[lane].data());
    });
}

// PTX manual, "shfl.sync": a lane whose source is outside the warp keeps its own value.
int source_lane(ShuffleMode mode, int lane, int operand) {
    switch (mode) {
    case ShuffleMode::index:
    case ShuffleMode::ballot:
        return operand;
    case ShuffleMode::up:
        return lane >= operand ? lane - operand : lane;
    case ShuffleMode::down:
        return lane + operand < warp_size ? lane + operand : lane;
    case ShuffleMode::butterfly:
        return lane ^ operand;
    }
    return lane;
}

// PTX manual, "ldmatrix": lane 8 i + r names row r of matrix i, and lane t holds elements 2 (t % 4) and the
// next of row t / 4, or of that column if the matrix is transposed.
constexpr int matrix_side = 8;
using MatrixRows = PerLane<std::array<uint16_t, matrix_side>>;

template <typename Visit>
void for_each_half(const Instruction& row, Visit visit) {
    for (int matrix = 0; matrix < row.matrices; ++matrix) {
        for (int lane = 0; lane < warp_size; ++lane) {
            const int across = lane / 4;
            const int along = lane % 4 * 2;
            const int first = matrix * matrix_side;
            if (row.transposed) {
                visit(matrix, lane, std::pair(first + along, across), std::pair(first + along + 1, across));
            } else {
                visit(matrix, lane, std::pair(first + across, along), std::pair(first + across, along + 1));
            }
        }
    }
}

}  // namespace

void execute(Block& block, Warp& warp, const op::Declare& declare) {
    const Array& array = block.program.arrays[declare.array];
    const int64_t first = array.base_byte / register_word_bytes;
    // No other lane can have a live value here: they all wait outside this scope.
    for (int64_t word = first; word < first + (array.bits / register_word_bits); ++word) {
        warp.registers.from(word)->fill(poison_byte * 0x01010101U);
        warp.registers.use(word) = {};
    }
}

void execute(Block& block, Warp& warp, const op::Load& load) {
    const Array& array = block.array(load.source);
    const int bits = array.element_bits;
    Value& value = warp.values[load.target];
    if (in_registers(block, load.source)) {
        const Addresses addresses = locate_registers(block, warp, load.source, bits);
        for_each_lane(warp.active, [&](int lane) {
            value.lanes[lane] = warp.registers.read(lane, addresses[lane], bits);
        });
    } else {
        const Addresses addresses = locate_active(block, warp, load.source, bits);
        Memory memory(block, load.source);
        for_each_lane(warp.active, [&](int lane) {
            uint64_t word = 0;
            memory.act_as_thread(warp.thread(lane));
            if (bits < 8 && block.program.sites[load.source.site].kind == AccessKind::atomic_load) {
                memory.narrow_to(addresses[lane], bits, true);
            }
            memory.read(addresses[lane] >> 3, (bits + 7) >> 3, &word);
            value.lanes[lane] = word >> (addresses[lane] & 7);
        });
    }
    finish_load(value, array.buffer->dtype, warp.active);
}

void execute(Block& block, Warp& warp, const op::Store& store) {
    const int bits = block.array(store.target).element_bits;
    const Value& value = block.value(warp, store.value);
    if (in_registers(block, store.target)) {
        const Addresses addresses = locate_registers(block, warp, store.target, bits);
        for_each_lane(warp.active, [&](int lane) {
            warp.registers.write(lane, addresses[lane], bits, value.lanes[lane]);
        });
        return;
    }
    const Addresses addresses = locate_active(block, warp, store.target, bits);
    Memory memory(block, store.target);
    if (bits < 8) {
        const bool atomic = block.program.sites[store.target.site].kind == AccessKind::atomic;
        store_part_of_byte(warp, memory, addresses, bits, value, atomic);
        return;
    }
    for_each_lane(warp.active, [&](int lane) {
        memory.act_as_thread(warp.thread(lane));
        memory.write(addresses[lane] >> 3, bits >> 3, &value.lanes[lane]);
    });
}

void execute(Block& block, Warp& warp, const op::Move& move) {
    PerLane<Parcel> parcels;
    gather(block, warp, move.source, move.bytes, parcels);
    scatter(block, warp, move.target, move.bytes, parcels);
}

void execute(Block& block, Warp& warp, const op::Atomic& atomic) {
    const Array& array = block.array(atomic.target);
    const DType dtype = array.buffer->dtype;
    const int bits = array.element_bits;
    const Addresses addresses = locate_active(block, warp, atomic.target, bits);
    const Value& value = block.value(warp, atomic.value);
    Value previous{.uniform = false};
    Memory memory(block, atomic.target);
    for_each_lane(warp.active, [&](int lane) {
        uint8_t* bytes = memory.at(addresses[lane] / 8);
        const int64_t within = addresses[lane] % 8 / bits;
        previous.lanes[lane] = load_element(bytes, dtype, within);
        // The access itself comes after what it acquires, and before what it releases.
        const Location location{array.tensor, addresses[lane]};
        const auto position = static_cast<uint32_t>(block.position);
        if (acquires(atomic.order)) {
            block.releases.acquire(location, position, warp.thread(lane), block.ordering);
        }
        memory.act_as_thread(warp.thread(lane));
        if (bits < 8) {
            memory.narrow_to(addresses[lane], bits, false);
        }
        memory.note(addresses[lane] / 8, (bits + 7) / 8);
        if (block.has_ordered_atomics && atomic.op != AtomicOp::load) {
            block.releases.write(atomic, location, position, warp.thread(lane), block.ordering);
        }
        if (atomic.op != AtomicOp::load) {
            const std::array<Bits, 2> operands{previous.lanes[lane], value.lanes[lane]};
            store_element(bytes, dtype, within,
                          atomic.op == AtomicOp::store
                              ? operands[1]
                              : apply(operation_of(atomic.op), dtype, dtype, operands));
            memory.sign(addresses[lane], bits);
        }
    });
    warp.values[atomic.previous] = previous;
}

void execute(Block& block, Warp& warp, const op::Shuffle& shuffle) {
    const bool votes = shuffle.mode == ShuffleMode::ballot;
    const Value& masks = block.value(warp, shuffle.mask);
    require_members(block, warp, masks, votes ? "vote.sync" : "shfl.sync");
    const Value& value = block.value(warp, shuffle.value);
    const Value& operand = block.value(warp, shuffle.lane);
    const LaneMask ballot = votes ? value.true_lanes() : 0;
    Value& result = warp.values[shuffle.target];
    for (int lane = 0; lane < warp_size; ++lane) {
        const LaneMask members = static_cast<LaneMask>(masks.lanes[lane]) & warp.active;
        const int source = source_lane(shuffle.mode, lane, static_cast<int>(operand.lanes[lane] % warp_size));
        const Bits shuffled = (members & lane_bit(source)) != 0 ? value.lanes[source] : shuffle.undefined;
        result.lanes[lane] = votes ? ballot & members : shuffled;
    }
    result.uniform = false;
}

void execute(Block& block, Warp& warp, const op::MatrixMove& move) {
    const Instruction& row = *move.instruction;
    require_convergence(block, warp, row.opcode);
    ensure(warp.lanes == all_lanes, "a partial warp executes a matrix instruction");
    if (row.matrices == 0) {
        move_tmem_columns(block, warp, move);
        return;
    }
    const int64_t first_word =
        locate_uniform(block, warp, move.registers, int64_t{row.matrices} * register_word_bytes,
                       register_word_bytes) /
        register_word_bytes;
    touch_registers(block, warp, move.registers, first_word, row.matrices);
    PerLane<uint32_t>* words = warp.registers.from(first_word);

    const LaneMask suppliers = all_lanes >> (warp_size - (row.matrices * matrix_side));
    Addresses addresses;
    locate(block, warp, move.row, suppliers, chunk_bytes * 8, chunk_bytes * 8, addresses);
    Memory memory(block, move.row);
    MatrixRows rows;
    if (row.family == Family::ldmatrix) {
        // No lane goes on before all rows are read, so the read is the warp's and any lane can release it.
        const Agent agent = block.ordering.agents().warp(warp.number);
        for_each_lane(suppliers, [&](int lane) {
            memory.act_as(agent, block.ordering.now(agent), warp.thread(lane));
            memory.read(addresses[lane] >> 3, chunk_bytes, rows[lane].data());
        });
        for_each_half(row, [&](int matrix, int lane, auto low, auto high) {
            words[matrix][lane] = rows[low.first][low.second] | uint32_t{rows[high.first][high.second]} << 16;
        });
        return;
    }
    for_each_half(row, [&](int matrix, int lane, auto low, auto high) {
        rows[low.first][low.second] = static_cast<uint16_t>(words[matrix][lane]);
        rows[high.first][high.second] = static_cast<uint16_t>(words[matrix][lane] >> 16);
    });
    for_each_lane(suppliers, [&](int lane) {
        memory.act_as_thread(warp.thread(lane));
        memory.write(addresses[lane] >> 3, chunk_bytes, rows[lane].data());
    });
}

}  // namespace warpglass::machine
