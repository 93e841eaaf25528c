#include "core/eval/device/meeting_iterations.h"

#include <algorithm>

#include "core/eval/device/control.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

constexpr int most_inlined_nodes = 200;

// The loop over its other axes, with no body.
tile::Parallel without(const tile::Parallel& loop, const std::set<Var>& axes) {
    tile::Parallel rest;
    for (size_t axis = 0; axis < loop.variables.size(); ++axis) {
        if (!axes.contains(loop.variables[axis])) {
            rest.variables.push_back(loop.variables[axis]);
            rest.extents.push_back(loop.extents[axis]);
        }
    }
    return rest.variables.empty() ? tile::Parallel{{make_index("once", 1)}, {1}} : rest;
}

tile::Parallel with_serial_axes(tile::Parallel loop, Span span, const std::set<Var>& serial) {
    tile::Parallel outer = without(loop, serial);
    tile::Parallel inner = without(loop, {outer.variables.begin(), outer.variables.end()});
    inner.body = std::move(loop.body);
    outer.body.push_back(as_serial(std::move(inner), span, "serial"));
    return outer;
}

// The loop's own variables among `axes`, as the author names them.
std::string names_of(const tile::Parallel& loop, const std::set<Var>& axes) {
    std::vector<std::string> names;
    for (const Var& variable : loop.variables) {
        if (axes.contains(variable)) {
            names.push_back("`" + variable->name + "`");
        }
    }
    return join(names);
}

// Another fragment then spreads those iterations over threads.
bool spreads(const std::vector<tile::Access>& accesses, const BufferRef& fragment,
             const std::set<Var>& axes) {
    return std::ranges::any_of(accesses, [&](const tile::Access& access) {
        return access.buffer->scope == Scope::fragment && access.buffer != fragment &&
               std::ranges::any_of(access.indices, [&](const Expr& index) {
                   return std::ranges::any_of(axes, [&](const Var& axis) { return depends_on(index, axis); });
               });
    });
}

// `scale[i] = exp(top[i])` among the first things in a loop over i and j is the same for every j, and gets a
// loop of its own before it.
bool hoist_repeated_store(Interpreter& in, tile::Parallel& loop, const BufferRef& fragment,
                          const std::set<Var>& axes) {
    const auto first = std::ranges::find_if(loop.body, [&](const tile::Statement& statement) {
        return tile::reads({statement}, fragment) || tile::writes({statement}, fragment);
    });
    if (!std::holds_alternative<tile::Store>(first->node) ||
        std::get<tile::Store>(first->node).buffer != fragment ||
        tile::writes({first + 1, loop.body.end()}, fragment)) {
        return false;
    }
    tile::Parallel before = without(loop, axes);
    std::vector<std::pair<Var, Expr>> values;
    for (Var& variable : before.variables) {
        const Var old = std::exchange(variable, std::make_shared<const Variable>(*variable));
        values.emplace_back(old, use(variable));
    }
    std::set<Var> unavailable = axes;
    tile::Statement store = *first;
    for (auto earlier = std::make_reverse_iterator(first); earlier != loop.body.rend(); ++earlier) {
        if (const auto* let = std::get_if<tile::Let>(&earlier->node)) {
            tile::for_each_expr(store, [&](Expr& expr) {
                expr = expr->size < most_inlined_nodes ? substitute(expr, let->variable, let->value) : expr;
            });
        }
        unavailable.insert(tile::variable_bound_by(*earlier));
    }
    bool is_steady = true;
    tile::for_each_expr(store, [&](Expr& expr) {
        for_each_node(expr, [&](const Expr& node) {
            is_steady = is_steady && !(node->variable && unavailable.contains(node->variable)) &&
                        !(node->buffer && tile::writes(loop.body, node->buffer));
        });
        for (const auto& [variable, value] : values) {
            expr = substitute(expr, variable, value);
        }
    });
    const tile::Store& moved = std::get<tile::Store>(first->node);
    const bool reads_own_element =
        std::ranges::all_of(tile::all_accesses(loop.body), [&](const tile::Access& access) {
            return access.buffer != fragment || std::ranges::equal(access.indices, moved.indices, same);
        });
    before.body = {std::move(store)};
    if (!is_steady || !reads_own_element || !meeting_axes(before, fragment, false).empty()) {
        return false;
    }
    in.builder->append({{std::move(before), first->span, "Parallel"}});
    loop.body.erase(first);
    return true;
}

}  // namespace

Reducers order_meeting_iterations(Interpreter& in, tile::Parallel& loop) {
    const Temporarily<Span> span(in.span, in.statement);
    const std::vector<tile::Access> accesses = tile::all_accesses(loop.body);
    Reducers reducers = in.builder->reducers;
    std::set<BufferRef> seen;
    std::set<Var> serial;
    for (const tile::Access& access : accesses) {
        const BufferRef& fragment = access.buffer;
        if (!access.writes || fragment->scope != Scope::fragment || reducers.contains(fragment.get()) ||
            !seen.insert(fragment).second) {
            continue;
        }
        const std::set<Var> axes = meeting_axes(loop, fragment, false);
        if (axes.empty() || hoist_repeated_store(in, loop, fragment, axes)) {
            continue;
        }
        const bool is_spread = spreads(accesses, fragment, axes);
        if (is_spread) {
            in.warn_of_tilelang(
                say("Iterations that differ in {0} write one element of `{1}`. All of them count here, "
                    "but TileLang keeps only each thread's own. Use `T.reduce_sum` or its like, or "
                    "`T.serial` for {0}.",
                    names_of(loop, axes), fragment->name));
        }
        if (const auto op =
                is_spread ? reduction_into(fragment, loop, in.builder->kernel.thread_index) : std::nullopt) {
            reducers[fragment.get()] = *op;
        } else if (!is_spread || !meeting_axes(loop, fragment, true).empty()) {
            serial.insert(axes.begin(), axes.end());
            in.remark(Severity::note, Code::slow_path,
                      say("Iterations that differ in {0} use one element of `{1}`, so one thread runs them "
                          "in order.",
                          names_of(loop, axes), fragment->name));
        }
    }
    if (!serial.empty()) {
        loop = with_serial_axes(std::move(loop), in.statement, serial);
    }
    return reducers;
}

}  // namespace warpglass::eval
