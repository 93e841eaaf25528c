#include "core/eval/device/regions.h"

#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/negative_indices.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

std::vector<size_t> long_axes(const RegionValue& region) {
    std::vector<size_t> axes;
    for (size_t axis = 0; axis < region.extents.size(); ++axis) {
        if (!is_constant(region.extents[axis], 1)) {
            axes.push_back(axis);
        }
    }
    return axes;
}

bool is_fixed(const RegionValue& region) {
    return std::all_of(region.extents.begin(), region.extents.end(),
                       [](const Expr& extent) { return as_integer(extent).has_value(); });
}

bool is_empty(const RegionValue& region) {
    return std::any_of(region.extents.begin(), region.extents.end(),
                       [](const Expr& extent) { return extent->bounds.high <= 0; });
}

// Whether a tile statement can stand for it, rather than a loop over its elements.
bool is_tile(const Interpreter& in, const RegionValue& region) {
    return is_fixed(region) && !region.extents.empty() && region.buffer->scope != Scope::local &&
           !in.builder->remappings.contains(region.buffer.get()) && !in.builder->in_parallel();
}

tile::Region as_tile(const RegionValue& region, Span span) {
    tile::Region result{region.buffer, region.offsets, {}, region.origins, span};
    for (const Expr& extent : region.extents) {
        result.extents.push_back(as_integer(extent).value_or(0));
    }
    return result;
}

void refuse_overrun(const RegionValue& region, Span span) {
    for (size_t axis = 0; axis < region.extents.size() && region.buffer->scope != Scope::global; ++axis) {
        const Interval start = region.offsets[axis]->bounds;
        const int64_t end = saturating_add(start.low, region.extents[axis]->bounds.low);
        if (start.high < 0 || end > region.buffer->shape[axis]->bounds.high) {
            refuse(Code::out_of_bounds, span,
                   say("This slice takes elements {0} to {1} along axis {2} of `{3}`, which has only {4}. "
                       "Shorten it, or enlarge `{3}`.",
                       start.low, end - 1, axis, region.buffer->name, to_text(region.buffer->shape[axis])));
        }
    }
}

// An element is a tile's origin, and takes the other side's extents along its last axes.
void take_extents(Interpreter& in, RegionValue& origin, uint32_t axes_from_end, const RegionValue& other) {
    std::vector<size_t> axes;
    size_t surplus = std::max(other.extents.size(), origin.extents.size()) - origin.extents.size();
    for (size_t axis = 0; axis < other.extents.size(); ++axis) {
        if (surplus > 0 && is_constant(other.extents[axis], 1)) {
            --surplus;
        } else {
            axes.push_back(axis);
        }
    }
    if (surplus > 0) {
        in.fail(Code::shape,
                say("A tile of shape {0} does not fit the {1} axes of `{2}`. Use `T.reshape` on one side.",
                    shape_text(other.extents), origin.extents.size(), origin.buffer->name));
    }
    for (size_t index = 0; index < axes.size(); ++index) {
        const size_t axis = origin.extents.size() - axes.size() + index;
        origin.extents[axis] = other.extents[axes[index]];
        origin.origins[axis] = other.origins[axes[index]];
        const Expr as_written = origin.offsets[axis] - origin.buffer->shape[axis];
        if ((axes_from_end >> axis & 1) != 0 &&
            !is_proven_negative(in, as_written + origin.extents[axis] - 1)) {
            origin.offsets[axis] = simplify(as_written);
            warn_of_halo(in, *origin.buffer);
        }
    }
}

int privacy_of(const RegionValue& region) {
    return std::min(static_cast<int>(region.buffer->scope), static_cast<int>(Scope::fragment));
}

Message shapes_differ(const RegionValue& source, const RegionValue& target) {
    return say("This takes {0} from `{1}`, but gives it to {2} of `{3}`. Slice them to one shape.",
               shape_text(source.extents), source.buffer->name, shape_text(target.extents),
               target.buffer->name);
}

// The more private side decides the extents.
void match_extents(Interpreter& in, RegionValue& source, RegionValue& target, bool both_whole) {
    const Message difference = shapes_differ(source, target);
    const bool source_leads = privacy_of(source) >= privacy_of(target);
    const RegionValue& leader = source_leads ? source : target;
    RegionValue& follower = source_leads ? target : source;
    const std::vector<size_t> leading = long_axes(leader);
    const std::vector<size_t> following = long_axes(follower);
    if (leading.size() != following.size()) {
        in.fail(Code::shape, difference);
    }
    for (size_t index = 0; index < leading.size(); ++index) {
        const Expr& wanted = leader.extents[leading[index]];
        Expr& extent = follower.extents[following[index]];
        if (provably_equal(wanted, extent)) {
            extent = wanted;
            continue;
        }
        if (both_whole || (!source_leads && wanted->bounds.high < extent->bounds.low)) {
            in.fail(Code::shape, difference);
        }
        in.warn(
            say("The slices differ, so {0} elements are moved along this axis of `{1}`, as `{2}` has, not "
                "{3}. Slice both to one shape.",
                to_text(wanted), follower.buffer->name, leader.buffer->name, to_text(extent)));
        extent = wanted;
        follower.origins[following[index]] = leader.origins[leading[index]];
    }
}

Expr is_inside(const BufferRef& buffer, const std::vector<Expr>& indices) {
    Expr inside = boolean(true);
    for (size_t axis = 0; axis < indices.size() && buffer->scope != Scope::global; ++axis) {
        inside = both(inside, is_within(indices[axis], buffer->shape[axis]));
    }
    return inside;
}

}  // namespace

Operand operand_of(Call& call, std::string_view name) {
    const Value value = call[name];
    return {value, std::exchange(call.in.span, call.span)};
}

RegionValue region_value(Interpreter& in, const Operand& operand) {
    RegionValue region;
    if (const auto* slice = operand.value.as<RegionValue>()) {
        region = *slice;
    } else if (const auto* whole_buffer = operand.value.as<BufferValue>()) {
        const BufferRef buffer = whole_buffer->buffer;
        region = {buffer, std::vector<Expr>(buffer->shape.size(), integer(0)), buffer->shape,
                  buffer->shape_origins};
    } else if (const Expr element = element_of(operand.value)) {
        region = {element->buffer, element->arguments,
                  std::vector<Expr>(element->arguments.size(), integer(1))};
    } else {
        in.span = operand.span;
        require_known(in, operand.value);
        in.fail(Code::shape,
                say("This needs a buffer, a slice or an element of one, not {0}.", describe(operand.value)));
    }
    if (region.buffer->scope == Scope::barrier) {
        refuse(Code::evaluation, operand.span,
               say("`{0}` is a barrier, which can only be waited for and arrived at.", region.buffer->name));
    }
    region.origins.resize(region.extents.size());
    return region;
}

tile::Region fixed_region(Interpreter& in, const Operand& operand) {
    const RegionValue region = region_value(in, operand);
    if (!is_fixed(region) || is_empty(region) || region.extents.empty()) {
        refuse(Code::shape, operand.span,
               say("This operand's shape is {0}, but must be known at compile time and not empty. Use a tile "
                   "of a fixed size.",
                   shape_text(region.extents)));
    }
    if (region.buffer->scope == Scope::local || in.builder->remappings.contains(region.buffer.get())) {
        refuse(Code::unsupported, operand.span,
               say("`{0}` cannot be the operand of a whole-tile operation. Copy it to `T.alloc_shared` or "
                   "`T.alloc_fragment` first.",
                   region.buffer->name));
    }
    refuse_overrun(region, operand.span);
    return as_tile(region, operand.span);
}

std::string shape_text(const std::vector<Expr>& shape) {
    std::vector<std::string> parts;
    for (const Expr& extent : shape) {
        parts.push_back(to_text(extent));
    }
    return "(" + join(parts) + (parts.size() == 1 ? ",)" : ")");
}

std::string shape_text(const Shape& shape) {
    std::vector<Expr> extents;
    for (const int64_t extent : shape) {
        extents.push_back(integer(extent, DType::int64));
    }
    return shape_text(extents);
}

Expr is_within(const Expr& index, const Expr& extent) {
    return simplify(both(binary(Op::less_equal, integer(0), index), less(index, extent)));
}

std::pair<RegionValue, RegionValue> pair_regions(Interpreter& in, const Operand& source,
                                                 const Operand& target) {
    RegionValue from = region_value(in, source);
    RegionValue to = region_value(in, target);
    if (source.value.kind == Kind::symbolic) {
        take_extents(in, from, source.value.as<Symbolic>()->axes_from_end, to);
    } else if (target.value.kind == Kind::symbolic) {
        take_extents(in, to, target.value.as<Symbolic>()->axes_from_end, from);
    } else {
        match_extents(in, from, to, source.value.kind == Kind::buffer && target.value.kind == Kind::buffer);
    }
    return {from, to};
}

std::vector<Expr> indices_in(const RegionValue& region, const std::vector<Expr>& position) {
    std::vector<Expr> indices = region.offsets;
    const std::vector<size_t> axes = long_axes(region);
    for (size_t index = 0; index < axes.size(); ++index) {
        indices[axes[index]] = indices[axes[index]] + position[index];
    }
    return indices;
}

Expr guarded_load(Interpreter& in, const BufferRef& buffer, const std::vector<Expr>& indices) {
    const auto& safe_values = in.builder->kernel.safe_values;
    const auto safe = safe_values.find(buffer.get());
    return select(is_inside(buffer, indices), located(in, buffer, indices),
                  safe != safe_values.end() ? safe->second : integer(0, buffer->dtype));
}

void guarded_access(Interpreter& in, const BufferRef& buffer, const std::vector<Expr>& indices,
                    const std::function<void(const Expr&)>& emit) {
    when(in, is_inside(buffer, indices), [&] { emit(located(in, buffer, indices)); });
}

void for_each_position(Interpreter& in, const RegionValue& region, bool per_thread,
                       std::string_view operation,
                       const std::function<void(const std::vector<Expr>&)>& visit) {
    Loop loop{.loop_kind = per_thread || in.builder->in_parallel() ? LoopKind::grid : LoopKind::parallel,
              .operation = std::string(operation)};
    for (const size_t axis : long_axes(region)) {
        loop.stops.push_back(region.extents[axis]);
    }
    if (loop.stops.empty() && loop.loop_kind == LoopKind::parallel) {
        loop.stops.push_back(integer(1));
    }
    build_loop(in, loop, {}, visit);
}

void emit_copy(Interpreter& in, const Operand& source, const Operand& target, std::string_view operation,
               const std::optional<tile::BarrierSlot>& barrier) {
    in.builder->require_kernel(operation);
    if (element_of(target.value) && is_device_scalar(source.value) && !barrier) {
        store_to(in, target.value, source.value);
        return;
    }
    const std::pair<RegionValue, RegionValue> regions = pair_regions(in, source, target);
    const RegionValue& from = regions.first;
    const RegionValue& to = regions.second;
    if (is_empty(to)) {
        return;
    }
    if (is_tile(in, from) && is_tile(in, to)) {
        in.builder->emit(tile::Copy{as_tile(from, source.span), as_tile(to, target.span), barrier},
                         operation);
        return;
    }
    if (barrier) {
        in.fail(Code::unsupported,
                say("`T.{0}` moves whole tiles of a fixed shape. Use `T.copy` here.", operation));
    }
    const bool per_thread = from.buffer->scope == Scope::local || to.buffer->scope == Scope::local;
    for_each_position(in, to, per_thread, operation, [&](const std::vector<Expr>& position) {
        guarded_access(in, to.buffer, indices_in(to, position), [&](const Expr& element) {
            const Expr value =
                cast(guarded_load(in, from.buffer, indices_in(from, position)), element->dtype);
            in.builder->emit(tile::Store{element->buffer, element->arguments, value});
        });
    });
}

void emit_fill(Interpreter& in, const Operand& target, const Value& value, std::string_view operation) {
    in.builder->require_kernel(operation);
    const RegionValue region = region_value(in, target);
    Expr filler = to_expr(in, value, region.buffer->dtype);
    if (is_empty(region)) {
        return;
    }
    refuse_overrun(region, target.span);
    if (filler->reads_memory) {
        filler = in.builder->let("value", filler);
    }
    if (is_tile(in, region)) {
        in.builder->emit(tile::Fill{as_tile(region, target.span), filler}, operation);
        return;
    }
    for_each_position(in, region, region.buffer->scope == Scope::local, operation,
                      [&](const std::vector<Expr>& position) {
                          const Expr element = located(in, region.buffer, indices_in(region, position));
                          in.builder->emit(tile::Store{element->buffer, element->arguments, filler});
                      });
}

}  // namespace warpglass::eval
