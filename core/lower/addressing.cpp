#include "core/lower/addressing.h"

#include <algorithm>

#include "core/ir/bounds.h"
#include "core/ir/index.h"
#include "core/layout/authored.h"

namespace warpglass {
namespace {

// Past this, unrolling the fragment's loops would keep NVRTC busy for minutes.
constexpr int most_slots = 4096;

Expr as_signed(const Expr& index) {
    const bool is_small = index->dtype == DType::int32 || fits(index->bounds, DType::int32);
    return cast(index, is_small ? DType::int32 : DType::int64);
}

std::vector<Expr> as_int32(std::vector<Expr> indices) {
    for (Expr& index : indices) {
        index = cast(index, DType::int32);
    }
    return indices;
}

Expr row_major_index(const Lowering& lowering, const BufferRef& buffer, const std::vector<Expr>& indices) {
    int64_t most_elements = 1;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        most_elements = saturating_multiply(most_elements, extent_of(lowering, buffer, axis)->bounds.high);
    }
    const DType dtype = most_elements <= max_dynamic_size ? DType::int32 : DType::int64;
    Expr index = integer(0, dtype);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        index = index * cast(extent_of(lowering, buffer, axis), dtype) + cast(indices[axis], dtype);
    }
    return index;
}

Expr as_assumed(const Lowering& lowering, Expr size) {
    for (const auto& [scalar, known] : lowering.assumptions) {
        size = substitute(size, scalar, use(known));
    }
    return size;
}

Expr strided_index(const Lowering& lowering, const BufferRef& buffer, const std::vector<Expr>& indices) {
    const bool is_small = storage_of(buffer)->shape[0]->bounds.high <= max_dynamic_size;
    const DType dtype = is_small ? DType::int32 : DType::int64;
    Expr index = integer(0, dtype);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        index = index + cast(indices[axis], dtype) * cast(as_assumed(lowering, buffer->strides[axis]), dtype);
    }
    return index;
}

thread::Address staged(const Storage& storage, const Expr& index) {
    const int64_t stage_elements = size_bytes(*storage.memory) * 8 / storage.memory->element_bits;
    return {storage.lowered, storage.stage ? storage.stage * stage_elements + index : index};
}

}  // namespace

Expr extent_of(const Lowering& lowering, const BufferRef& buffer, size_t axis) {
    return as_assumed(lowering, buffer->shape[axis]);
}

Expr in_range(const Lowering& lowering, const BufferRef& buffer, const std::vector<Expr>& indices) {
    Expr inside = boolean(true);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        const Expr index = simplify(as_signed(indices[axis]));
        const Expr extent = extent_of(lowering, buffer, axis);
        if (index->bounds.low < 0) {
            inside = both(inside, binary(Op::less_equal, integer(0), index));
        }
        if (index->bounds.high >= extent->bounds.low) {
            inside = both(inside, less(index, extent));
        }
    }
    return inside;
}

bool is_provably_inside(const Lowering& lowering, const tile::Region& region) {
    std::vector<Expr> last = region.offsets;
    for (size_t axis = 0; axis < last.size(); ++axis) {
        last[axis] = last[axis] + (region.extents[axis] - 1);
    }
    return is_constant(
        both(in_range(lowering, region.buffer, region.offsets), in_range(lowering, region.buffer, last)), 1);
}

thread::Address address_of(const Lowering& lowering, const BufferRef& buffer,
                           const std::vector<Expr>& indices) {
    if (buffer->scope == Scope::global) {
        return {storage_of(buffer),
                (buffer->strides.empty() ? row_major_index : strided_index)(lowering, buffer, indices)};
    }
    const Storage& storage = lowering.storage.at(buffer);
    if (storage.memory) {
        return staged(storage, index_of(*storage.memory, as_int32(indices)));
    }
    return {storage.lowered, storage.registers ? slot_of(*storage.registers, as_int32(indices))
                                               : row_major_index(lowering, buffer, indices)};
}

thread::Address unswizzled_address_of(const Lowering& lowering, const BufferRef& buffer,
                                      const std::vector<Expr>& indices) {
    const Storage& storage = lowering.storage.at(buffer);
    return staged(storage, unswizzled_index_of(*storage.memory, as_int32(indices)));
}

Expr safe_value(const Lowering& lowering, const BufferRef& buffer) {
    const auto found = lowering.source.safe_values.find(buffer.get());
    return found == lowering.source.safe_values.end() ? constant(0, buffer->dtype)
                                                      : cast(found->second, buffer->dtype);
}

bool is_empty(const Buffer& buffer) {
    return std::any_of(buffer.shape.begin(), buffer.shape.end(),
                       [](const Expr& extent) { return is_constant(extent, 0); });
}

bool is_whole(const tile::Region& region) {
    for (size_t axis = 0; axis < region.extents.size(); ++axis) {
        if (!is_constant(region.offsets[axis], 0) ||
            !is_constant(region.buffer->shape[axis], region.extents[axis])) {
            return false;
        }
    }
    return true;
}

bool is_viewed(const Lowering& lowering, const BufferRef& buffer) {
    const auto& buffers = lowering.source.buffers;
    return buffer->alias_of || std::any_of(buffers.begin(), buffers.end(),
                                           [&](const BufferRef& other) { return other->alias_of == buffer; });
}

int register_budget(int block_threads) {
    // Registers are handed out to each quarter of a multiprocessor, eight at a time.
    const auto share = static_cast<int>(multiprocessor_registers / round_up(block_threads, warpgroup_size));
    return std::min(max_thread_registers, share / 8 * 8);
}

const tile::LayoutWish* layout_wish(const Lowering& lowering, const BufferRef& buffer) {
    const std::vector<tile::LayoutWish>& wishes = lowering.source.layouts;
    const auto found =
        std::find_if(wishes.rbegin(), wishes.rend(), [&](const auto& wish) { return wish.buffer == buffer; });
    return found == wishes.rend() ? nullptr : &*found;
}

std::optional<Message> why_not_in_pieces(const Lowering& lowering, const BufferRef& buffer, int bytes) {
    const int unit = std::max(bytes * 8 / storage_bits(buffer->dtype), 1);
    for (size_t axis = 0; axis < buffer->strides.size(); ++axis) {
        const Expr stride = as_assumed(lowering, buffer->strides[axis]);
        if (axis + 1 == buffer->strides.size() ? !is_constant(stride, 1) : !provably_multiple(stride, unit)) {
            return say("that needs aligned pieces of {0} bytes, and axis {1} of `{2}` has the stride {3}",
                       bytes, axis, buffer->name, to_text(stride));
        }
    }
    const auto storage = lowering.storage.find(buffer);
    if (storage != lowering.storage.end() && storage->second.memory) {
        if (const auto& order = storage->second.memory->authored; order && order->run < unit) {
            return say(
                "that needs aligned pieces of {0} bytes, and the layout given for `{1}` does not keep them "
                "so",
                bytes, buffer->name);
        }
    }
    return std::nullopt;
}

std::optional<Message> why_no_descriptor(const Lowering& lowering, const BufferRef& buffer) {
    const tile::LayoutWish* wish = layout_wish(lowering, buffer);
    if (wish == nullptr || buffer->scope != Scope::shared || authored_memory_layout(*wish).panel_bytes != 0) {
        return std::nullopt;
    }
    return say("it reads only its own swizzled panels, and line {0} gives `{1}` another layout",
               wish->span.line, buffer->name);
}

bool is_in_memory(const Lowering& lowering, const BufferRef& buffer) {
    return buffer->scope == Scope::global || lowering.storage.at(buffer).memory.has_value();
}

BufferRef make_buffer(std::string name, DType dtype, Scope scope, const Shape& shape, bool is_ours) {
    Buffer buffer{.name = std::move(name), .dtype = dtype, .scope = scope, .is_ours = is_ours};
    for (const int64_t extent : shape) {
        buffer.shape.push_back(
            integer(extent, fits({extent, extent}, DType::int32) ? DType::int32 : DType::int64));
    }
    return std::make_shared<const Buffer>(std::move(buffer));
}

void keep_in_registers(Lowering& lowering, const BufferRef& buffer, const RegisterLayout& layout) {
    ensure(covers_exactly(layout), "a fragment's layout covers it exactly");
    if (layout.slot_count() > most_slots) {
        refuse(Code::resources, buffer->span.line != 0 ? buffer->span : lowering.source.span,
               say("`{0}` needs {1} values in each thread, and a thread has {2} registers. Use a smaller "
                   "tile or more threads.",
                   buffer->name, layout.slot_count(), max_thread_registers));
    }
    lowering.fragment_homes.try_emplace(buffer, ThreadRange{layout.first_thread, layout.thread_count()});
    lowering.storage[buffer] = {make_buffer(buffer->name, buffer->dtype, Scope::local, {layout.slot_count()}),
                                layout};
}

void keep_in_shared(Lowering& lowering, const BufferRef& buffer, const MemoryLayout& layout, int stages) {
    const int64_t elements = size_bytes(layout) * 8 / layout.element_bits * stages;
    lowering.storage[buffer] = {
        make_buffer(buffer->name, buffer->dtype, Scope::shared, {elements},
                    buffer->is_ours && lowering.rules.barriers && lowering.rules.byte_ownership),
        std::nullopt, layout, stages};
}

BufferRef new_fragment(Lowering& lowering, std::string name, DType dtype, const RegisterLayout& layout) {
    BufferRef buffer = make_buffer(std::move(name), dtype, Scope::fragment, layout.shape);
    keep_in_registers(lowering, buffer, layout);
    return buffer;
}

BufferRef new_scratch(Lowering& lowering, std::string name, DType dtype, const Shape& shape) {
    BufferRef buffer = make_buffer(std::move(name), dtype, Scope::shared, shape, true);
    keep_in_shared(lowering, buffer, usual_memory_layout(lowering, shape, dtype));
    lowering.scratch.push_back(buffer);
    return buffer;
}

MemoryLayout usual_memory_layout(const Lowering& lowering, const Shape& shape, DType dtype) {
    const MemoryLayout panelled = panelled_layout(shape, storage_bits(dtype));
    const bool helps = lowering.rules.swizzle && panelled.swizzle_bytes() != 0 &&
                       shape[shape.size() - 2] % swizzle_rows == 0;
    return helps ? panelled : MemoryLayout{shape, storage_bits(dtype)};
}

}  // namespace warpglass
