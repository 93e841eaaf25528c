// The layouts that an author gives. That of a tensor changes its indices here; the others go to lowering.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"
#include "core/isa/target.h"

namespace warpglass::eval {
namespace {

constexpr int widest_swizzle_bytes = 128;
constexpr int narrowest_swizzle_bytes = 32;

// Far more than any chip holds. A layout is checked element by element.
constexpr int64_t most_elements = int64_t{1} << 20;

Value memory_layout(Call& call) {
    return call.in.make(Layout{.forward = call["forward_fn"], .sizes = one_or_many(call["shape"])});
}

Value fragment_layout(Call& call) {
    const int64_t replicas = call.integer("replicate");
    if (replicas < 1 || replicas > max_block_threads) {
        refuse_value(call.in, call["replicate"], say("a number of threads"));
    }
    if (!call.has("forward_fn") && !call.has("forward_thread_fn")) {
        call.fail(Code::evaluation, say("`T.Fragment` needs `forward_fn` or `forward_thread_fn`."));
    }
    return call.in.make(Layout{.forward = call["forward_fn"],
                               .sizes = one_or_many(call["shape"]),
                               .is_fragment = true,
                               .forward_thread = call["forward_thread_fn"],
                               .forward_index = call["forward_index_fn"],
                               .replicas = replicas});
}

const Buffer& buffer_of(Call& call) {
    return *region_value(call.in, operand_of(call, "buffer")).buffer;
}

// The widest swizzle up to `Most` whose panels divide a row, and a plain layout if none from `Least` does.
template <int Most, int Least = narrowest_swizzle_bytes>
Value swizzled_layout(Call& call) {
    const Buffer& buffer = buffer_of(call);
    const int64_t row_bits = as_integer(buffer.shape.back()).value_or(1) * storage_bits(buffer.dtype);
    int bytes = buffer.shape.size() < 2 ? 0 : Most;
    while (bytes >= Least && row_bits % (int64_t{bytes} * 8) != 0) {
        bytes /= 2;
    }
    if (Most == Least && bytes != Most) {
        call.fail(Code::shape, say("This swizzle needs rows that are a multiple of {0} bytes, and `{1}` has "
                                   "the shape {2}. Use `make_swizzled_layout`.",
                                   Most, buffer.name, shape_text(buffer.shape)));
    }
    return call.in.make(Layout{.swizzle_bytes = bytes >= Least ? bytes : 0});
}

Value mma_swizzled_layout(Call& call) {
    const bool is_smooth = call.flag("is_smooth");
    const Value swizzled = swizzled_layout<widest_swizzle_bytes, 2 * narrowest_swizzle_bytes>(call);
    return is_smooth ? call.in.make(Layout{.swizzle_bytes = 0}) : swizzled;
}

// The panel, the row, and the column within the panel.
Value swizzled_indices(Call& call) {
    const int bits = storage_bits(call.dtype("dtype"));
    const int64_t bytes = call.has("swizzle_bytes")
                              ? call.integer("swizzle_bytes")
                              : std::min<int64_t>(widest_swizzle_bytes, call.integer("row_size") * bits / 8);
    if (bytes < narrowest_swizzle_bytes || bytes > widest_swizzle_bytes || !is_power_of_two(bytes)) {
        call.fail(Code::shape, say("A swizzle is 32, 64 or 128 bytes wide, not {0}.", bytes));
    }
    const int64_t chunk = 128 / bits;
    const int64_t chunks = bytes / 16;
    const Expr row = call.index("row_idx");
    const Expr column = call.index("col_idx");
    const Expr moved = binary(Op::bit_xor, column / chunk % chunks, row % 8 / (8 / chunks));
    return call.in.tuple({call.in.symbolic(column / (chunk * chunks)), call.in.symbolic(row),
                          call.in.symbolic(moved * chunk + column % chunk)});
}

Value replicated_layout(Call& call) {
    static constexpr Builtin last{"thread", "*indices", [](Call& inner) { return inner.rest.back(); }};
    return call.in.make(
        Layout{.sizes = one_or_many(attribute_of(call.in, call["buffer"], "shape")),
               .is_fragment = true,
               .forward_thread = value_of_row(call.in, last),
               .replicas = std::clamp<int64_t>(call.integer("threads"), 1, max_block_threads)});
}

// The physical shape is the reach of each physical index.
void remap_tensor(Interpreter& in, const Value& tensor, const Layout& layout) {
    const BufferRef buffer = tensor.as<BufferValue>()->buffer;
    Values indices;
    for (const Expr& extent : buffer->shape) {
        if (!as_integer(extent) || layout.is_fragment || layout.forward.is_none() ||
            layout.sizes.size() != buffer->shape.size()) {
            in.fail(Code::unsupported,
                    say("The layout of the tensor `{0}` must be a `T.Layout` over its own fixed shape.",
                        buffer->name));
        }
        indices.push_back(in.symbolic(use(make_index("index", std::max<int64_t>(*as_integer(extent), 1)))));
    }
    Buffer physical{.name = in.builder->unique_name(buffer->name + "_stored"),
                    .dtype = buffer->dtype,
                    .span = in.statement};
    for (const Value& index : one_or_many(call_with(in, layout.forward, indices))) {
        physical.shape.push_back(
            to_expr(in, whole(saturating_add(simplify(to_index(in, index))->bounds.high, 1))));
    }
    const BufferRef stored = view_of(in, tensor, std::move(physical)).as<BufferValue>()->buffer;
    in.builder->remappings[buffer.get()] = {stored, layout.forward};
    if (const auto safe = in.builder->kernel.safe_values.find(buffer.get());
        safe != in.builder->kernel.safe_values.end()) {
        in.builder->kernel.safe_values[stored.get()] = safe->second;
    }
}

// Several indices are the axes of a row-major array, each as long as it reaches.
Expr flat_index(Interpreter& in, const Value& indices, const tile::AuthoredLayout& wish) {
    Expr flat = integer(0, DType::int64);
    for (const Value& part : one_or_many(indices)) {
        const Expr index = simplify(to_index(in, part));
        for_each_node(index, [&](const Expr& node) {
            const bool is_own =
                node->variable == wish.replica || std::ranges::count(wish.coordinates, node->variable) > 0;
            if (node->kind == ExprKind::load || (node->kind == ExprKind::variable && !is_own)) {
                in.fail(
                    Code::unsupported,
                    say("A layout is fixed at compile time, so it cannot depend on `{0}`.", to_text(node)));
            }
        });
        flat = flat * saturating_add(index->bounds.high, 1) + index;
        if (index->bounds.low < 0 || flat->bounds.high > most_elements) {
            in.fail(Code::shape, say("The index `{0}` of this layout must stay from 0 to {1}.",
                                     to_text(index), most_elements));
        }
    }
    return simplify(cast(simplify(flat), DType::int32));
}

void place_in_threads(Interpreter& in, const Layout& layout, const Values& indices,
                      tile::AuthoredLayout& wish) {
    Values with_replica = indices;
    if (layout.replicas > 1) {
        wish.replica = make_index("replica", layout.replicas);
        with_replica.push_back(in.symbolic(use(wish.replica)));
    }
    const Values places =
        !layout.forward.is_none()
            ? one_or_many(call_with(in, layout.forward, with_replica))
            : Values{call_with(in, layout.forward_thread, with_replica),
                     layout.forward_index.is_none() ? Value{} : call_with(in, layout.forward_index, indices)};
    if (places.size() != 2) {
        in.fail(Code::shape, say("The `forward_fn` of a fragment gives a thread and an index."));
    }
    wish.thread = flat_index(in, places[0], wish);
    wish.index = places[1].is_none() ? nullptr : flat_index(in, places[1], wish);
}

tile::AuthoredLayout wish_for(Interpreter& in, const BufferRef& buffer, const Layout& layout) {
    tile::AuthoredLayout wish{.buffer = buffer, .span = in.statement, .swizzle_bytes = layout.swizzle_bytes};
    if (layout.swizzle_bytes >= 0) {
        return wish;
    }
    const Shape shape = static_shape(*buffer);
    Shape given;
    Values indices;
    for (const Value& size : layout.sizes) {
        given.push_back(to_integer(in, size));
        wish.coordinates.push_back(
            make_index(std::string(1, static_cast<char>('i' + (indices.size() % 16))), given.back()));
        indices.push_back(in.symbolic(use(wish.coordinates.back())));
    }
    if (given != shape) {
        in.fail(Code::shape,
                say("This layout has the shape {0}, but `{1}` has the shape {2}. Make it over `{1}.shape`.",
                    shape_text(given), buffer->name, shape_text(shape)));
    }
    if (element_count(shape) * layout.replicas > most_elements) {
        in.fail(Code::resources,
                say("A buffer of shape {0} is far too large for the chip. Work on smaller tiles.",
                    shape_text(shape)));
    }
    if (layout.is_fragment) {
        place_in_threads(in, layout, indices, wish);
    } else {
        wish.index = flat_index(in, call_with(in, layout.forward, indices), wish);
    }
    return wish;
}

void annotate(Interpreter& in, const Value& key, const Layout& layout) {
    const BufferRef buffer = key.as<BufferValue>()->buffer;
    if (buffer->scope == Scope::global) {
        remap_tensor(in, key, layout);
    } else if (buffer->scope == (layout.is_fragment ? Scope::fragment : Scope::shared)) {
        in.builder->kernel.layouts.push_back(wish_for(in, buffer, layout));
    } else {
        in.note_unused(
            say("This layout is not used for `{0}`: a fragment takes a `T.Fragment`, and shared memory a "
                "`T.Layout` or a named swizzle.",
                buffer->name));
    }
}

Value annotated_layouts(Call& call) {
    call.in.builder->require_kernel(call.row.name);
    const Value layouts = call["layout_map"];
    for (const Value& key : items_of(call.in, layouts)) {
        const Value layout = item_of(call.in, layouts, key);
        if (key.kind != Kind::buffer || layout.kind != Kind::layout) {
            refuse_value(call.in, key.kind != Kind::buffer ? key : layout,
                         say("a whole buffer and its layout"));
        }
        annotate(call.in, key, *layout.as<Layout>());
    }
    return {};
}

constexpr auto layout_rows = std::to_array<Builtin>({
    {"annotate_layout", "layout_map", annotated_layouts,
     "Gives tensors, shared buffers and fragments these layouts."},
    {"Layout", "shape, forward_fn", memory_layout,
     "Describes a layout by a function from logical indices to stored ones."},
    {"Fragment", "shape, forward_fn=None, forward_thread_fn=None, replicate=1, forward_index_fn=None",
     fragment_layout, "Describes which thread holds each element of a fragment, and where among its own."},
});

constexpr std::string_view swizzle_signature = "buffer, *values, **options";

constexpr auto named_rows = std::to_array<Builtin>({
    {"tilelang.make_swizzled_layout", swizzle_signature, swizzled_layout<widest_swizzle_bytes>},
    {"tilelang.make_wgmma_swizzled_layout", swizzle_signature, swizzled_layout<widest_swizzle_bytes>},
    {"tilelang.make_tcgen05mma_swizzled_layout", swizzle_signature, swizzled_layout<widest_swizzle_bytes>},
    {"tilelang.make_mma_swizzle_layout", "buffer, is_smooth=False", mma_swizzled_layout},
    {"tilelang.make_full_bank_swizzled_layout", "buffer", swizzled_layout<128, 128>},
    {"tilelang.make_half_bank_swizzled_layout", "buffer", swizzled_layout<64, 64>},
    {"tilelang.make_quarter_bank_swizzled_layout", "buffer", swizzled_layout<32, 32>},
    {"tilelang.get_swizzle_layout", "row_idx, col_idx, row_size, dtype, swizzle_bytes=None",
     swizzled_indices},
    {"tilelang.make_linear_layout", "buffer", swizzled_layout<0>},
    {"tilelang.make_fully_replicated_layout_fragment", "buffer, threads", replicated_layout},
});

}  // namespace

Builtins layout_builtins() {
    return layout_rows;
}

Builtins named_layouts() {
    return named_rows;
}

}  // namespace warpglass::eval
