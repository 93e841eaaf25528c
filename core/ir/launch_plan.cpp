#include "core/ir/launch_plan.h"

#include <algorithm>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

void check_scalars(const LaunchPlan& plan, const ScalarValues& scalars) {
    const Span span = plan.launches.empty() ? Span{} : plan.launches.front().variants.front().kernel.span;
    std::vector<std::string> missing;
    for (const Var& scalar : plan.scalars) {
        const auto found = scalars.find(scalar->name);
        if (found == scalars.end()) {
            missing.push_back("`" + scalar->name + "`");
            continue;
        }
        const auto value = static_cast<int64_t>(found->second);
        if (is_integer(scalar->dtype) && (value < scalar->bounds.low || value > scalar->bounds.high)) {
            refuse(Code::resources, span,
                   say("`{0}` is {1}, but must be from {2} to {3}.", scalar->name, value, scalar->bounds.low,
                       scalar->bounds.high));
        }
    }
    if (!missing.empty()) {
        refuse(Code::missing_parameter, span,
               say("A run needs a value for {0}. Give each with --set NAME=VALUE.", join(missing)));
    }
}

int64_t value_at_launch(const Expr& expr, const ScalarValues& scalars) {
    const std::optional<Bits> value = evaluate(expr, [&](const Variable& variable) -> std::optional<Bits> {
        const auto found = scalars.find(variable.name);
        return found == scalars.end() ? std::nullopt : std::optional(found->second);
    });
    ensure(value.has_value(), "grids, shapes and guards depend on the plan's scalars alone");
    return static_cast<int64_t>(*value);
}

Shape bind_shape(const Buffer& tensor, const ScalarValues& scalars) {
    Shape shape;
    for (const Expr& extent : tensor.shape) {
        shape.push_back(value_at_launch(extent, scalars));
        if (shape.back() < 0) {
            refuse(Code::shape, tensor.span,
                   say("The extent `{0}` of `{1}` is {2}, but an extent cannot be negative.", to_text(extent),
                       tensor.name, shape.back()));
        }
    }
    return shape;
}

}  // namespace

void check_grid_extent(size_t axis, int64_t blocks, Span span) {
    const int64_t most = axis == 0 ? max_grid_x : max_grid_yz;
    if (blocks < 0 || blocks > most) {
        refuse(Code::resources, span,
               say("The grid has {0} blocks along axis {1}, but a launch takes from 0 to {2} there.", blocks,
                   axis, most));
    }
}

BoundPlan bind_plan(const LaunchPlan& plan, const ScalarValues& scalars) {
    check_scalars(plan, scalars);
    BoundPlan bound{.scalars = scalars};
    for (const BufferRef& tensor : plan.tensors) {
        bound.tensor_shapes.push_back(bind_shape(*tensor, scalars));
    }
    for (size_t index = 0; index < plan.launches.size(); ++index) {
        const Launch& launch = plan.launches[index];
        BoundLaunch chosen{.launch = index};
        while (value_at_launch(launch.variants.at(chosen.variant).guard, scalars) == 0) {
            ++chosen.variant;
        }
        for (size_t axis = 0; axis < chosen.grid.size(); ++axis) {
            chosen.grid[axis] = value_at_launch(launch.grid[axis], scalars);
            check_grid_extent(axis, chosen.grid[axis], launch.variants.front().kernel.span);
        }
        if (std::find(chosen.grid.begin(), chosen.grid.end(), 0) == chosen.grid.end()) {
            bound.launches.push_back(chosen);
        }
    }
    return bound;
}

}  // namespace warpglass
