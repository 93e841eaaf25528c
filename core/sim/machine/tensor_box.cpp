#include "core/sim/machine/tensor_box.h"

#include <algorithm>

#include "core/isa/descriptors.h"

namespace warpglass::machine {
namespace {

constexpr int chunk_bits = chunk_bytes * 8;

const Array& tensor_of(const Block& block, const op::TensorCopy& copy) {
    return copy.view != nullptr ? *copy.view : block.array(copy.tensor);
}

int64_t row_count(const op::TensorCopy& copy) {
    const BoxForm& form = form_of(copy);
    return form.rows.empty() ? element_count(copy.map->box) / copy.map->box.back() : std::ssize(form.rows);
}

std::optional<int64_t> start_of_row(const Array& tensor, const PendingBox& box, int64_t row) {
    const Shape& sides = box.copy->map->box;
    int64_t start = 0;
    int64_t stride = ceil_div(tensor.shape.back() * tensor.element_bits, 8);
    for (size_t axis = sides.size() - 1; axis-- > 0;) {
        const int64_t coordinate = box.corner[axis] + (row % sides[axis]);
        if (coordinate < 0 || coordinate >= tensor.shape[axis]) {
            return std::nullopt;
        }
        stride = tensor.strides.empty() ? stride : tensor.strides[axis] * tensor.element_bits / 8;
        start += coordinate * stride;
        row /= sides[axis];
        stride *= tensor.shape[axis];
    }
    return start;
}

}  // namespace

// Sub-byte tensors are mapped as bytes.
std::optional<Message> fault_of_map(const thread::TensorMap& map, const Array& tensor) {
    const Shape& shape = tensor.shape;
    if (shape.empty() || std::ssize(shape) > tensor_map_most_axes || map.box.size() != shape.size()) {
        return say("it has {0} axes and the box has {1}; both must have the same, from 1 to 5", shape.size(),
                   map.box.size());
    }
    if (tensor.elements == 0) {
        return say("it is empty");
    }
    const int64_t pitch_bits = shape.back() * tensor.element_bits;
    if (shape.size() > 1 && tensor.strides.empty() && pitch_bits % chunk_bits != 0) {
        return say("its rows of {0} elements are no multiple of 16 bytes", shape.back());
    }
    for (size_t axis = 0; axis + 1 < tensor.strides.size(); ++axis) {
        if (tensor.strides[axis] * tensor.element_bits % chunk_bits != 0) {
            return say("its stride of {0} elements is no multiple of 16 bytes", tensor.strides[axis]);
        }
    }
    const int64_t row_bits = map.box.back() * tensor.element_bits;
    Shape sides = map.box;
    sides.back() = row_bits / std::max(tensor.element_bits, 8);
    const auto [shortest, longest] = std::minmax_element(sides.begin(), sides.end());
    if (*shortest < 1 || *longest > tensor_map_longest_side) {
        return say("a side of the box is not between 1 and 256");
    }
    if (row_bits % chunk_bits != 0) {
        return say("the box's rows of {0} elements are no multiple of 16 bytes", map.box.back());
    }
    if (map.swizzle_bytes != 0 && row_bits / 8 != map.swizzle_bytes) {
        return say("the box's rows have {0} bytes and its swizzle {1}", row_bits / 8, map.swizzle_bytes);
    }
    return std::nullopt;
}

const BoxForm& form_of(const op::TensorCopy& copy) {
    static const BoxForm plain;
    return copy.form != nullptr ? *copy.form : plain;
}

int64_t box_bytes(const op::TensorCopy& copy) {
    return ceil_div(row_count(copy) * copy.map->box.back() * storage_bits(copy.map->tensor->dtype), 8);
}

void check_box(const Block& block, const PendingBox& box) {
    const Array& tensor = tensor_of(block, *box.copy);
    const std::string& name = tensor.buffer->name;
    const Span span = block.span(box.copy->tensor);
    if (const std::optional<Message> fault = fault_of_map(*box.copy->map, tensor)) {
        refuse(box.copy->view != nullptr ? Code::shape : Code::internal, span,
               say("No tensor map can describe `{0}`: {1}.", name, *fault));
    }
    ensure(box.corner.size() == tensor.shape.size(), "a TensorCopy has one coordinate for each axis");
    const auto who = [&] {
        return block.in_this_block(say("thread {0}", block.program.own_thread(box.thread)));
    };
    if (box.corner.back() * tensor.element_bits % chunk_bits != 0) {
        refuse(Code::out_of_bounds, span,
               say("A TMA box must start on a multiple of 16 bytes along the last axis of `{0}`, but that of "
                   "{1} starts at {2}.",
                   name, who(), box.corner.back()));
    }
    const int64_t lowest = *std::min_element(box.corner.begin(), box.corner.end());
    if (!box.copy->barrier && lowest < 0) {
        refuse(Code::out_of_bounds, span,
               say("A TMA store cannot start before `{0}` does, but that of {1} has the coordinate {2}.",
                   name, who(), lowest));
    }
}

std::vector<BoxChunk> chunks_of(const Block& block, const PendingBox& box) {
    const thread::TensorMap& map = *box.copy->map;
    const Array& tensor = tensor_of(block, *box.copy);
    const Array& shared = block.array(box.copy->shared);
    const int64_t row_bytes = map.box.back() * tensor.element_bits / 8;
    const int64_t pitch_bytes = ceil_div(tensor.shape.back() * tensor.element_bits, 8);
    const BoxForm& form = form_of(*box.copy);
    const int64_t first_byte = box.corner.back() * tensor.element_bits / chunk_bits * form.packed_bytes;
    const int64_t rows = row_count(*box.copy);
    std::vector<BoxChunk> chunks;
    chunks.reserve(rows * row_bytes / chunk_bytes);
    for (int64_t row = 0; row < rows; ++row) {
        const std::optional<int64_t> start =
            form.rows.empty() ? start_of_row(tensor, box, row) : form.rows[row];
        for (int64_t offset = 0; offset < row_bytes; offset += chunk_bytes) {
            const int64_t along = first_byte + (offset / chunk_bytes * form.packed_bytes);
            const int64_t left = start && along >= 0 ? pitch_bytes - along : 0;
            const int64_t plain = box.shared_byte + (row * row_bytes) + offset;
            const int64_t byte =
                form.has_wide_atoms ? swizzled_widely(plain) : swizzled(plain, map.swizzle_bytes);
            if (byte < shared.base_byte || (byte - shared.base_byte) * 8 >= shared.bits) {
                refuse(Code::out_of_bounds, block.span(box.copy->shared),
                       say("The swizzle takes a TMA box out of `{0}`. Align it to {1} bytes.",
                           shared.buffer->name, map.swizzle_bytes * 8));
            }
            chunks.push_back({.shared_byte = byte,
                              .global_byte = tensor.base_byte + start.value_or(0) + along,
                              .inside = static_cast<int>(std::clamp<int64_t>(left, 0, form.packed_bytes))});
        }
    }
    return chunks;
}

}  // namespace warpglass::machine
