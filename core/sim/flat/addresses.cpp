// From an address to a place in one of the program's arrays.
#include <algorithm>
#include <atomic>
#include <cstring>

#include <fmt/core.h>

#include "core/sim/flat/operations.h"
#include "core/sim/machine/memory.h"

namespace warpglass::flat {
namespace {

constexpr Bits most_ranks = 64;  // an address beyond them is taken for one before its variable

// Only generic and global addresses have more than 32 bits.
Bits generic_address(const Layout& layout, const Address& address, Bits base) {
    const Bits sum = base + static_cast<Bits>(address.offset);
    switch (address.space) {
    case Space::shared:
        return shared_window + static_cast<uint32_t>(sum);
    case Space::local:
        return local_window + static_cast<uint32_t>(sum);
    case Space::constant:
        return address_of_tensor(layout.constant_tensor) + static_cast<uint32_t>(sum);
    default:
        return sum;
    }
}

std::optional<Spot> nearest(const machine::Program& program, const std::vector<int>& arrays, int64_t byte) {
    std::optional<Spot> best;
    int64_t least = 0;
    for (const int number : arrays) {
        const Array& array = program.arrays[number];
        const int64_t offset = byte - array.base_byte;
        const int64_t distance = offset < 0 ? -offset : std::max<int64_t>(offset + 1 - (array.bits / 8), 0);
        if (!best || distance < least) {
            best = {number, offset};
            least = distance;
        }
    }
    return best;
}

std::optional<Spot> spot_of(const machine::Program& program, const Warp& warp, Bits address) {
    const Layout& layout = *program.flat;
    const auto low = static_cast<uint32_t>(address);
    if (address - low == local_window) {
        return nearest(program, layout.local, static_cast<int32_t>(low));
    }
    if (address - low == shared_window) {
        const uint32_t rank = low >> rank_shift;
        if (rank < layout.shared.size()) {
            return nearest(program, layout.shared[rank],
                           program.shared_base(static_cast<int>(rank)) + (low - (rank << rank_shift)));
        }
        const int64_t own = int64_t{static_cast<int32_t>(low)} - (int64_t{warp.rank} << rank_shift);
        return nearest(program, layout.shared[warp.rank], program.shared_base(warp.rank) + own);
    }
    const Bits tensor = ((address + (Bits{1} << (tensor_shift - 1))) >> tensor_shift) - 1;
    if (tensor >= layout.tensors.size()) {
        return std::nullopt;
    }
    return Spot{layout.tensors[tensor], static_cast<int64_t>(address - address_of_tensor(tensor))};
}

// A tensor has no history until its first write. If it was read before that, the launch runs again.
void note_use(Block& block, const Place& place) {
    const int number = block.array(place).tensor;
    if (number < 0) {
        return;
    }
    machine::GlobalMemory& tensor = block.launch.tensors[number];
    const std::atomic_ref is_written(tensor.is_written);
    const std::atomic_ref was_read(tensor.was_read);
    if (is_written) {
        return;
    }
    if (!is_load(block.program.sites[place.site].kind)) {
        if (std::cmp_equal(number, block.program.flat->constant_tensor)) {
            refuse(Code::out_of_bounds, block.span(place),
                   say("The kernel writes to its parameters or constants, which can only be read."));
        }
        is_written = true;
        block.needs_history = block.needs_history || was_read;
    } else if (!was_read) {
        was_read = true;
    }
}

}  // namespace

Spot find_spot(const Block& block, const Warp& warp, const Address& address, int lane) {
    const Bits generic =
        generic_address(*block.program.flat, address, block.value(warp, address.base).lanes[lane]);
    const size_t blocks = block.program.flat->shared.size();
    if (const Bits rank = (generic - shared_window) >> rank_shift; rank >= blocks && rank < most_ranks) {
        refuse(Code::out_of_bounds, block.program.sites[address.site].span,
               say("The cluster has {0} blocks, but the address of {1} is in rank {2}.", blocks,
                   block.in_this_block(say("thread {0}", warp.own_thread(lane))), rank));
    }
    const std::optional<Spot> spot = spot_of(block.program, warp, generic);
    if (!spot || (address.space == Space::global && block.program.arrays[spot->array].tensor < 0)) {
        refuse(Code::out_of_bounds, block.program.sites[address.site].span,
               say("The address {0}, which {1} uses, is in no tensor or variable. Check the pointer, and the "
                   "launch's arguments.",
                   fmt::format("{:#x}", generic),
                   block.in_this_block(say("thread {0}", warp.own_thread(lane)))));
    }
    return *spot;
}

Spot in_rank(const Block& block, const Warp& warp, Spot spot, int rank) {
    const std::vector<std::vector<int>>& shared = block.program.flat->shared;
    if (rank >= std::ssize(shared)) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("The cluster has {0} blocks, but the mask of {1} names rank {2}.", shared.size(),
                   name_active(block, warp), rank));
    }
    require_shared(block, warp, {.array = spot.array});
    const std::vector<int>& own = shared[block.program.arrays[spot.array].rank];
    return {shared[rank][std::ranges::find(own, spot.array) - own.begin()], spot.byte};
}

Place place_at(Block& block, Warp& warp, Spot spot, uint16_t site, int scratch) {
    const Place place{
        .array = spot.array, .index = first_scratch_slot + scratch, .site = site, .counts_bytes = true};
    warp.values[place.index].fill(static_cast<Bits>(spot.byte));
    note_use(block, place);
    return place;
}

Place resolve(Block& block, Warp& warp, const Address& address, LaneMask& lanes, int scratch) {
    const int leader = first_lane(lanes);
    const Spot spot = find_spot(block, warp, address, leader);
    const Place place = place_at(block, warp, spot, address.site, scratch);
    const machine::Value& base = block.value(warp, address.base);
    if (base.uniform) {
        return place;
    }
    machine::Value& index = warp.values[place.index];
    const auto size = static_cast<Bits>(block.array(place).bits / 8);
    const bool is_wide = address.space == Space::generic || address.space == Space::global;
    LaneMask inside = lane_bit(leader);
    for (int lane = 0; lane < warp_size; ++lane) {
        const Bits distance = base.lanes[lane] - base.lanes[leader];
        index.lanes[lane] += is_wide ? distance : static_cast<Bits>(static_cast<int32_t>(distance));
        inside |= static_cast<LaneMask>(index.lanes[lane] < size) << lane;
    }
    index.uniform = false;
    lanes &= inside;
    return place;
}

void require_shared(const Block& block, const Warp& warp, const Place& place) {
    if (block.array(place).buffer->scope != Scope::shared) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("This operand must be in shared memory, but that of {0} is in `{1}`.",
                   name_active(block, warp), block.array(place).buffer->name));
    }
}

void require_global(const Block& block, const Warp& warp, const Place& place) {
    if (block.array(place).tensor < 0) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("This operand must be in global memory, but that of {0} is in `{1}`.",
                   name_active(block, warp), block.array(place).buffer->name));
    }
}

void peek(Block& block, Warp& warp, const Address& address, int bytes, void* target) {
    const int lane = first_lane(warp.active);
    const Place place = place_at(block, warp, find_spot(block, warp, address, lane), address.site, 0);
    machine::Addresses addresses;
    machine::locate(block, warp, place, lane_bit(lane), int64_t{bytes} * 8, 8, addresses);
    if (block.array(place).buffer->scope != Scope::local) {
        std::memcpy(target, machine::Memory(block, place).at(addresses[lane] / 8), bytes);
        return;
    }
    for (int byte = 0; byte < bytes; ++byte) {
        static_cast<uint8_t*>(target)[byte] =
            static_cast<uint8_t>(warp.registers.read(lane, addresses[lane] + (int64_t{byte} * 8), 8));
    }
}

}  // namespace warpglass::flat
