// Reductions along an axis, prefix sums and reducers.
#include <algorithm>
#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/enum_facts.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

using tile::ReduceOp;

constexpr auto reduction_names =
    std::to_array<std::string_view>({"sum", "max", "min", "abssum", "absmax", "bitand", "bitor", "bitxor"});

ReduceOp reduction_named(Call& call, std::string_view argument) {
    const std::string name = call.text(argument);
    const auto* found = std::find(reduction_names.begin(), reduction_names.end(), name);
    if (found == reduction_names.end()) {
        call.in.fail(Code::unsupported, say("There is no reduction `{0}`. Use one of {1}.", name,
                                            join({reduction_names.begin(), reduction_names.end()})));
    }
    return static_cast<ReduceOp>(found - reduction_names.begin());
}

int axis_of(Call& call, const tile::Region& region) {
    const auto rank = static_cast<int64_t>(region.extents.size());
    const int64_t axis = call.integer("dim");
    if (axis < -rank || axis >= rank) {
        call.in.fail(Code::shape,
                     say("`{0}` has {1} axes, so `dim` cannot be {2}.", region.buffer->name, rank, axis));
    }
    call.in.span = call.span;
    return static_cast<int>(axis < 0 ? axis + rank : axis);
}

void require_result_shape(Call& call, const Shape& wanted, const tile::Region& target) {
    Shape needed = wanted;
    Shape found = target.extents;
    std::erase(needed, 1);
    std::erase(found, 1);
    if (needed != found) {
        call.fail(
            Code::shape,
            say("The result has shape {0}, but `{1}` has shape {2}. Allocate it with the result's shape.",
                shape_text(wanted), target.buffer->name, shape_text(target.extents)));
    }
}

void require_suitable_dtype(Call& call, ReduceOp op, DType dtype) {
    if (op >= ReduceOp::bit_and && is_float(dtype)) {
        call.fail(Code::dtype,
                  say("Bits can be combined only in integers, and this is {0}. Use `T.reinterpret` first.",
                      name_of(dtype)));
    }
    if ((op == ReduceOp::sum || op == ReduceOp::absolute_sum) &&
        (dtype == DType::boolean || dtype == DType::float8_e8m0)) {
        call.fail(Code::dtype,
                  say("{0} cannot hold a sum. Sum into {1}, then convert the result.", name_of(dtype),
                      name_of(dtype == DType::boolean ? DType::int32 : DType::float32)));
    }
}

Value reduce_with(Call& call, ReduceOp op) {
    call.in.builder->require_kernel(call.row.name);
    const tile::Region source = fixed_region(call.in, operand_of(call, "buffer"));
    const tile::Region target = fixed_region(call.in, operand_of(call, "out"));
    const bool clear = call.flag("clear");
    const int axis = axis_of(call, source);
    Shape rest = source.extents;
    rest.erase(rest.begin() + axis);
    require_result_shape(call, rest.empty() ? Shape{1} : rest, target);
    require_suitable_dtype(call, op, target.buffer->dtype);
    const bool keeps_nan = call.flag("nan_propagate") && is_float(target.buffer->dtype) &&
                           operation_of(op, true) != operation_of(op);
    call.in.builder->emit(tile::Reduce{op, source, target, axis, clear, keeps_nan}, call.row.name);
    return {};
}

template <ReduceOp Combine>
Value reduce_along(Call& call) {
    return reduce_with(call, Combine);
}

Value prefix_sum(Call& call) {
    call.in.builder->require_kernel(call.row.name);
    const tile::Region source = fixed_region(call.in, operand_of(call, "src"));
    const tile::Region target = call.has("dst") ? fixed_region(call.in, operand_of(call, "dst")) : source;
    const bool reverse = call.flag("reverse");
    require_result_shape(call, source.extents, target);
    require_suitable_dtype(call, ReduceOp::sum, target.buffer->dtype);
    call.in.builder->emit(tile::Scan{source, target, axis_of(call, source), reverse}, call.row.name);
    return {};
}

// Each round doubles the stretch that an element has seen.
Value running_maximum(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const tile::Region source = fixed_region(call.in, operand_of(call, "src"));
    const tile::Region target = call.has("dst") ? fixed_region(call.in, operand_of(call, "dst")) : source;
    const bool reverse = call.flag("reverse");
    require_result_shape(call, source.extents, target);
    const int axis = axis_of(call, source);
    const auto scratch = [&] {
        return builder.scratch("largest", target.buffer->dtype, Scope::shared, source.extents);
    };
    BufferRef from = scratch();
    BufferRef to = scratch();
    builder.emit(tile::Copy{source, tile::whole(from)}, call.row.name);
    const Loop all{
        .loop_kind = LoopKind::parallel, .operation = std::string(call.row.name), .stops = from->shape};
    for (int64_t distance = 1; distance < source.extents[axis]; distance *= 2, std::swap(from, to)) {
        build_loop(call.in, all, {}, [&](const std::vector<Expr>& here) {
            std::vector<Expr> earlier = here;
            earlier[axis] =
                reverse ? binary(Op::minimum, here[axis] + distance, integer(source.extents[axis] - 1))
                        : binary(Op::maximum, here[axis] - distance, integer(0));
            builder.emit(
                tile::Store{to, here, operation(Op::maximum, {load(from, earlier), load(from, here)})});
        });
    }
    builder.emit(tile::Copy{tile::whole(from), target}, call.row.name);
    return {};
}

Value allocate_reducer(Call& call) {
    const ReduceOp op = reduction_named(call, "op");
    call.has("replication");  // every reducer is laid out as its uses need
    require_suitable_dtype(call, op, call.dtype("dtype"));
    if (op == ReduceOp::absolute_sum || op == ReduceOp::absolute_maximum) {
        call.fail(Code::unsupported,
                  say("A reducer does not take absolute values itself. Pass it `T.abs` of each value."));
    }
    const Values arguments{call["shape"], call["dtype"]};
    call.in.span = call.span;
    const Value fragment = call_with(call.in, language_member(call.in, "alloc_fragment"), arguments);
    call.in.builder->reducers[fragment.as<BufferValue>()->buffer.get()] = op;
    return fragment;
}

std::pair<BufferRef, ReduceOp> reducer_of(Call& call) {
    const BufferRef buffer = region_value(call.in, operand_of(call, "reducer")).buffer;
    const auto found = call.in.builder->reducers.find(buffer.get());
    if (found == call.in.builder->reducers.end()) {
        call.fail(Code::evaluation,
                  say("`{0}` is not a reducer. Allocate it with `T.alloc_reducer`.", buffer->name));
    }
    return {buffer, found->second};
}

Value start_reducer(Call& call) {
    const auto [buffer, op] = reducer_of(call);
    const Value first = call.has("init")
                            ? call["init"]
                            : call.in.symbolic(constant(identity_of(op, buffer->dtype), buffer->dtype));
    emit_fill(call.in, operand_of(call, "reducer"), first, call.row.name);
    return {};
}

Value update_reducer(Call& call) {
    const auto [buffer, op] = reducer_of(call);
    const Expr element = element_of(call["reducer"]);
    if (!element || !call.in.builder->in_parallel()) {
        call.fail(Code::unsupported,
                  say("`T.reducer_update` takes one element of a reducer, inside a `T.Parallel` loop."));
    }
    const Expr value = operation(operation_of(op), {element, to_expr(call.in, call["value"], buffer->dtype)});
    call.in.builder->emit(tile::Store{buffer, element->arguments, value}, call.row.name);
    return {};
}

// The updates were combined at the end of their own loops.
Value finish_reducer(Call& call) {
    reducer_of(call);
    if (call.has("dst")) {
        emit_copy(call.in, operand_of(call, "reducer"), operand_of(call, "dst"), call.row.name);
    }
    return {};
}

// Each thread reads all of the region.
template <bool Any>
Value quantified(Call& call) {
    Interpreter& in = call.in;
    in.builder->require_kernel(call.row.name);
    const RegionValue region = region_value(in, operand_of(call, "buffer"));
    const Expr found = load(
        in.builder->scratch(std::string(call.row.name), DType::boolean, Scope::local, {1}), {integer(0)});
    store_to(in, in.symbolic(found), truth_value(!Any));
    for_each_position(in, region, true, call.row.name, [&](const std::vector<Expr>& position) {
        const Expr holds =
            to_condition(in, in.symbolic(located(in, region.buffer, indices_in(region, position))));
        store_to(in, in.symbolic(found),
                 in.symbolic(operation(Any ? Op::logical_or : Op::logical_and, {found, holds})));
    });
    return in.symbolic(found);
}

constexpr std::string_view reduce_signature =
    "buffer, out, dim=-1, clear=True, batch=1, nan_propagate=False, annotations=None";

constexpr auto reduction_rows = std::to_array<Builtin>({
    {"reduce_sum", reduce_signature, reduce_along<ReduceOp::sum>,
     "Sums along an axis, in the dtype of `out`; without `clear`, the old values are added once."},
    {"reduce_max", reduce_signature, reduce_along<ReduceOp::maximum>,
     "Takes the largest value along an axis. A NaN is ignored, unless `nan_propagate` is set."},
    {"reduce_min", reduce_signature, reduce_along<ReduceOp::minimum>,
     "Takes the smallest value along an axis."},
    {"reduce_abssum", reduce_signature, reduce_along<ReduceOp::absolute_sum>,
     "Sums the absolute values along an axis."},
    {"reduce_absmax", reduce_signature, reduce_along<ReduceOp::absolute_maximum>,
     "Takes the largest absolute value along an axis."},
    {"reduce_bitand", reduce_signature, reduce_along<ReduceOp::bit_and>,
     "Combines integers along an axis by bitwise and."},
    {"reduce_bitor", reduce_signature, reduce_along<ReduceOp::bit_or>,
     "Combines integers along an axis by bitwise or."},
    {"reduce_bitxor", reduce_signature, reduce_along<ReduceOp::bit_xor>,
     "Combines integers along an axis by bitwise exclusive or."},
    {"reduce", "buffer, out, reduce_type, dim, clear, batch=1, nan_propagate=False, annotations=None",
     [](Call& call) { return reduce_with(call, reduction_named(call, "reduce_type")); },
     "Reduces along an axis by the named operation."},
    {"cumsum", "src, dst=None, dim=0, reverse=False, annotations=None", prefix_sum,
     "Takes inclusive running sums along an axis, in place unless `dst` is given."},
    {"cummax", "src, dst=None, dim=0, reverse=False, annotations=None", running_maximum,
     "Takes running maxima along an axis."},
    {"alloc_reducer", "shape, dtype, op='sum', replication=None", allocate_reducer,
     "Makes a fragment that many iterations of a `Parallel` loop may update at once."},
    {"reducer_init", "reducer, init=None", start_reducer,
     "Starts a reducer at its operation's neutral value, or at `init`."},
    {"reducer_update", "reducer, value", update_reducer, "Combines a value into one element of a reducer."},
    {"finalize_reducer", "reducer, dst=None, batch=1, annotations=None", finish_reducer,
     "Ends a reducer's updates, and copies its result to `dst`."},
    {"any_of", "buffer", quantified<true>, "Tells whether any element is not zero."},
    {"all_of", "buffer", quantified<false>, "Tells whether no element is zero."},
});

}  // namespace

Builtins reduction_builtins() {
    return reduction_rows;
}

}  // namespace warpglass::eval
