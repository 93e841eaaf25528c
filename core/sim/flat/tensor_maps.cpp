// PTX manual, "Tensors": the tiled, gather, scatter and im2col modes.
#include "core/sim/flat/tensor_maps.h"

#include <algorithm>

#include "core/isa/descriptors.h"
#include "core/sim/machine/memory.h"

namespace warpglass::flat {
namespace {

constexpr uint32_t most_pixels = 1024;

using Point = std::array<int64_t, tensor_map_most_axes>;  // innermost axis first

void check_encoding(const Block& block, const Warp& warp, const EncodedMap& map, const BulkCopy& copy) {
    const Span span = block.current(warp).span;
    const size_t axes = copy.coordinates.size();
    if (map.address == 0 || map.last_axis + size_t{1} != axes || map.swizzle >= swizzle_modes.size() ||
        map.element_type >= map_element_types.size() ||
        std::count(map.steps.begin(), map.steps.begin() + axes, 0) > 0) {
        refuse(Code::uninitialized, span,
               say("The copy of {0} names no tensor map of {1} axes. Give the kernel a `tensor_map` there.",
                   name_active(block, warp), axes));
    }
    if ((map.is_im2col != 0) != copy.im2col_offsets.has_value() || (!copy.rows.empty() && map.box[1] != 1) ||
        (map.is_im2col != 0 && (map.box[1] == 0 || map.box[1] > most_pixels))) {
        refuse(Code::shape, span,
               say("The tensor map of {0} is not of its copy's mode: im2col needs a map made for it, and a "
                   "gather or a scatter a box of one row.",
                   name_active(block, warp)));
    }
    if (map.interleave != 0 || map.swizzle_atom > 1) {
        refuse(Code::unsupported, span,
               say("The simulator lacks tensor maps that interleave, or whose swizzle has atoms of more than "
                   "32 bytes. Run the kernel on a GPU."));
    }
}

std::optional<int64_t> row_at(const EncodedMap& map, const Point& point) {
    int64_t byte = 0;
    for (size_t axis = 1; axis <= map.last_axis; ++axis) {
        if (point.at(axis) < 0 || point.at(axis) >= map.extents.at(axis)) {
            return std::nullopt;
        }
        byte += point.at(axis) * static_cast<int64_t>(map.stride_bytes.at(axis - 1));
    }
    return byte;
}

// The pixels follow each other through the image, whose corners the map moves, and then into the next one.
void add_pixels(const EncodedMap& map, Point pixel, const Point& offsets, machine::BoxForm& form) {
    while (form.rows.size() < map.box[1]) {
        Point read;
        std::ranges::transform(pixel, offsets, read.begin(), std::plus());
        form.rows.push_back(row_at(map, read));
        for (size_t axis = 1; axis <= map.last_axis; ++axis) {
            pixel.at(axis) += map.steps.at(axis);
            if (axis == map.last_axis ||
                pixel.at(axis) < int64_t{map.extents.at(axis)} + map.upper.at(axis - 1)) {
                break;
            }
            pixel.at(axis) = map.lower.at(axis - 1);
        }
    }
}

// The step of the innermost axis counts for nothing.
void add_stepped_rows(const EncodedMap& map, const Point& corner, machine::BoxForm& form) {
    Point point = corner;
    for (size_t axis = 0; axis <= map.last_axis;) {
        form.rows.push_back(row_at(map, point));
        for (axis = 1; axis <= map.last_axis; ++axis) {
            point.at(axis) += map.steps.at(axis);
            if (point.at(axis) < corner.at(axis) + map.box.at(axis)) {
                break;
            }
            point.at(axis) = corner.at(axis);
        }
    }
}

void add_rows(const Block& block, const Warp& warp, const BulkCopy& copy, const EncodedMap& map,
              machine::BoxForm& form) {
    const auto signed_word = [&](Slot slot) { return static_cast<int32_t>(word_of(block, warp, slot)); };
    Point corner{};
    std::transform(copy.coordinates.rbegin(), copy.coordinates.rend(), corner.begin(), signed_word);
    for (const Slot row : copy.rows) {
        form.rows.push_back(row_at(map, {0, signed_word(row)}));
    }
    if (copy.im2col_offsets) {
        Point offsets{};
        std::ranges::transform(*copy.im2col_offsets, offsets.begin() + 1,
                               [&](Slot slot) { return static_cast<uint16_t>(word_of(block, warp, slot)); });
        add_pixels(map, corner, offsets, form);
    } else if (copy.rows.empty() && std::any_of(map.steps.begin() + 1, map.steps.begin() + map.last_axis + 1,
                                                [](uint8_t step) { return step != 1; })) {
        add_stepped_rows(map, corner, form);
    }
}

// Padded values are seen as bytes, of which a row has fewer in the tensor than in the box. Returns how far
// the tensor reaches.
int64_t describe_tensor(const EncodedMap& map, const Array& tensor, int64_t first_byte,
                        BulkOperands& operands) {
    const int axes = map.last_axis + 1;
    const DType coded = map_element_types.at(map.element_type);
    const int bits = info(coded).bits;
    const bool is_padded = map.element_type >= padded_fp4_map_code;
    int64_t reach = int64_t{map.extents[0]} * bits / 8;
    Shape shape(map.extents.rend() - axes, map.extents.rend());
    shape.back() = is_padded ? reach : shape.back();
    const DType plain = coded == DType::tfloat32 ? DType::float32 : coded;
    operands.view_as(tensor, first_byte, is_padded ? DType::uint8 : plain, std::move(shape));
    for (int axis = axes - 1; axis > 0; --axis) {
        const auto stride = static_cast<int64_t>(map.stride_bytes.at(axis - 1));
        operands.view.strides.push_back(stride * 8 / operands.view.element_bits);
        reach = saturating_add(reach, saturating_multiply(stride, int64_t{map.extents.at(axis)} - 1));
    }
    operands.view.strides.push_back(1);
    operands.map.box.assign(map.box.rend() - axes, map.box.rend());
    if (map.is_im2col != 0) {
        std::fill_n(operands.map.box.begin(), axes - 1, 1);
    }
    operands.map.swizzle_bytes =
        std::ranges::find(swizzle_modes, map.swizzle, &SwizzleMode::tensor_map_code)->bytes;
    operands.form = {.packed_bytes = is_padded ? 2 * bits : machine::chunk_bytes,
                     .has_wide_atoms = map.swizzle_atom == 1,
                     .fills_with_nan = map.fill != 0,
                     .rounds_to_tfloat32 = coded == DType::tfloat32};
    return reach;
}

}  // namespace

void BulkOperands::view_as(const Array& tensor, int64_t first_byte, DType dtype, Shape shape) {
    view.buffer = std::make_shared<const Buffer>(Buffer{.name = tensor.buffer->name, .dtype = dtype});
    view.element_bits = storage_bits(dtype);
    view.elements = element_count(shape);
    view.base_byte = first_byte;
    view.shape = std::move(shape);
    map.tensor = view.buffer;
}

Place find_tensor(Block& block, Warp& warp, const BulkCopy& copy, BulkOperands& operands) {
    EncodedMap map;
    Address where = copy.global;
    where.site = copy.map_site;
    peek(block, warp, where, sizeof map, &map);
    check_encoding(block, warp, map, copy);
    for (uint64_t& stride : map.stride_bytes) {
        stride %= Bits{1} << tensor_shift;
    }
    warp.values[first_scratch_slot].fill(map.address);
    const Spot spot = find_spot(block, warp, {first_scratch_slot, 0, Space::global, copy.global.site}, 0);
    const Place place = place_at(block, warp, spot, copy.global.site, 0);
    const int64_t reach = describe_tensor(map, block.array(place), spot.byte, operands);
    if (const std::optional<Message> fault = machine::fault_of_map(operands.map, operands.view)) {
        refuse(Code::shape, block.current(warp).span,
               say("No tensor map can describe `{0}`: {1}.", operands.view.buffer->name, *fault));
    }
    machine::locate_uniform(block, warp, place, std::min(reach, int64_t{1} << tensor_shift),
                            machine::chunk_bytes);
    add_rows(block, warp, copy, map, operands.form);
    operands.form.rounds_to_tfloat32 &= dither_of(block.program) == nullptr;
    return place;
}

}  // namespace warpglass::flat
