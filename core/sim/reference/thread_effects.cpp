// The statements that each thread runs for itself.
#include <algorithm>

#include "core/ir/thread_launch.h"
#include "core/isa/target.h"
#include "core/sim/reference/effects.h"
#include "core/support/diagnostic.h"

namespace warpglass::reference {
namespace {

void lose_if_index_is_in_doubt(const Place& place) {
    for (const Mark mark : place.marks) {
        if (mark) {
            place.view->storage->lose(mark);
        }
    }
}

// Leaves the values as they are, in doubt.
void mark_only(const Place& place, const Evaluator& evaluator) {
    Column values = place.view->storage->read(place.view->buffer->dtype, place.positions);
    values.doubts.assign(values.size(), Doubt{.mark = evaluator.mode().uncertain});
    evaluator.memory().write(*place.view, place.positions, values);
}

Column value_to_store(const Expr& expr, const Evaluator& evaluator, const Lanes& lanes) {
    Column values = evaluator.value(expr, lanes);
    for (size_t lane = 0; evaluator.mode().uncertain && lane < values.size(); ++lane) {
        values.add_mark(lane, evaluator.mode().uncertain);
    }
    return values;
}

int source_lane(ShuffleMode mode, int lane, int operand) {
    switch (mode) {
    case ShuffleMode::up:
        return lane >= operand ? lane - operand : lane;
    case ShuffleMode::down:
        return lane + operand < warp_size ? lane + operand : lane;
    case ShuffleMode::butterfly:
        return lane ^ operand;
    case ShuffleMode::index:
        break;
    }
    return operand;
}

}  // namespace

void execute(const tile::Let& let, const Evaluator& evaluator, const Lanes& lanes) {
    evaluator.bind(let.variable, evaluator.value(let.value, lanes), lanes);
}

void execute(const tile::Store& store, const Evaluator& evaluator, const Lanes& lanes) {
    Place target = evaluator.place(store.buffer, store.indices, lanes);
    lose_if_index_is_in_doubt(target);
    if (evaluator.mode().phantom) {
        mark_only(target, evaluator);
        return;
    }
    const Column values = value_to_store(store.value, evaluator, lanes);
    target.positions.resize(std::max(values.size(), target.positions.size()), int64_t{target.positions[0]});
    evaluator.memory().write(*target.view, target.positions, values);
}

void execute(const tile::Atomic& atomic, const Evaluator& evaluator, const Lanes& lanes) {
    Place target = evaluator.place(atomic.buffer, atomic.indices, lanes);
    lose_if_index_is_in_doubt(target);
    Column previous = Column::sized(lanes.size());
    if (evaluator.mode().phantom) {
        mark_only(target, evaluator);
    } else {
        const Column values = value_to_store(atomic.value, evaluator, lanes);
        target.positions.resize(lanes.size(), int64_t{target.positions[0]});
        for (size_t lane = 0; lane < lanes.size(); ++lane) {
            if (target.positions[lane] != outside) {
                previous.set(lane, evaluator.memory().update(atomic.op, *target.view, target.positions[lane],
                                                             values.value(lane), evaluator.span()));
            }
        }
    }
    if (atomic.previous) {
        for (size_t lane = 0; lane < lanes.size(); ++lane) {
            previous.add_mark(lane, Mark(Cause::order, evaluator.span().line));
        }
        evaluator.bind(atomic.previous, std::move(previous), lanes);
    }
}

void execute(const tile::Shuffle& shuffle, const Evaluator& evaluator, const Lanes& lanes) {
    const Column values = evaluator.value(shuffle.value, lanes);
    const Column operands = evaluator.value(shuffle.lane, lanes);
    const int line = evaluator.span().line;
    Column results = Column::sized(lanes.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const int own = lanes[lane] % warp_size;
        const int thread = lanes[lane] - own +
                           source_lane(shuffle.mode, own, static_cast<int>(operands.at(lane) % warp_size));
        const auto source = std::ranges::lower_bound(lanes, thread);
        if (source != lanes.end() && *source == thread) {
            results.set(lane, values.value(source - lanes.begin()));
        } else {
            results.add_mark(lane, Mark(Cause::invalid, line));
        }
        results.add_mark(lane, evaluator.deciding(operands, lane));
        results.add_mark(lane, evaluator.mode().in_parallel ? Mark(Cause::layout, line) : Mark());
    }
    evaluator.bind(shuffle.result, std::move(results), lanes);
}

void execute(const Assert& assertion, const Evaluator& evaluator, const Lanes& lanes) {
    const Column holds = evaluator.value(assertion.condition, lanes);
    for (size_t lane = 0; lane < holds.size() && !evaluator.mode().uncertain; ++lane) {
        if (!evaluator.deciding(holds, lane) && holds.at(lane) == 0) {
            refuse(Code::assertion, evaluator.span(),
                   thread::failed_assertion(say("thread {0}", lanes[lane]), assertion.message));
        }
    }
}

// Nothing is known of what it returns or writes.
void execute(const ForeignCall& call, const Evaluator& evaluator, const Lanes& lanes) {
    const Mark mark(Cause::foreign, evaluator.span().line);
    for (const ForeignArgument& argument : call.arguments) {
        if (argument.writes) {
            evaluator.memory().view(argument.value->buffer).storage->lose(mark);
        }
    }
    if (call.result) {
        evaluator.bind(call.result, {.bits = {0}, .doubts = {{.mark = mark}}}, lanes);
    }
}

}  // namespace warpglass::reference
