#include "core/eval/device/elements.h"

#include <algorithm>

#include "core/eval/device/assumed_ranges.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/negative_indices.h"
#include "core/eval/device/regions.h"
#include "core/eval/device/vectors.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// A larger index is named rather than repeated at each use.
constexpr int max_inlined_nodes = 40;

// `A[-8:]` and `A[2:-2]` are Python's. `A[-2:0]` ends with the axis, and `A[-2:6]` is a halo, not empty.
std::pair<Expr, Expr> ends_of(Interpreter& in, const Slice& slice, const Buffer& buffer, const Expr& size) {
    const Expr start = slice.start.is_none() ? integer(0) : to_index(in, slice.start);
    const Expr stop = slice.stop.is_none() ? size : to_index(in, slice.stop);
    const bool starts_from_end = is_proven_negative(in, start);
    if (starts_from_end && is_proven_negative(in, stop - 1)) {
        return {simplify(start + size), simplify(stop + size)};
    }
    const auto is_within_axis = [&] {
        return slice.start.is_whole() && is_proven_negative(in, start + size - stop) &&
               is_proven_negative(in, stop - size - 1);
    };
    const bool stops_from_end = start->bounds.low >= 0 && slice.stop.is_whole() && slice.stop.integer < 0;
    if (stops_from_end || (starts_from_end && (slice.stop.is_none() || is_within_axis()))) {
        in.warn_of_tilelang(
            say("Only one end of this slice counts from the end of `{0}`, and TileLang then gets its "
                "length wrong. Write both ends from the start.",
                buffer.name));
        return {starts_from_end ? simplify(start + size) : start,
                stops_from_end ? simplify(stop + size) : stop};
    }
    if (starts_from_end) {
        warn_of_halo(in, buffer);
    }
    return {start, stop};
}

void add_slice(Interpreter& in, RegionValue& region, const Slice& slice) {
    const size_t axis = region.offsets.size();
    if (!slice.step.is_none() && static_integer(slice.step) != 1) {
        in.fail(Code::unsupported, say("A slice of a buffer cannot have a step. Use a `T.Parallel` loop."));
    }
    const auto [start, stop] = ends_of(in, slice, *region.buffer, region.buffer->shape[axis]);
    const Expr extent = simplify(stop - start);
    if (extent->bounds.high < 0) {
        in.fail(Code::shape, say("This slice of `{0}` ends before it starts. Put the smaller position first.",
                                 region.buffer->name));
    }
    const std::vector<Origin>& origins = region.buffer->shape_origins;
    const Origin origin =
        slice.stop.is_none() && axis < origins.size() ? origins[axis] : origin_of(slice.stop);
    region.offsets.push_back(start);
    region.extents.push_back(extent);
    region.origins.push_back(is_constant(start, 0) ? origin : Origin{});
}

void check_reach(Interpreter& in, const Expr& element) {
    const Buffer& buffer = *element->buffer;
    for (size_t axis = 0; axis < buffer.shape.size(); ++axis) {
        const Interval reach = element->arguments[axis]->bounds;
        if (reach.high >= 0 && reach.low < buffer.shape[axis]->bounds.high) {
            continue;
        }
        if (buffer.scope != Scope::global && !in.builder->is_conditional_since(0)) {
            in.fail(Code::out_of_bounds,
                    say("`{0}` lies outside `{1}`, whose axis {2} has {3} elements.", to_text(element),
                        buffer.name, axis, to_text(buffer.shape[axis])));
        }
    }
}

}  // namespace

Value index_buffer(Interpreter& in, const BufferRef& buffer, const Value& index) {
    Values parts = one_or_many(index);
    if (parts.empty() && buffer->shape.size() == 1 && is_constant(buffer->shape[0], 1)) {
        parts = {whole(0)};  // on chip, a buffer of no axes has one
    }
    if (parts.size() != buffer->shape.size()) {
        in.fail(
            Code::shape,
            say("`{0}` has {1} axes, but is given {2} indices. Give one for each; `:` takes a whole axis.",
                buffer->name, buffer->shape.size(), parts.size()));
    }
    RegionValue region{buffer};
    uint32_t axes_from_end = 0;
    for (const Value& part : parts) {
        if (const auto* slice = part.as<Slice>()) {
            add_slice(in, region, *slice);
            continue;
        }
        const size_t axis = region.offsets.size();
        const Expr offset = to_index(in, part);
        const bool is_from_end = is_proven_negative(in, offset);
        if (is_from_end) {
            warn_if_by_one_block(in, offset, *buffer);
        }
        axes_from_end |= is_from_end ? 1U << axis : 0;
        region.offsets.push_back(is_from_end ? simplify(offset + buffer->shape[axis]) : offset);
        region.extents.push_back(integer(1));
        region.origins.emplace_back();
    }
    if (std::any_of(parts.begin(), parts.end(), [](const Value& part) { return part.kind == Kind::slice; })) {
        return in.make(std::move(region));
    }
    const Value value = in.symbolic(located(in, buffer, region.offsets));
    value.as<Symbolic>()->element = load(buffer, std::move(region.offsets));
    value.as<Symbolic>()->axes_from_end = axes_from_end;
    return value;
}

Expr element_of(const Value& value) {
    if (value.kind == Kind::symbolic) {
        return value.as<Symbolic>()->element;
    }
    return is_device_scalar(value) ? load(value.as<BufferValue>()->buffer, {integer(0)}) : nullptr;
}

Expr located(Interpreter& in, const BufferRef& buffer, std::vector<Expr> indices) {
    const auto found = in.builder->remappings.find(buffer.get());
    if (found == in.builder->remappings.end()) {
        return load(buffer, std::move(indices));
    }
    Values logical;
    Expr inside = boolean(true);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        logical.push_back(in.symbolic(indices[axis]));
        inside = both(inside, is_within(indices[axis], buffer->shape[axis]));
    }
    std::vector<Expr> physical;
    for (const Value& index : one_or_many(call_with(in, found->second.forward, logical))) {
        physical.push_back(simplify(to_index(in, index)));
    }
    physical[0] = select(inside, physical[0], integer(-1, physical[0]->dtype));
    return load(found->second.physical, std::move(physical));
}

tile::BarrierSlot barrier_slot(Interpreter& in, const Value& barrier) {
    const auto* all = barrier.as<BufferValue>();
    const bool is_single = all != nullptr && all->buffer->arrive_counts.size() == 1;
    const Expr element = is_single ? load(all->buffer, {integer(0)}) : element_of(barrier);
    if (!element || element->buffer->scope != Scope::barrier) {
        require_known(in, barrier);
        in.fail(say("This needs one barrier of `T.alloc_barrier`, not {0}.", describe(barrier)));
    }
    check_reach(in, element);
    return {element->buffer, element->arguments[0]};
}

void store_to(Interpreter& in, const Value& place, const Value& value) {
    if (is_vector(place) || is_vector(value)) {
        store_lanes(in, place, value);
        return;
    }
    if (place.kind == Kind::region) {
        const bool copies =
            value.kind == Kind::region || (value.kind == Kind::buffer && !is_device_scalar(value));
        copies ? emit_copy(in, {value, in.span}, {place, in.span}, "copy")
               : emit_fill(in, {place, in.span}, value, "fill");
        return;
    }
    require_known(in, place);
    const Expr named = element_of(place);
    const Expr element = located(in, named->buffer, named->arguments);
    if (element->buffer->scope == Scope::barrier) {
        in.fail(
            say("`{0}` is a barrier, which can only be waited for and arrived at.", element->buffer->name));
    }
    check_reach(in, named);
    const Expr stored = to_expr(in, value, element->dtype);
    warn_if_narrowed(in, stored);
    in.builder->emit(tile::Store{element->buffer, element->arguments, stored});
}

Value snapshot(Interpreter& in, const std::string& name, const Value& value) {
    if (is_vector(value)) {
        return lane_by_lane(in, {value}, [&](const Values& lane) { return snapshot(in, name, lane[0]); });
    }
    if (!is_device_scalar(value) || !in.builder->in_kernel() ||
        (value.kind == Kind::symbolic && value.as<Symbolic>()->pointer != Pointer::none)) {
        return value;
    }
    if (auto* symbolic = value.as<Symbolic>(); symbolic != nullptr && symbolic->unnamed) {
        std::exchange(symbolic->unnamed, nullptr)->name = name;
    }
    const Expr expr = to_expr(in, value);
    const bool is_leaf = expr->kind == ExprKind::constant || expr->kind == ExprKind::variable;
    const bool is_barrier = expr->kind == ExprKind::load && expr->buffer->scope == Scope::barrier;
    // TileLang inlines a name whose value reads no memory, so a narrow integer then keeps its 32 bits.
    const auto* symbolic = value.as<Symbolic>();
    const bool stays_wide = symbolic != nullptr && symbolic->unwrapped && !expr->reads_memory;
    if (is_leaf || is_barrier ||
        (!expr->reads_memory && !is_float(expr->dtype) && expr->size <= max_inlined_nodes)) {
        return value;
    }
    if (stays_wide) {
        const Expr wide = in.builder->let(name, symbolic->unwrapped);
        return in.make(Symbolic{.expr = cast(wide, expr->dtype), .unwrapped = wide});
    }
    return in.make(
        Symbolic{in.builder->let(name, expr), value.kind == Kind::symbolic ? element_of(value) : nullptr});
}

}  // namespace warpglass::eval
