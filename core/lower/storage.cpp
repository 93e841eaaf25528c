#include "core/lower/storage.h"

#include <algorithm>

#include "core/ir/bounds.h"
#include "core/ir/index.h"

namespace warpglass {
namespace {

// Past this, unrolling the fragment's loops would keep NVRTC busy for minutes.
constexpr int most_slots = 4096;

std::vector<Expr> as_int32(std::vector<Expr> indices) {
    for (Expr& index : indices) {
        index = cast(index, DType::int32);
    }
    return indices;
}

Expr row_major_index(const tile::Kernel& kernel, const BufferRef& buffer, const std::vector<Expr>& indices) {
    int64_t most_elements = 1;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        most_elements = saturating_multiply(most_elements, extent_of(kernel, buffer, axis)->bounds.high);
    }
    const DType dtype = most_elements <= max_dynamic_size ? DType::int32 : DType::int64;
    Expr index = integer(0, dtype);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        index = index * cast(extent_of(kernel, buffer, axis), dtype) + cast(indices[axis], dtype);
    }
    return index;
}

Expr strided_index(const tile::Kernel& kernel, const BufferRef& buffer, const std::vector<Expr>& indices) {
    const bool is_small = storage_of(buffer)->shape[0]->bounds.high <= max_dynamic_size;
    const DType dtype = is_small ? DType::int32 : DType::int64;
    Expr index = integer(0, dtype);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        index = index + cast(indices[axis], dtype) * cast(as_assumed(kernel, buffer->strides[axis]), dtype);
    }
    return index;
}

}  // namespace

bool is_in_memory(const tile::Kernel& kernel, const BufferRef& buffer) {
    return buffer->scope == Scope::global || kernel.storage.at(buffer).memory.has_value();
}

Expr position_of(const tile::Kernel& kernel, const BufferRef& buffer, const std::vector<Expr>& indices) {
    if (buffer->scope == Scope::global) {
        return (buffer->strides.empty() ? row_major_index : strided_index)(kernel, buffer, indices);
    }
    const Storage& storage = kernel.storage.at(buffer);
    if (storage.memory) {
        return index_of(*storage.memory, as_int32(indices));
    }
    return storage.registers ? slot_of(*storage.registers, as_int32(indices))
                             : row_major_index(kernel, buffer, indices);
}

Expr unswizzled_position_of(const tile::Kernel& kernel, const BufferRef& buffer,
                            const std::vector<Expr>& indices) {
    return unswizzled_index_of(*kernel.storage.at(buffer).memory, as_int32(indices));
}

int64_t shared_bytes_of(const Storage& storage) {
    return storage.memory ? size_bytes(*storage.memory) * storage.stages : 0;
}

const tile::AuthoredLayout* authored_layout(const tile::Kernel& kernel, const BufferRef& buffer) {
    const auto found = std::find_if(kernel.layouts.rbegin(), kernel.layouts.rend(),
                                    [&](const auto& layout) { return layout.buffer == buffer; });
    return found == kernel.layouts.rend() ? nullptr : &*found;
}

std::optional<Message> why_not_in_pieces(const tile::Kernel& kernel, const BufferRef& buffer, int bytes) {
    const int unit = std::max(bytes * 8 / storage_bits(buffer->dtype), 1);
    for (size_t axis = 0; axis < buffer->strides.size(); ++axis) {
        const Expr stride = as_assumed(kernel, buffer->strides[axis]);
        if (axis + 1 == buffer->strides.size() ? !is_constant(stride, 1) : !provably_multiple(stride, unit)) {
            return say("that needs aligned pieces of {0} bytes, and axis {1} of `{2}` has the stride {3}",
                       bytes, axis, buffer->name, to_text(stride));
        }
    }
    const auto storage = kernel.storage.find(buffer);
    if (storage != kernel.storage.end() && storage->second.memory) {
        if (const auto& order = storage->second.memory->authored; order && order->run < unit) {
            return say(
                "that needs aligned pieces of {0} bytes, and the layout given for `{1}` does not keep them "
                "so",
                bytes, buffer->name);
        }
    }
    return std::nullopt;
}

BufferRef make_buffer(std::string name, DType dtype, Scope scope, const Shape& shape, bool is_ours,
                      Span span) {
    Buffer buffer{.name = std::move(name), .dtype = dtype, .scope = scope, .span = span, .is_ours = is_ours};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(
            integer(extent, fits({extent, extent}, DType::int32) ? DType::int32 : DType::int64));
    }
    return std::make_shared<const Buffer>(std::move(buffer));
}

void keep_in_registers(tile::Kernel& kernel, const BufferRef& buffer, const RegisterLayout& layout) {
    ensure(covers_exactly(layout), "a fragment's layout covers it exactly");
    if (layout.slot_count() > most_slots) {
        refuse(Code::resources, buffer->span.line != 0 ? buffer->span : kernel.span,
               say("`{0}` needs {1} values in each thread, and a thread has {2} registers. Use a smaller "
                   "tile or more threads.",
                   buffer->name, layout.slot_count(), max_thread_registers));
    }
    Storage& storage = kernel.storage[buffer];
    storage.holders = storage.holders.value_or(ThreadRange{layout.first_thread, layout.thread_count()});
    storage.registers = layout;
}

BufferRef new_fragment(tile::Kernel& kernel, std::string name, DType dtype, const RegisterLayout& layout) {
    BufferRef buffer = make_buffer(std::move(name), dtype, Scope::fragment, layout.shape);
    keep_in_registers(kernel, buffer, layout);
    return buffer;
}

BufferRef new_scratch(tile::Kernel& kernel, const Rules& rules, std::string name, DType dtype,
                      const Shape& shape) {
    BufferRef buffer = make_buffer(std::move(name), dtype, Scope::shared, shape, true);
    kernel.storage[buffer].memory = usual_memory_layout(rules, shape, dtype);
    return buffer;
}

BufferRef new_barriers(tile::Kernel& kernel, std::string name, const std::vector<int>& arrive_counts,
                       Span span) {
    Buffer barriers =
        *make_buffer(std::move(name), DType::uint64, Scope::barrier, {std::ssize(arrive_counts)}, true, span);
    barriers.arrive_counts = arrive_counts;
    const BufferRef& buffer =
        kernel.buffers.emplace_back(std::make_shared<const Buffer>(std::move(barriers)));
    kernel.storage[buffer] = {};
    return buffer;
}

MemoryLayout usual_memory_layout(const Rules& rules, const Shape& shape, DType dtype) {
    const MemoryLayout swizzled = swizzled_layout(shape, storage_bits(dtype));
    const bool helps =
        rules.swizzle && swizzled.swizzle_bytes() != 0 && shape[shape.size() - 2] % swizzle_rows == 0;
    return helps ? swizzled : MemoryLayout{shape, storage_bits(dtype)};
}

tile::Statement part_of(const tile::Statement& origin, tile::Node node) {
    return {.node = std::move(node), .span = origin.span, .step = origin.step};
}

}  // namespace warpglass
