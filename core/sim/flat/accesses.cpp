// Loads, stores, atomics and fences.
#include <algorithm>
#include <cstring>

#include "core/ir/enum_facts.h"
#include "core/sim/flat/operations.h"
#include "core/sim/machine/barriers.h"
#include "core/sim/machine/memory.h"

namespace warpglass::flat {
namespace {

using machine::Addresses;
using machine::Memory;

constexpr int most_transfer_bytes = 32;
using Parcel = std::array<uint8_t, most_transfer_bytes + sizeof(Bits)>;  // with room to move whole words

bool is_local(const Block& block, const Place& place) {
    return block.array(place).buffer->scope == Scope::local;
}

Addresses locate_active(Block& block, const Warp& warp, const Place& place, int bytes) {
    Addresses addresses;
    machine::locate(block, warp, place, warp.active, int64_t{bytes} * 8, bytes * 8, addresses);
    if (block.array(place).allocation != nullptr) {
        machine::note_peer_access(block, warp, place, true);
    }
    return addresses;
}

void move_parcels(Block& block, Warp& warp, const Place& place, bool stores, int bytes,
                  PerLane<Parcel>& parcels) {
    const Addresses addresses = locate_active(block, warp, place, bytes);
    if (is_local(block, place)) {
        const int step = std::min<int>(bytes, sizeof(Bits));
        for_each_lane(warp.active, [&](int lane) {
            for (int offset = 0; offset < bytes; offset += step) {
                const int64_t bit = addresses[lane] + (int64_t{offset} * 8);
                Bits word = stores ? 0 : warp.registers.read(lane, bit, step * 8);
                if (stores) {
                    std::memcpy(&word, &parcels[lane][offset], sizeof word);
                    warp.registers.write(lane, bit, step * 8, word);
                } else {
                    std::memcpy(&parcels[lane][offset], &word, sizeof word);
                }
            }
        });
        return;
    }
    Memory memory(block, place);
    const int step = std::min(bytes, machine::chunk_bytes);
    for_each_lane(warp.active, [&](int lane) {
        memory.act_as_thread(warp.thread(lane));
        for (int offset = 0; offset < bytes; offset += step) {
            if (stores) {
                memory.write((addresses[lane] >> 3) + offset, step, &parcels[lane][offset]);
            } else {
                memory.read((addresses[lane] >> 3) + offset, step, &parcels[lane][offset]);
            }
        }
    });
}

uint32_t cluster_of(const Warp& warp) {
    return static_cast<uint32_t>(warp.position - warp.rank);
}

// The access itself comes after what it acquires, and before what it releases.
void order_access(Block& block, const Warp& warp, int lane, const Atomic& atomic, Memory& memory,
                  machine::Location location) {
    const int thread = warp.thread(lane);
    if (atomic.kind != AtomicOp::store && acquires(atomic.order)) {
        block.releases.acquire(location, cluster_of(warp), thread, block.ordering, atomic.is_narrow);
    } else if (atomic.kind != AtomicOp::store && block.program.flat->has_fences) {
        block.releases.observe(location, thread);
    }
    memory.act_as_thread(thread);
    const Bits operand = block.value(warp, atomic.operands[0]).lanes[lane];
    const int step = atomic.neutral_byte ? 1 : atomic.bytes;
    for (int byte = 0; byte < atomic.bytes; byte += step) {
        if (atomic.neutral_byte != static_cast<uint8_t>(operand >> (byte * 8))) {
            memory.note((location.bit / 8) + byte, step);
        }
    }
    if (block.has_ordered_atomics && atomic.kind != AtomicOp::load) {
        block.releases.write({.op = atomic.kind, .order = atomic.order}, location, cluster_of(warp), thread,
                             block.ordering, atomic.is_narrow);
    }
}

}  // namespace

void run(Block& block, Warp& warp, const Transfer& transfer) {
    const int size = transfer.element_bytes;
    PerLane<Parcel> parcels;
    for (size_t index = 0; transfer.stores && index < transfer.values.size(); ++index) {
        const machine::Value& value = block.value(warp, transfer.values[index]);
        for_each_lane(warp.active, [&](int lane) {
            std::memcpy(&parcels[lane][index * size], &value.lanes[lane], sizeof(Bits));
        });
    }
    for_each_place(block, warp, transfer.address, 0, [&](const Place& place) {
        move_parcels(block, warp, place, transfer.stores, size * static_cast<int>(transfer.values.size()),
                     parcels);
    });
    const int spare = 64 - (size * 8);
    for (size_t index = 0; !transfer.stores && index < transfer.values.size(); ++index) {
        PerLane<Bits> values{};
        for_each_lane(warp.active, [&](int lane) {
            Bits word = 0;
            std::memcpy(&word, &parcels[lane][index * size], sizeof word);
            word <<= spare;
            values[lane] =
                transfer.is_signed ? static_cast<Bits>(static_cast<int64_t>(word) >> spare) : word >> spare;
        });
        deliver(warp, transfer.values[index], values);
    }
}

void run(Block& block, Warp& warp, const Atomic& atomic) {
    const machine::Value& first = block.value(warp, atomic.operands[0]);
    const machine::Value& second = block.value(warp, atomic.operands[1]);
    const int bits = atomic.bytes * 8;
    PerLane<Bits> previous{};
    const auto updated = [&](int lane) {
        return atomic.update(previous[lane], first.lanes[lane], second.lanes[lane]);
    };
    for_each_place(block, warp, atomic.address, 0, [&](const Place& place) {
        const Addresses addresses = locate_active(block, warp, place, atomic.bytes);
        if (is_local(block, place)) {
            for_each_lane(warp.active, [&](int lane) {
                previous[lane] =
                    warp.registers.read(lane, addresses[lane], bits) << (64 - bits) >> (64 - bits);
                warp.registers.write(lane, addresses[lane], bits, updated(lane));
            });
            return;
        }
        Memory memory(block, place);
        for_each_lane(warp.active, [&](int lane) {
            order_access(block, warp, lane, atomic, memory, {block.array(place).tensor, addresses[lane]});
            uint8_t* bytes = memory.at(addresses[lane] / 8);
            std::memcpy(&previous[lane], bytes, atomic.bytes);
            if (atomic.kind != AtomicOp::load) {
                const Bits value = updated(lane);
                std::memcpy(bytes, &value, atomic.bytes);
            }
        });
    });
    deliver(warp, atomic.previous, previous);
    ++warp.flat.polls;
}

void run(Block& block, Warp& warp, const Fence& fence) {
    for_each_lane(warp.active, [&](int lane) {
        block.releases.fence(fence.order, cluster_of(warp), warp.thread(lane), block.ordering,
                             fence.is_narrow);
    });
}

}  // namespace warpglass::flat
