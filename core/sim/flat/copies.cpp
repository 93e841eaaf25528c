// cp.async and cp.async.bulk, with the tensor maps that the kernel has in its memory.
#include <algorithm>

#include "core/sim/flat/tensor_maps.h"
#include "core/sim/machine/async_copies.h"
#include "core/sim/machine/memory.h"

namespace warpglass::flat {
namespace {

Place find_run(Block& block, Warp& warp, const BulkCopy& copy, BulkOperands& operands) {
    const int64_t bytes = word_of(block, warp, copy.bytes);
    if (bytes % machine::chunk_bytes != 0) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("A bulk copy moves a multiple of 16 bytes, but that of {0} has {1}.",
                   name_active(block, warp), bytes));
    }
    const Spot spot = find_spot(block, warp, copy.global, first_lane(warp.active));
    const Place place = place_at(block, warp, spot, copy.global.site, 0);
    (copy.global.space == Space::shared ? require_shared : require_global)(block, warp, place);
    const int64_t first = machine::locate_uniform(block, warp, place, bytes, machine::chunk_bytes);
    operands.map.box = {bytes * 8 / storage_bits(copy.dtype)};
    operands.view_as(block.array(place), first, copy.dtype, operands.map.box);
    return place;
}

void issue(Block& block, Warp& warp, const BulkCopy& copy, std::optional<int> rank) {
    const auto operands = std::make_shared<BulkOperands>();
    const auto shared_place = [&](const Address& address, int scratch, int kept_bit) {
        const Spot spot = find_spot(block, warp, address, first_lane(warp.active));
        const int chosen =
            (rank.value_or(0) & ~kept_bit) | (block.program.arrays[spot.array].rank & kept_bit);
        const Place place =
            place_at(block, warp, rank ? in_rank(block, warp, spot, chosen) : spot, address.site, scratch);
        require_shared(block, warp, place);
        return place;
    };
    operands->copy = {.map = &operands->map,
                      .tensor = copy.coordinates.empty() ? find_run(block, warp, copy, *operands)
                                                         : find_tensor(block, warp, copy, *operands),
                      .coordinates = copy.coordinates,
                      .shared = shared_place(copy.shared, 1, 0),
                      .barrier = copy.barrier
                                     ? std::optional(shared_place(*copy.barrier, 2, copy.is_paired ? 1 : 0))
                                     : std::nullopt,
                      .view = &operands->view,
                      .reduces = copy.reduces,
                      .form = &operands->form};
    if (is_float(operands->map.tensor->dtype) && copy.reduces >= Op::bit_and) {
        refuse(Code::dtype, block.current(warp).span,
               say("A bitwise reduction needs a tensor map of integers."));
    }
    if (operands->view.elements > 0) {
        machine::issue_boxes(block, warp, {operands, &operands->copy});
    }
}

}  // namespace

// A lane that reads nothing may have any source.
void run(Block& block, Warp& warp, const AsyncCopy& copy) {
    const machine::Value& sizes = block.value(warp, copy.source_bytes);
    for_each_place(block, warp, copy.target, 0, [&](const Place& target) {
        require_shared(block, warp, target);
        const auto issue_from = [&](const Place& source) {
            require_global(block, warp, source);
            machine::execute(block, warp,
                             machine::op::AsyncCopy{target, source, copy.bytes, copy.source_bytes, true});
        };
        const LaneMask lanes = warp.active;
        LaneMask reading = 0;
        for_each_lane(lanes, [&](int lane) {
            reading |= static_cast<uint32_t>(sizes.lanes[lane]) != 0 ? lane_bit(lane) : 0;
        });
        warp.active = reading;
        for_each_place(block, warp, copy.source, 1, issue_from);
        warp.active = lanes & ~reading;
        if (warp.active != 0) {
            const Layout& layout = *block.program.flat;
            issue_from(place_at(block, warp, {layout.tensors[layout.constant_tensor]}, copy.source.site, 1));
        }
        warp.active = lanes;
    });
}

void run(Block& block, Warp& warp, const BulkCopy& copy) {
    for_each_thread(warp, [&] {
        for_each_rank(block, warp, copy.ranks,
                      [&](std::optional<int> rank) { issue(block, warp, copy, rank); });
    });
}

}  // namespace warpglass::flat
