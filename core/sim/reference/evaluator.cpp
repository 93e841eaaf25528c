#include "core/sim/reference/evaluator.h"

#include <algorithm>
#include <array>

#include "core/sim/reference/dither.h"
#include "core/support/diagnostic.h"

namespace warpglass::reference {
namespace {

constexpr int64_t node_work = 40;
constexpr int64_t doubt_work = 10;

bool all_same(const Column& values) {
    return values.doubts.empty() &&
           std::ranges::all_of(values.bits, [&](Bits bits) { return bits == values.bits[0]; });
}

}  // namespace

Column Evaluator::value(const Expr& expr, const Lanes& lanes) const {
    const ExprNode& node = *expr;
    const std::vector<Expr>& arguments = node.arguments;
    memory_.tally().work += node_work;
    switch (node.kind) {
    case ExprKind::constant:
        return Column::of(node.bits);
    case ExprKind::variable: {
        Column values = lookup(*node.variable, lanes);
        note(*node.variable, values, lanes, false);
        return values;
    }
    case ExprKind::load:
        return load(node, lanes);
    case ExprKind::operation:
        break;
    }
    if (node.op == Op::select) {
        return choose(arguments[0], arguments[1], arguments[2], lanes);
    }
    if (node.op == Op::logical_and) {
        return choose(arguments[0], arguments[1], boolean(false), lanes);
    }
    if (node.op == Op::logical_or) {
        return choose(arguments[0], boolean(true), arguments[1], lanes);
    }
    if (info(node.op).nearest == Op::multiply_add) {
        return fused_multiply_add(
            node.op, {value(arguments[0], lanes), value(arguments[1], lanes), value(arguments[2], lanes)},
            node.dtype, span_.line);
    }
    std::array<Column, 2> operands;
    for (size_t index = 0; index < arguments.size(); ++index) {
        operands.at(index) = value(arguments[index], lanes);
    }
    Column results = compute_on(memory_.device(), node.op, node.dtype, arguments.back()->dtype,
                                std::span(operands.data(), arguments.size()), span_.line);
    if (node.op == Op::divide && node.dtype == DType::float32 && memory_.has_fast_maths()) {
        allow_for_a_reciprocal(results, operands, span_.line);
    }
    memory_.tally().work += std::ssize(results.bits) + (doubt_work * std::ssize(results.doubts));
    return results;
}

Column Evaluator::lookup(const Variable& variable, const Lanes& lanes) const {
    const auto found = variables_.find(&variable);
    if (found == variables_.end()) {
        const ScalarValues& scalars = memory_.device().scalars;
        ensure(scalars.contains(variable.name), "a variable is used before it is bound");
        return Column::of(scalars.at(variable.name));
    }
    const Column& by_thread = found->second.by_thread;
    if (by_thread.uniform()) {
        return by_thread;
    }
    Column values = Column::sized(lanes.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        values.bits[lane] = by_thread.bits[lanes[lane]];
    }
    for (size_t lane = 0; !by_thread.doubts.empty() && lane < lanes.size(); ++lane) {
        values.set_doubt(lane, by_thread.doubts[lanes[lane]]);
    }
    const bool hangs_on_layout = mode_.in_parallel && !found->second.in_parallel && !found->second.is_shared;
    for (size_t lane = 0; hangs_on_layout && lane < lanes.size(); ++lane) {
        values.add_mark(lane, Mark(Cause::layout, span_.line));
    }
    return values;
}

void Evaluator::note(const Variable& variable, const Column& values, const Lanes& lanes, bool writes) const {
    if (std::vector<Transfer>* transfers = memory_.transfers()) {
        transfers->push_back({nullptr, &variable, writes, lanes, {0}, values.bits});
    }
}

void Evaluator::note(const View& view, Positions positions, const Column& values, const Lanes& lanes,
                     bool writes) const {
    std::vector<Transfer>& transfers = *memory_.transfers();
    for (int64_t& position : positions) {
        position = view.thread_stride > 0 && position != outside ? position % view.thread_stride : position;
    }
    transfers.push_back({view.buffer, nullptr, writes, lanes, std::move(positions), values.bits});
}

void Evaluator::bind(const Var& variable, Column values, const Lanes& lanes) const {
    note(*variable, values, lanes, true);
    Binding& binding = variables_[variable.get()];
    binding.in_parallel = mode_.in_parallel;
    if (all_same(values)) {
        values.bits.resize(1);
    }
    if (values.uniform() || values.size() == static_cast<size_t>(lanes.back()) + 1) {
        binding.by_thread = std::move(values);
        return;
    }
    binding.by_thread = Column::sized(static_cast<size_t>(lanes.back()) + 1);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        binding.by_thread.set(lanes[lane], values.value(lane));
    }
}

bool Evaluator::is_sound(const Variable& variable) const {
    const auto found = variables_.find(&variable);
    return found == variables_.end() || std::ranges::all_of(found->second.by_thread.doubts, &Doubt::is_sound);
}

void Evaluator::find_shared_values(const Lanes& team) const {
    for (auto& [variable, binding] : variables_) {
        const Column& held = binding.by_thread;
        binding.is_shared = !binding.in_parallel && team.back() < std::ssize(held.bits) &&
                            std::ranges::all_of(
                                team,
                                [&](int thread) {
                                    return held.at(thread) == held.at(team.front()) &&
                                           held.doubt(thread) == held.doubt(team.front());
                                });
    }
}

Mark Evaluator::deciding(const Column& values, size_t lane) const {
    const Doubt doubt = values.doubt(lane);
    if (mode_.phantom) {
        return doubt.any() ? mode_.uncertain : Mark();
    }
    return memory_.deciding(doubt, span_);
}

Mark Evaluator::deciding(const Column& values) const {
    Mark mark;
    for (size_t lane = 0; lane < values.doubts.size(); ++lane) {
        mark.add(deciding(values, lane));
    }
    return mark;
}

Place Evaluator::place(const BufferRef& buffer, const std::vector<Expr>& indices, const Lanes& lanes) const {
    const View& view = memory_.view(buffer);
    std::vector<Column> columns;
    columns.reserve(indices.size());
    bool uniform = view.thread_stride == 0;
    for (const Expr& index : indices) {
        columns.push_back(value(index, lanes));
        uniform = uniform && columns.back().uniform();
    }
    Place place{.view = &view, .positions = Positions(uniform ? 1 : lanes.size())};
    for (size_t axis = 0; axis < columns.size(); ++axis) {
        const int64_t extent = view.shape[axis];
        for (size_t lane = 0; lane < place.positions.size(); ++lane) {
            const int64_t index = columns[axis].integer(lane);
            int64_t& position = place.positions[lane];
            position = position == outside || index < 0 || index >= extent
                           ? outside
                           : position + (index * view.strides[axis]);
        }
        for (size_t lane = 0; !columns[axis].doubts.empty() && lane < place.positions.size(); ++lane) {
            place.marks.resize(place.positions.size());
            place.marks[lane].add(deciding(columns[axis], lane));
        }
    }
    for (size_t lane = 0; buffer->scope != Scope::global && lane < place.positions.size(); ++lane) {
        if (place.positions[lane] != outside) {
            place.positions[lane] += lanes[lane] * view.thread_stride;
        } else if (!mode_.phantom) {
            Shape index;
            for (const Column& column : columns) {
                index.push_back(column.integer(lane));
            }
            BlockMemory::overrun(view, index, span_);
        }
    }
    return place;
}

Column Evaluator::load(const ExprNode& node, const Lanes& lanes) const {
    const Place source = place(node.buffer, node.arguments, lanes);
    Column values = memory_.read(*source.view, source.positions, span_);
    if (is_watched()) {
        note(*source.view, source.positions, values, lanes, false);
    }
    for (size_t lane = 0; lane < source.marks.size(); ++lane) {
        values.add_mark(lane, source.marks[lane]);
    }
    return values;
}

Column Evaluator::choose(const Expr& condition, const Expr& then_value, const Expr& else_value,
                         const Lanes& lanes) const {
    const Column chosen = value(condition, lanes);
    if (all_same(chosen)) {
        return value(chosen.at(0) != 0 ? then_value : else_value, lanes);
    }
    std::array<Lanes, 2> sides;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        sides[chosen.at(lane)].push_back(lanes[lane]);
    }
    const std::array values{sides[0].empty() ? Column{} : value(else_value, sides[0]),
                            sides[1].empty() ? Column{} : value(then_value, sides[1])};
    Column results = Column::sized(lanes.size());
    std::array<size_t, 2> taken{};
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const Bits side = chosen.at(lane);
        results.set(lane, values[side].value(taken[side]++));
    }
    if (!chosen.doubts.empty()) {
        weigh_other_choice(chosen, then_value, else_value, lanes, results);
    }
    return results;
}

// Where the condition is in doubt, the result's bound takes in the other operand too.
void Evaluator::weigh_other_choice(const Column& chosen, const Expr& then_value, const Expr& else_value,
                                   const Lanes& lanes, Column& results) const {
    const Mode mode{
        .in_parallel = mode_.in_parallel, .uncertain = Mark(Cause::rounding, span_.line), .phantom = true};
    const Evaluator phantom(memory_, variables_, mode, span_);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const Doubt doubt = chosen.doubt(lane);
        results.add_mark(lane, doubt.mark);
        if (!doubt.mark && doubt.error != 0) {
            const Column other = phantom.value(chosen.at(lane) != 0 ? else_value : then_value, {lanes[lane]});
            results.set_doubt(lane,
                              either(results.value(lane), other.value(0), then_value->dtype, span_.line));
        }
    }
}

}  // namespace warpglass::reference
