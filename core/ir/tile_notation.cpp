// The forms of values and declarations.
#include "core/ir/tile_notation.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::tile {
namespace {

void describe_axes(Notation& io, std::vector<Var>& axes, const Shape& shape) {
    io.list(axes, "]", [&](Var& axis) {
        std::string name = axis ? axis->name : "";
        const auto at = static_cast<size_t>(&axis - axes.data());
        io(name);
        io.require(at < shape.size(), "]");
        io.bind(axis, *make_index(name, shape[at]));
    });
}

void describe_owners(Notation& io, const char* opening, std::optional<RegisterLayout>& layout,
                     const Buffer& buffer) {
    if (io.maybe(layout.has_value(), opening)) {
        layout = layout.value_or(RegisterLayout{static_shape(buffer)});
        io.list(layout->threads, ")");
        io.option(" from ", layout->first_thread);
        io(", slots(");
        io.list(layout->slots, ")");
    }
}

void describe_order(Notation& io, std::optional<MemoryLayout>& layout, const Buffer& buffer) {
    const auto opens = [&](bool is_so, const char* words) {
        const bool is_there = io.maybe(is_so, words);
        if (is_there && !layout) {
            layout = MemoryLayout{static_shape(buffer), storage_bits(buffer.dtype)};
        }
        return is_there;
    };
    if (opens(layout && layout->authored, ", ordered [")) {
        AuthoredOrder& order = layout->authored ? *layout->authored : layout->authored.emplace();
        describe_axes(io, order.coordinates, layout->shape);
        io(" -> ", order.index, " of ", order.elements, " in runs of ", order.run);
    } else if (opens(layout && layout->atom_bytes != 0, ", swizzle=")) {
        io(layout->atom_bytes);
    } else {
        opens(layout.has_value(), ", row-major");
    }
}

void describe_storage(Notation& io, Storage& storage, const Buffer& buffer) {
    io.option(", in ", storage.holders);
    describe_owners(io, ", threads(", storage.registers, buffer);
    describe_owners(io, ", lanes(", storage.tensor_memory, buffer);
    describe_order(io, storage.memory, buffer);
    io.option(", stages=", storage.stages, 1);
    io.option(", offset=", storage.offset);
}

void describe_layout(Notation& io, AuthoredLayout& layout) {
    io("layout of ", layout.buffer, "[");
    describe_axes(io, layout.coordinates, static_shape(*layout.buffer));
    io(":");
    io.option(" thread ", layout.thread);
    io.option(" index ", layout.index);
    io.option(" swizzle ", layout.swizzle_bytes, -1);
}

void describe_safe_values(Notation& io, Kernel& kernel, const std::vector<BufferRef>& buffers) {
    std::vector<std::pair<BufferRef, Expr>> values;
    for (const BufferRef& buffer : buffers) {
        if (kernel.safe_values.contains(buffer.get())) {
            values.emplace_back(buffer, kernel.safe_values.at(buffer.get()));
        }
    }
    std::ranges::sort(values, {}, [](const auto& value) { return value.first->name; });
    io.lines(values, [&](auto& value) {
        io("outside ", value.first, ": ", value.second);
        kernel.safe_values[value.first.get()] = value.second;
    });
}

void describe_assumption(Notation& io, std::pair<Var, Var>& assumption) {
    Expr scalar = assumption.first ? use(assumption.first) : nullptr;
    io("assume ", scalar);
    io.require(scalar->variable != nullptr, "a scalar");
    Variable known = assumption.second ? *assumption.second : *scalar->variable;
    io(" is a multiple of ", known.multiple_of, " from ", known.bounds.low);
    assumption.first = scalar->variable;
    io.bind(assumption.second, known);
}

void describe_ring(Notation& io, Kernel& kernel, Ring& ring, size_t number) {
    std::string name = io.reads() ? "" : ring_name(kernel, number);
    io(name, ": ring of (");
    io.list(ring.buffers, ")");
    io.option(", stages=", ring.stages, 1);
    io.option(", tma_loads=", ring.tma_loads);
    io.option(", full=", ring.full);
    io.option(", empty=", ring.empty);
    io.option(", threads_an_arrival=", ring.threads_an_arrival, 1);
    io.flag(", multicast", ring.is_multicast);
    io.flag(", reused", ring.is_reused);
    io.option(", transposing ring ", ring.transposes);
    io.require(!ring.buffers.empty(), "a buffer");
}

void describe_tile_order(Notation& io, Kernel& kernel) {
    TileOrder order = kernel.tile_order.value_or(TileOrder{});
    std::string name = order.tile ? order.tile->name : "";
    io(name, ": one of ", order.tiles, " tiles");
    io.bind(order.tile, *make_index(name, std::clamp<int64_t>(order.tiles->bounds.high, 1, max_grid_x)));
    io(", at (", order.indices[0], ", ", order.indices[1], ", ", order.indices[2], ")");
    io.flag(", persistent", order.persistent);
    kernel.tile_order = std::move(order);
}

void describe_heading(Notation& io, Kernel& kernel) {
    io.place(kernel.span);
    io("with kernel(", kernel.grid[0], ", ", kernel.grid[1], ", ", kernel.grid[2],
       ", threads=", kernel.threads);
    io.option(", panel_size=", kernel.panel_size);
    io.option(", cluster=", kernel.cluster_size, 1);
    io.flag(", fast_math=True", kernel.fast_math);
    io.option(", resident_blocks=", kernel.resident_blocks);
    for (size_t axis = 0; axis < kernel.grid.size(); ++axis) {
        Var& index = kernel.block_indices.at(axis);
        std::string name = index ? index->name : "_";
        io(axis == 0 ? ") as (" : ", ", name);
        io.bind(index,
                *make_index(name, std::clamp<int64_t>(kernel.grid.at(axis)->bounds.high, 1, max_grid_x)));
    }
    io(")");
    io.bind(kernel.thread_index, *make_index(thread_index_name, kernel.threads));
}

// No list has them, since they own no memory.
std::vector<BufferRef> views_of_tensors(const Kernel& kernel) {
    std::vector<BufferRef> views;
    for (const Access& access : all_accesses(kernel.body)) {
        if (access.buffer->scope == Scope::global && access.buffer->alias_of &&
            std::ranges::count(views, access.buffer) == 0) {
            views.push_back(access.buffer);
        }
    }
    return views;
}

void describe_contents(Notation& io, Kernel& kernel, std::vector<BufferRef> buffers) {
    io.lines(kernel.assumptions, [&](auto& assumption) { describe_assumption(io, assumption); });
    std::vector<BufferRef> declared = views_of_tensors(kernel);
    append(declared, kernel.buffers);
    io.lines(declared, [&](BufferRef& buffer) { describe(io, &kernel, buffer); });
    append(buffers, declared);
    std::erase_if(declared, [](const BufferRef& buffer) { return buffer->scope == Scope::global; });
    kernel.buffers = std::move(declared);
    io.lines(kernel.layouts, [&](AuthoredLayout& layout) { describe_layout(io, layout); });
    describe_safe_values(io, kernel, buffers);
    size_t rings = 0;
    io.lines(kernel.rings, [&](Ring& ring) { describe_ring(io, kernel, ring, rings++); });
    io.line(kernel.tile_order.has_value(), [&] { describe_tile_order(io, kernel); });
    io.line(kernel.cluster_rank != nullptr, [&] {
        std::string name = kernel.cluster_rank ? kernel.cluster_rank->name : "";
        io(name, ": rank in the cluster");
        io.bind(kernel.cluster_rank, *make_index(name, kernel.cluster_size));
    });
    describe(io, kernel, kernel.body);
}

}  // namespace

void Notation::part(int& value) {
    int64_t wide = value;
    number(wide);
    value = static_cast<int>(wide);
}

void Notation::part(DType& dtype) {
    std::string word(name_of(dtype));
    name(word);
    require(find_dtype(word).has_value(), "a dtype");
    dtype = find_dtype(word).value();
}

// "A[i * 64 :+ 64, 0 :+ 32]" gives each axis's offset and extent. A whole buffer is its name.
void Notation::part(Region& region) {
    buffer(region.buffer);
    const std::vector<Expr>& shape = region.buffer->shape;
    bool is_whole = region.offsets.size() == shape.size();
    std::vector<std::pair<Expr, int64_t>> axes;
    for (size_t axis = 0; axis < region.offsets.size(); ++axis) {
        axes.emplace_back(region.offsets[axis], region.extents.at(axis));
        is_whole = is_whole && is_constant(region.offsets[axis], 0) &&
                   is_constant(shape[axis], region.extents[axis]);
    }
    if (!maybe(!is_whole, "[")) {
        require(
            std::ranges::all_of(shape, [](const Expr& extent) { return extent->kind == ExprKind::constant; }),
            "[");
        region = whole(region.buffer);
        return;
    }
    region = {region.buffer};
    list(axes, "]", [&](auto& axis) {
        part(axis.first);
        option(" :+ ", axis.second, 1);
        region.offsets.push_back(axis.first);
        region.extents.push_back(axis.second);
    });
}

void Notation::part(BarrierSlot& slot) {
    (*this)(slot.barriers, "[", slot.index, "]");
}

void Notation::part(ThreadRange& threads) {
    int last = threads.first + threads.count - 1;
    (*this)("threads ", threads.first, " to ", last);
    threads.count = last - threads.first + 1;
}

// "8 x 2 on axis 1": eight steps, each of two elements along that axis.
void Notation::part(Digit& digit) {
    part(digit.extent);
    if (!maybe(digit.axis == Digit::replica, " replicas")) {
        (*this)(" x ", digit.stride, " on axis ", digit.axis);
    }
}

std::string ring_name(const Kernel& kernel, size_t ring) {
    const auto name_of = [](const Ring& each) { return each.buffers.front()->name; };
    const auto earlier =
        std::ranges::count(std::span(kernel.rings).first(ring), name_of(kernel.rings[ring]), name_of);
    return name_of(kernel.rings[ring]) + "_ring" + (earlier == 0 ? "" : std::to_string(earlier + 1));
}

void describe(Notation& io, Kernel* kernel, BufferRef& buffer) {
    Buffer fields = buffer ? *buffer : Buffer{};
    io(fields.name, ": ");
    io.choice(fields.scope, scope_names);
    io(" ", fields.dtype, "[");
    io.list(fields.shape, "]");
    io.option(" view of ", fields.alias_of);
    if (io.maybe(!fields.arrive_counts.empty(), " after ")) {
        io.list(fields.arrive_counts, " arrivals");
    }
    if (io.maybe(!fields.strides.empty(), " with strides (")) {
        io.list(fields.strides, ")");
    }
    io.option(", a pointer for each ", fields.pointee_pitch);
    io.flag(", may overlap", fields.may_overlap);
    io.flag(", ours", fields.is_ours);
    if (kernel == nullptr || fields.scope == Scope::global) {
        io.bind(buffer, std::move(fields));
        return;
    }
    Storage storage = buffer && kernel->storage.contains(buffer) ? kernel->storage.at(buffer) : Storage{};
    describe_storage(io, storage, fields);
    io.bind(buffer, std::move(fields));
    kernel->storage[buffer] = std::move(storage);
}

void describe(Notation& io, Program& program) {
    io("program ");
    io.until(program.name, ":");
    io.indented(
        [&] {
            io.lines(program.tensors, [&](BufferRef& tensor) { describe(io, nullptr, tensor); });
            for (const ForeignSource& source : program.foreign_sources) {
                io.line(true, [&] {
                    io.maybe(true, std::to_string(source.text.size()) + " bytes of C from line " +
                                       std::to_string(source.span.line));
                });
            }
            io.lines(program.scalars, [&](Var& scalar) {
                Variable fields = scalar ? *scalar : Variable{};
                io(fields.name, ": ", fields.dtype);
                io.bind(scalar, *make_variable(fields.name, fields.dtype));
            });
            io.lines(program.kernels, [&](Kernel& kernel) {
                describe_heading(io, kernel);
                io.indented([&] { describe_contents(io, kernel, program.tensors); }, false);
            });
        },
        false);
}

}  // namespace warpglass::tile
