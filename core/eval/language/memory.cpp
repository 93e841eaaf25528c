// Tensors, on-chip buffers and views of them.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/device/vectors.h"
#include "core/eval/kernels/trace.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// Far more than any chip holds; the exact limits are the target's, and are checked with it.
constexpr int64_t max_on_chip_elements = int64_t{1} << 24U;
constexpr size_t max_rank = 16;

Buffer described_buffer(Call& call, const Value& shape, Scope scope) {
    Buffer buffer{.name = "buffer", .scope = scope, .span = call.in.statement};
    read_shape(call.in, buffer, shape);
    if (is_pointer_type(call["dtype"])) {
        call.in.fail(Code::unsupported, say("Only an argument of one axis can hold pointers."));
    }
    buffer.dtype = call.dtype("dtype");
    buffer.dtype_origin = origin_of(call["dtype"]);
    return buffer;
}

void require_fixed_shape(Call& call, const Buffer& buffer) {
    for (size_t axis = 0; axis < buffer.shape.size(); ++axis) {
        if (as_integer(buffer.shape[axis]).value_or(0) < 1) {
            call.fail(Code::shape, say("An on-chip buffer's sizes are fixed at compile time and at least 1, "
                                       "but this shape is {0}. Use a tile of a fixed size.",
                                       shape_text(buffer.shape)));
        }
    }
    if (element_count(static_shape(buffer)) > max_on_chip_elements) {
        call.fail(Code::resources,
                  say("A buffer of shape {0} is far too large for the chip. Work on smaller tiles.",
                      shape_text(buffer.shape)));
    }
}

Value allocated(Call& call, Buffer buffer) {
    if (buffer.scope != Scope::global) {
        call.in.builder->require_kernel(call.row.name);
        require_fixed_shape(call, buffer);
    } else if (!call.in.builder->tracing) {
        call.fail(Code::unsupported,
                  say("`T.{0}` must stand in a `@T.prim_func` or `@tilelang.jit` function.", call.row.name));
    } else {
        buffer.name = call.in.builder->unique_name("output");
    }
    return call.in.make(BufferValue{call.in.builder->allocate(std::move(buffer))});
}

Scope scope_named(Call& call) {
    constexpr auto scopes =
        std::to_array<std::pair<std::string_view, Scope>>({{"global", Scope::global},
                                                           {"shared", Scope::shared},
                                                           {"shared.dyn", Scope::shared},
                                                           {"shared.tmem", Scope::tensor_memory},
                                                           {"local.fragment", Scope::fragment},
                                                           {"local", Scope::local}});
    const std::string name = call.text("scope");
    for (const auto& [spelling, scope] : scopes) {
        if (spelling == name) {
            return scope;
        }
    }
    call.in.fail(Code::unsupported,
                 say("The scope `{0}` is not supported. Use global, shared, local.fragment or local.", name));
}

// Of the dtype's scalars, with a vector's lanes along the last axis.
Buffer spread(Buffer buffer, const VectorType& type) {
    buffer.dtype = type.dtype;
    buffer.shape.back() = simplify(buffer.shape.back() * type.lanes);
    buffer.shape_origins.clear();
    return buffer;
}

Value allocation(Call& call) {
    const Scope scope = scope_named(call);
    if (const auto type = vector_type_in(call["dtype"]); type && scope != Scope::global) {
        Buffer buffer{.name = "buffer", .scope = scope, .span = call.in.statement};
        read_shape(call.in, buffer, call["shape"]);
        return vector_buffer(call.in, allocated(call, spread(std::move(buffer), *type)), type->lanes);
    }
    return allocated(call, described_buffer(call, call["shape"], scope));
}

Value declared_buffer(Call& call) {
    if (!call.has("data")) {
        return allocation(call);
    }
    const Scope scope = scope_named(call);
    const Value view = view_of(call.in, call["data"], described_buffer(call, call["shape"], scope));
    // As in TVM, the memory decides the scope where none is named.
    if (call.span_of("scope") && view.as<BufferValue>()->buffer->scope != scope) {
        refuse_value(call.in, call["scope"], say("the scope that `data` is in"));
    }
    return view;
}

// T.empty((M, N), dtype) and T.empty(M, N, dtype=dtype).
Value empty_tensor(Call& call) {
    Values sizes = call.rest;
    const bool ends_in_dtype = sizes.size() == 2 && dtype_in(sizes.back());
    const Value dtype = ends_in_dtype ? sizes.back() : Value{};
    sizes.resize(sizes.size() - (ends_in_dtype ? 1 : 0));
    Buffer buffer = described_buffer(call,
                                     sizes.size() == 1 || (sizes.size() == 2 && sizes[1].kind == Kind::opaque)
                                         ? sizes[0]
                                         : call.in.tuple(sizes),
                                     Scope::global);
    for (const Value& size : sizes) {
        require_known(call.in, size);
    }
    if (ends_in_dtype) {
        buffer.dtype = to_dtype(call.in, dtype);
        buffer.dtype_origin = origin_of(dtype);
    }
    return allocated(call, std::move(buffer));
}

// Row-major strides are left out. Along an axis of one element, any stride is as good as another.
void read_strides(Call& call, Buffer& buffer) {
    const Values strides = one_or_many(call["strides"]);
    if (strides.size() != buffer.shape.size()) {
        call.in.fail(Code::shape, say("This tensor has {0} axes, but {1} strides. Give one for each.",
                                      buffer.shape.size(), strides.size()));
    }
    buffer.strides.resize(strides.size());
    Expr dense = integer(1, DType::int64);
    bool is_dense = true;
    for (size_t axis = strides.size(); axis-- > 0; dense = dense * buffer.shape[axis]) {
        const Expr stride = simplify(to_index(call.in, strides[axis]));
        if (stride->bounds.high < 0 || stride->reads_memory) {
            call.in.fail(Code::shape,
                         say("A stride cannot be negative or read from a tensor, but this one is {0}.",
                             to_text(stride)));
        }
        const bool is_unit = is_constant(buffer.shape[axis], 1);
        buffer.strides[axis] = is_unit ? integer(axis + 1 == strides.size() ? 1 : 0) : stride;
        is_dense = is_dense && (is_unit || provably_equal(cast(stride, DType::int64), dense));
    }
    buffer.strides.resize(is_dense ? 0 : strides.size());
}

Buffer described_tensor(Call& call) {
    Buffer buffer = described_buffer(call, call["shape"], Scope::global);
    if (call.has("strides")) {
        read_strides(call, buffer);
    }
    return buffer;
}

Value tensor_type(Call& call) {
    if (const Values shape = one_or_many(call["shape"]);
        is_pointer_type(call["dtype"]) && shape.size() == 1) {
        return call.in.make(Record{std::string(pointer_record), {{"shape", {call.in.list(shape)}}}});
    }
    Buffer buffer = described_tensor(call);
    return call.has("data") ? view_of(call.in, call["data"], std::move(buffer))
                            : call.in.make(TensorType{std::move(buffer)});
}

Value tensor_at_pointer(Call& call) {
    Buffer buffer = described_tensor(call);
    if (call.row.name == "match_buffer") {
        call.has("align");  // every tensor starts on a multiple of 16 bytes
    }
    const Value pointer = call["ptr"];
    return pointer.kind == Kind::buffer ? view_of(call.in, pointer, std::move(buffer))
                                        : give_pointer_a_tensor(call.in, pointer, std::move(buffer));
}

Value pointer_type(Call& call) {
    return call.in.make(Record{std::string(pointer_record)});
}

template <Scope Where>
Value buffer_type(Call& call) {
    return call.in.make(TensorType{described_buffer(call, call["shape"], Where)});
}

Value variable(Call& call) {
    const bool is_scope = call["init"].kind == Kind::text;
    const Value first = call.has("init") && !is_scope ? call["init"] : whole(0);
    const Value made = allocated(call, described_buffer(call, whole(1), Scope::local));
    made.as<BufferValue>()->is_variable = true;
    store_to(call.in, made, first);
    return made;
}

Value viewed(Call& call) {
    const bool has_dtype = call.row.name == "view" && call.has("dtype");
    const Value whole_buffer = has_dtype && call.has("shape") ? scalars_of(call["src"]) : call["src"];
    const auto* source = whole_buffer.as<BufferValue>();
    if (source == nullptr) {
        refuse_value(call.in, call["src"], say("a whole buffer"));
    }
    Buffer view = *source->buffer;
    view.span = call.in.statement;
    if (call.has("shape")) {
        read_shape(call.in, view, call["shape"]);
    }
    if (const auto type = has_dtype && !view.shape.empty() ? vector_type_in(call["dtype"]) : std::nullopt) {
        return vector_buffer(call.in, view_of(call.in, whole_buffer, spread(std::move(view), *type)),
                             type->lanes);
    }
    if (has_dtype) {
        view.dtype = call.dtype("dtype");
        view.dtype_origin = origin_of(call["dtype"]);
    }
    return view_of(call.in, whole_buffer, std::move(view));
}

Value safe_values(Call& call) {
    call.in.builder->require_kernel(call.row.name);
    const Value values = call["safe_value_map"];
    for (const Value& key : items_of(call.in, values)) {
        const BufferRef buffer = region_value(call.in, {key, call.in.span}).buffer;
        const Expr value = to_expr(call.in, item_of(call.in, values, key), buffer->dtype);
        if (value->kind != ExprKind::constant) {
            refuse_value(call.in, item_of(call.in, values, key), say("a number"));
        }
        call.in.builder->kernel.safe_values[buffer.get()] = value;
    }
    return {};
}

// Of dynamic sizes, `n * 8` may wrap, so the simplifier will not take it apart.
void add_factors(const Expr& size, int64_t& known, std::vector<Expr>& unknown) {
    if (const auto value = as_integer(size)) {
        known = saturating_multiply(known, *value);
    } else if (size->kind == ExprKind::operation && size->op == Op::multiply) {
        add_factors(size->arguments[0], known, unknown);
        add_factors(size->arguments[1], known, unknown);
    } else {
        unknown.push_back(size);
    }
}

Expr bits_in(const Buffer& buffer) {
    int64_t known = storage_bits(buffer.dtype);
    std::vector<Expr> unknown;
    for (const Expr& extent : buffer.shape) {
        add_factors(extent, known, unknown);
    }
    std::ranges::sort(unknown, {}, [](const Expr& factor) { return factor->hash; });
    Expr bits = integer(known, DType::int64);
    for (const Expr& factor : unknown) {
        bits = bits * factor;
    }
    return bits;
}

constexpr std::string_view tensor_signature = "shape, dtype='float32', data=None, strides=None";

constexpr auto memory_rows = std::to_array<Builtin>({
    {"Tensor", tensor_signature, tensor_type,
     "Annotates a row-major tensor in global memory; with `data=A.data` it is a view of `A`."},
    {"Buffer", tensor_signature, tensor_type, "The older name of `Tensor`."},
    {"StridedTensor", "shape, strides, dtype='float32', data=None", tensor_type,
     "Annotates a tensor with a stride, in elements, for each axis."},
    {"ptr", not_called, pointer_type,
     "Annotates an argument to which `make_tensor` gives a shape and a dtype."},
    {"handle", not_called, pointer_type, "The older name of `ptr`."},
    {"make_tensor", "ptr, shape, dtype='float32', strides=None", tensor_at_pointer,
     "Gives the tensor that a `ptr` argument, or an element of a tensor of them, points to."},
    {"match_buffer", "ptr, shape, dtype='float32', strides=None, align=None", tensor_at_pointer,
     "The older name of `make_tensor`."},
    {"SharedBuffer", "shape, dtype='float32'", buffer_type<Scope::shared>,
     "Annotates a macro's parameter that is in shared memory."},
    {"FragmentBuffer", "shape, dtype='float32'", buffer_type<Scope::fragment>,
     "Annotates a macro's parameter that is a fragment."},
    {"LocalBuffer", "shape, dtype='float32'", buffer_type<Scope::local>,
     "Annotates a macro's parameter that is each thread's own."},
    {"empty", "*shape, dtype='float32'", empty_tensor, "Makes an output tensor."},
    {"alloc_global", "shape, dtype, scope='global'", allocation,
     "Makes a scratch tensor, which passes data from one launch to the next."},
    {"alloc_buffer", "shape, dtype='float32', *, scope='global'", allocation,
     "Makes a buffer in the named scope."},
    {"decl_buffer", "shape, dtype='float32', data=None, strides=None, elem_offset=None, scope='global'",
     declared_buffer, "Makes a buffer in the named scope; with `data=A.data` it is a view of `A`."},
    {"alloc_shared", "shape, dtype, scope='shared.dyn'", allocation,
     "Makes a tile in the block's shared memory."},
    {"alloc_fragment", "shape, dtype, scope='local.fragment'", allocation,
     "Makes a tile that is spread over the threads' registers."},
    {"alloc_local", "shape, dtype, scope='local'", allocation,
     "Makes an array of which each thread has its own."},
    {"alloc_var", "dtype, init=None, scope='local.var'", variable,
     "Makes a scalar that assignments change; each thread has its own, and it starts at zero."},
    {"reshape", "src, shape", viewed, "Gives the same elements under another shape."},
    {"view", "src, shape=None, dtype=None", viewed,
     "Gives the same bits under another shape and, for a shared tile or a fragment, another dtype."},
    {"annotate_safe_value", "safe_value_map", safe_values,
     "Sets what a read outside each of these buffers gives, in place of zero."},
});

}  // namespace

void read_shape(Interpreter& in, Buffer& buffer, const Value& shape) {
    buffer.shape.clear();
    buffer.shape_origins.clear();
    for (const Value& size : one_or_many(shape)) {
        const Expr extent = simplify(to_index(in, size));
        if (extent->bounds.high < 0 || extent->reads_memory) {
            in.fail(Code::shape,
                    say("A size cannot be negative or read from a tensor, but this shape is {0}.",
                        describe(shape)));
        }
        buffer.shape.push_back(extent);
        buffer.shape_origins.push_back(origin_of(size));
    }
    if (buffer.shape.empty() && buffer.scope != Scope::global) {
        buffer.shape = {integer(1)};
        buffer.shape_origins.emplace_back();
    }
    if (buffer.shape.size() > max_rank) {
        in.fail(Code::shape,
                say("A buffer has at most {0} axes, not {1}. Merge some.", max_rank, buffer.shape.size()));
    }
}

Value view_of(Interpreter& in, const Value& source, Buffer view) {
    if (source.kind != Kind::buffer) {
        refuse_value(in, source, say("a whole buffer"));
    }
    const BufferRef original = source.as<BufferValue>()->buffer;
    view.scope = original->scope;
    view.alias_of = storage_of(original);
    if (view.scope != Scope::global) {
        in.builder->require_kernel("view");
    }
    if ((view.dtype != original->dtype && view.scope != Scope::shared && view.scope != Scope::fragment) ||
        view.scope == Scope::barrier || in.builder->remappings.contains(original.get())) {
        in.fail(Code::unsupported, say("`{0}` cannot be viewed in this way: only a shared tile or a fragment "
                                       "can change its dtype. Use `T.reinterpret` on the elements.",
                                       original->name));
    }
    if (!view.strides.empty() || !original->strides.empty()) {
        in.fail(
            Code::unsupported,
            say("Only an argument can have strides, and one that has cannot be viewed. Index `{0}` itself.",
                original->name));
    }
    if (!provably_equal(bits_in(view), bits_in(*original))) {
        in.fail(Code::shape, say("A view of shape {0} and dtype {1} does not have as many bits as `{2}`, of "
                                 "shape {3} and dtype {4}.",
                                 shape_text(view.shape), name_of(view.dtype), original->name,
                                 shape_text(original->shape), name_of(original->dtype)));
    }
    return in.make(BufferValue{in.builder->allocate(std::move(view))});
}

Builtins memory_builtins() {
    return memory_rows;
}

}  // namespace warpglass::eval
