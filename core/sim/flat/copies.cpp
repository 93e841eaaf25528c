// cp.async and cp.async.bulk, with the tensor maps that the kernel has in its memory.
#include <algorithm>

#include "core/isa/descriptors.h"
#include "core/sim/flat/operations.h"
#include "core/sim/machine/async_copies.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/tensor_box.h"

namespace warpglass::flat {
namespace {

// The operands of one copy, which last until it has landed.
struct BulkOperands {
    machine::op::TensorCopy copy;
    thread::TensorMap map;
    Array view;
};

void view_as(BulkOperands& operands, const Array& tensor, int64_t first_byte, DType dtype, Shape shape) {
    operands.view.buffer =
        std::make_shared<const Buffer>(Buffer{.name = tensor.buffer->name, .dtype = dtype});
    operands.view.element_bits = storage_bits(dtype);
    operands.view.elements = element_count(shape);
    operands.view.base_byte = first_byte;
    operands.view.shape = std::move(shape);
    operands.map.tensor = operands.view.buffer;
}

Place find_run(Block& block, Warp& warp, const BulkCopy& copy, BulkOperands& operands) {
    const int64_t bytes = word_of(block, warp, copy.bytes);
    if (bytes % machine::chunk_bytes != 0) {
        refuse(Code::out_of_bounds, block.current(warp).span,
               say("A bulk copy moves a multiple of 16 bytes, but that of {0} has {1}.",
                   name_active(block, warp), bytes));
    }
    const Spot spot = find_spot(block, warp, copy.global, first_lane(warp.active));
    const Place place = place_at(block, warp, spot, copy.global.site, 0);
    require_global(block, warp, place);
    machine::locate_uniform(block, warp, place, bytes, machine::chunk_bytes);
    operands.map.box = {bytes * 8 / storage_bits(copy.dtype)};
    view_as(operands, block.array(place), spot.byte, copy.dtype, operands.map.box);
    return place;
}

void check_encoding(const Block& block, const Warp& warp, const EncodedMap& map, size_t axes) {
    const Span span = block.current(warp).span;
    if (map.address == 0 || map.last_axis + size_t{1} != axes || map.swizzle >= swizzle_modes.size()) {
        refuse(Code::uninitialized, span,
               say("The copy of {0} names no tensor map of {1} axes. Give the kernel a `tensor_map` there.",
                   name_active(block, warp), axes));
    }
    const bool has_steps =
        std::any_of(map.steps.begin(), map.steps.begin() + axes, [](uint32_t step) { return step != 1; });
    if (has_steps || map.interleave != 0 || map.fill != 0 || map.swizzle_atom != 0 ||
        map.element_type >= map_element_types.size()) {
        refuse(Code::unsupported, span,
               say("The simulator lacks tensor maps that interleave, step over elements, pack them or fill "
                   "with NaN. Run the kernel on a GPU."));
    }
}

Place find_tensor(Block& block, Warp& warp, const BulkCopy& copy, BulkOperands& operands) {
    EncodedMap map;
    Address where = copy.global;
    where.site = copy.map_site;
    peek(block, warp, where, sizeof map, &map);
    const size_t axes = copy.coordinates.size();
    check_encoding(block, warp, map, axes);
    warp.values[first_scratch_slot].fill(map.address);
    const Spot spot = find_spot(block, warp, {first_scratch_slot, 0, Space::global, copy.global.site}, 0);
    const Place place = place_at(block, warp, spot, copy.global.site, 0);
    const DType dtype = map_element_types.at(map.element_type);
    const int element_bytes = storage_bits(dtype) / 8;
    view_as(operands, block.array(place), spot.byte, dtype,
            Shape(map.extents.rend() - axes, map.extents.rend()));
    operands.map.box.assign(map.box.rend() - axes, map.box.rend());
    operands.map.swizzle_bytes =
        std::ranges::find(swizzle_modes, map.swizzle, &SwizzleMode::tensor_map_code)->bytes;
    int64_t reach = int64_t{map.extents[0]} * element_bytes;
    for (size_t axis = axes - 1; axis > 0; --axis) {
        const auto stride = static_cast<int64_t>(map.stride_bytes.at(axis - 1) % (Bits{1} << tensor_shift));
        operands.view.strides.push_back(stride / element_bytes);
        reach = saturating_add(reach, saturating_multiply(stride, int64_t{map.extents.at(axis)} - 1));
    }
    operands.view.strides.push_back(1);
    if (const std::optional<Message> fault = machine::fault_of_map(operands.map, operands.view)) {
        refuse(Code::shape, block.current(warp).span,
               say("No tensor map can describe `{0}`: {1}.", operands.view.buffer->name, *fault));
    }
    machine::locate_uniform(block, warp, place, std::min(reach, int64_t{1} << tensor_shift),
                            machine::chunk_bytes);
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
                      .reduces = copy.reduces};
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
