#include "core/eval/device/control.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// A side of a choice, and the statements that computing it needs.
struct Side {
    Value value;
    tile::Block effects;
};

Expr negated(const Expr& condition) {
    return operation(Op::logical_not, {condition});
}

Side compute_side(Interpreter& in, const Compute& compute, const Expr& condition = {}) {
    if (!in.builder->in_kernel()) {
        return {compute()};
    }
    Side side;
    side.effects = in.builder->capture(Construct::branch, [&] { side.value = compute(); }, condition);
    return side;
}

// The variable carries the result out of the branch in which its effects happen.
Value choose_with_effects(Interpreter& in, const Expr& condition, std::array<Side, 2> sides,
                          const std::pair<Expr, Expr>& values) {
    const BufferRef result = in.builder->scratch("chosen", values.first->dtype, Scope::local, {1});
    sides[0].effects.push_back({tile::Store{result, {integer(0)}, values.first}, in.statement});
    sides[1].effects.push_back({tile::Store{result, {integer(0)}, values.second}, in.statement});
    in.builder->emit(tile::If{condition, std::move(sides[0].effects), std::move(sides[1].effects)});
    return in.symbolic(in.builder->let("chosen", load(result, {integer(0)})));
}

// A loop's bounds are read once.
Expr settled(Interpreter& in, const std::string& name, const Expr& bound) {
    return bound->reads_memory ? in.builder->let(name, bound) : bound;
}

Variable loop_variable(const std::string& name, const Expr& start, const Expr& stop, int64_t step) {
    Interval bounds = step > 0 ? Interval{start->bounds.low, saturating_add(stop->bounds.high, -1)}
                               : Interval{saturating_add(stop->bounds.low, 1), start->bounds.high};
    const auto first = as_integer(start);
    if (bounds.high < bounds.low) {
        bounds = start->bounds;
    } else if (first && step > 0) {
        bounds.high -= floor_mod(floor_mod(bounds.high, step) - floor_mod(*first, step), step);
    }
    return {name, start->dtype, bounds, first ? std::gcd(*first, step) : 1};
}

void build_serial(Interpreter& in, const Loop& loop, const std::string& name,
                  const std::function<void(const Expr&)>& body) {
    const DType dtype = promote(loop.start->dtype, loop.stops[0]->dtype);
    tile::For made{.start = cast(loop.start, dtype),
                   .stop = cast(loop.stops[0], dtype),
                   .step = loop.step,
                   .unrolled = loop.loop_kind == LoopKind::unrolled,
                   .stages = loop.stages,
                   .stages_origin = loop.stages_origin};
    if (loop.step > range_of(dtype).high || loop.step < -range_of(dtype).high) {
        in.fail(Code::dtype,
                say("The step {0} does not fit the loop's index, which is {1}.", loop.step, name_of(dtype)));
    }
    made.body = in.builder->capture(Construct::loop, [&] {
        made.variable = in.builder->declare(loop_variable(name, made.start, made.stop, loop.step));
        body(use(made.variable));
    });
    remove_continues(in, made.body);
    in.builder->emit(std::move(made), loop.operation);
}

// It counts its iterations. Where Python would raise for a step of 0, there are none.
void build_with_run_time_step(Interpreter& in, Loop loop, const std::string& name,
                              const std::function<void(const Expr&)>& body) {
    const Expr start = settled(in, name + "_start", std::exchange(loop.start, integer(0)));
    const Expr step = settled(in, name + "_step", loop.run_time_step);
    loop.stops[0] = in.builder->let(name + "_count", ceiling_quotient(loop.stops[0] - start, step));
    build_serial(in, loop, name + "_trip",
                 [&](const Expr& trip) { body(in.builder->let(name, start + trip * step)); });
}

void build_grid(Interpreter& in, const Loop& loop, const std::vector<std::string>& names,
                const std::vector<Expr>& outer, const LoopBody& body) {
    if (outer.size() == loop.stops.size()) {
        body(outer);
        return;
    }
    const Loop axis{.operation = loop.operation == "grid" ? "grid" : "serial",
                    .stops = {loop.stops[outer.size()]},
                    .start = integer(0)};
    build_serial(in, axis, names[outer.size()], [&](const Expr& index) {
        std::vector<Expr> indices = outer;
        indices.push_back(index);
        build_grid(in, loop, names, indices, body);
    });
}

// A run-time extent without a useful bound is walked in pieces of one element for each thread.
void build_parallel_in_pieces(Interpreter& in, const Loop& loop, size_t axis,
                              const std::vector<std::string>& names, const LoopBody& body) {
    const int64_t piece = axis + 1 == loop.stops.size() ? in.builder->kernel.threads : 1;
    const Loop pieces{.operation = "serial",
                      .stops = {ceiling_quotient(loop.stops[axis], integer(piece))},
                      .start = integer(0)};
    build_serial(in, pieces, names[axis] + "_piece", [&](const Expr& number) {
        Loop within = loop;
        within.stops[axis] = integer(piece);
        build_loop(in, within, names, [&](std::vector<Expr> indices) {
            indices[axis] = (number * piece) + indices[axis];
            when(in, less(indices[axis], loop.stops[axis]), [&] { body(indices); });
        });
    });
}

void build_parallel(Interpreter& in, Loop loop, const std::vector<std::string>& names, const LoopBody& body) {
    constexpr int64_t widest_guarded_extent = 1 << 14;
    tile::Parallel made;
    for (size_t axis = 0; axis < loop.stops.size(); ++axis) {
        loop.stops[axis] = settled(in, names[axis] + "_count", loop.stops[axis]);
        made.extents.push_back(std::max<int64_t>(loop.stops[axis]->bounds.high, 0));
        if (!as_integer(loop.stops[axis]) && made.extents.back() > widest_guarded_extent) {
            in.builder->in_parallel() ? build_grid(in, loop, names, {}, body)
                                      : build_parallel_in_pieces(in, loop, axis, names, body);
            return;
        }
    }
    if (element_count(made.extents) > max_dynamic_size) {
        in.fail(Code::limit,
                say("This loop has more than {0} iterations in one block. Spread it over a grid.",
                    max_dynamic_size));
    }
    made.body = in.builder->capture(Construct::parallel, [&] {
        std::vector<Expr> indices;
        Expr inside = boolean(true);
        for (size_t axis = 0; axis < loop.stops.size(); ++axis) {
            made.variables.push_back(in.builder->declare(
                {names[axis], DType::int32, {0, std::max<int64_t>(made.extents[axis] - 1, 0)}}));
            indices.push_back(use(made.variables.back()));
            inside =
                as_integer(loop.stops[axis]) ? inside : both(inside, less(indices.back(), loop.stops[axis]));
        }
        when(in, inside, [&] { body(indices); });
    });
    remove_continues(in, made.body);
    if (element_count(made.extents) > 0) {
        emit_parallel(in, std::move(made), loop.operation);
    }
}

// Tiles are distributed over blocks wave by wave, in groups along the last axis.
void build_persistent(Interpreter& in, const Loop& loop, const LoopBody& body) {
    const Expr& last = loop.stops.back();
    const Expr group = simplify(binary(Op::maximum, integer(1), binary(Op::minimum, loop.group_size, last)));
    Expr tiles = ceiling_quotient(last, group) * group;
    for (size_t axis = 0; axis + 1 < loop.stops.size(); ++axis) {
        tiles = tiles * loop.stops[axis];
    }
    const Loop waves{
        .operation = loop.operation, .stops = {ceiling_quotient(tiles, loop.wave_size)}, .start = integer(0)};
    build_serial(in, waves, "wave", [&](const Expr& wave) {
        const Expr number = (wave * loop.wave_size) + loop.start;
        std::vector<Expr> indices(loop.stops.size());
        Expr rest = binary(Op::floor_divide, number, group);
        for (size_t axis = loop.stops.size() - 1; axis-- > 0;) {
            indices[axis] = simplify(binary(Op::floor_modulo, rest, loop.stops[axis]));
            rest = binary(Op::floor_divide, rest, loop.stops[axis]);
        }
        indices.back() = simplify((rest * group) + binary(Op::floor_modulo, number, group));
        when(in, simplify(less(indices.back(), last)), [&] { body(indices); });
    });
}

}  // namespace

void branch_on_device(Interpreter& in, const Expr& condition, const Fill& then_side, const Fill& else_side) {
    if (!in.builder->in_kernel()) {
        in.fail(Code::unsupported,
                say("This condition is known only at launch, so it must stand inside `with T.Kernel(...)`."));
    }
    tile::Block then_body = in.builder->capture(Construct::branch, then_side, condition);
    tile::Block else_body = in.builder->capture(Construct::branch, else_side, negated(condition));
    in.builder->emit(tile::If{condition, std::move(then_body), std::move(else_body)});
}

void when(Interpreter& in, const Expr& condition, const Fill& body) {
    if (is_constant(condition, 1)) {
        body();
    } else if (!is_constant(condition, 0)) {
        branch_on_device(in, condition, body, [] {});
    }
}

Value choose_on_device(Interpreter& in, const Expr& condition, const Compute& then_side,
                       const Compute& else_side) {
    std::array<Side, 2> sides{compute_side(in, then_side, condition),
                              compute_side(in, else_side, negated(condition))};
    const std::pair<Expr, Expr> values = promoted(in, sides[0].value, sides[1].value);
    if (sides[0].effects.empty() && sides[1].effects.empty()) {
        return in.symbolic(select(condition, values.first, values.second));
    }
    return choose_with_effects(in, condition, std::move(sides), values);
}

Value connect_on_device(Interpreter& in, bool is_and, const Expr& first, const Compute& rest) {
    const Expr goes_on = is_and ? first : negated(first);
    Side side = compute_side(in, rest, goes_on);
    const Expr second = to_condition(in, side.value);
    if (side.effects.empty()) {
        return in.symbolic(operation(is_and ? Op::logical_and : Op::logical_or, {first, second}));
    }
    return choose_with_effects(in, goes_on, {std::move(side), Side{}}, {second, boolean(!is_and)});
}

void build_loop(Interpreter& in, const Loop& loop, const std::vector<std::string>& names,
                const LoopBody& body) {
    std::vector<std::string> all_names = names;
    while (all_names.size() < loop.stops.size()) {
        all_names.emplace_back(1, static_cast<char>('i' + (all_names.size() % 16)));
    }
    switch (loop.loop_kind) {
    case LoopKind::parallel:
        return build_parallel(in, loop, all_names, body);
    case LoopKind::grid:
        return build_grid(in, loop, all_names, {}, body);
    case LoopKind::persistent:
        return build_persistent(in, loop, body);
    default:
        if (loop.run_time_step) {
            return build_with_run_time_step(in, loop, all_names[0],
                                            [&](const Expr& index) { body({index}); });
        }
        return build_serial(in, loop, all_names[0], [&](const Expr& index) { body({index}); });
    }
}

void set_step(Interpreter& in, Loop& loop, const Value& step) {
    if (is_device_scalar(step) && !static_integer(step) && in.builder->in_kernel()) {
        loop.run_time_step = to_index(in, step);
        return;
    }
    loop.step = to_integer(in, step);
    if (loop.step == 0) {
        in.fail(say("A step cannot be 0."));
    }
}

void loop_on_device(Interpreter& in, const Loop& loop, const Node& target, const Fill& body) {
    const bool unpacks = target.kind == NodeKind::tuple || target.kind == NodeKind::list;
    const std::vector<const Node*> parts = unpacks ? target.children : std::vector{&target};
    std::vector<std::string> names;
    for (const Node* part : parts) {
        if (part->kind != NodeKind::name || (unpacks && parts.size() != loop.stops.size())) {
            in.fail(Code::shape,
                    say("This loop has {0} axes. Give it one name for each.", loop.stops.size()));
        }
        names.push_back(part->text);
    }
    const Span header = in.statement;
    in.statement = {header.line, header.column, in.span.end_line, in.span.end_column, header.imported};
    build_loop(in, loop, names, [&](const std::vector<Expr>& indices) {
        const Temporarily<Span> statement(in.statement, in.statement);
        Values values;
        for (const Expr& index : indices) {
            values.push_back(in.symbolic(index));
        }
        for (size_t index = 0; index < names.size(); ++index) {
            bind_name(in, names[index], names.size() == values.size() ? values[index] : in.tuple(values));
        }
        body();
    });
}

bool while_on_device(Interpreter& in, const Compute& test, bool endless, Value& decided, const Fill& body) {
    const int first_block = in.builder->next_block();
    Side head = compute_side(in, test);
    decided = head.value;
    if (head.effects.empty() && (!is_device_scalar(decided) || static_integer(decided)) && !endless) {
        return false;
    }
    tile::While made{to_condition(in, decided), in.builder->capture(Construct::loop, body, {}, first_block)};
    remove_continues(in, made.body);
    if (!head.effects.empty()) {
        head.effects.push_back({tile::If{made.condition, {}, {{tile::Break{}, in.statement}}}, in.statement});
        made.body.insert(made.body.begin(), head.effects.begin(), head.effects.end());
        made.condition = boolean(true);
    }
    in.builder->emit(std::move(made));
    return true;
}

void leave_device_loop(Interpreter& in, bool continues) {
    if (!in.builder->innermost_loop() ||
        (!continues && in.builder->innermost_loop() == Construct::parallel)) {
        in.fail(Code::unsupported, say("Only a serial loop can be left early: the iterations of `T.Parallel` "
                                       "have no order. Use an `if`."));
    }
    ++in.builder->exits;
    in.builder->emit(tile::Break{}, continues ? continue_marker : "");
}

}  // namespace warpglass::eval
