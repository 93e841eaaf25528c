// The statements that each thread runs for itself.
#include <algorithm>
#include <array>
#include <bit>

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
    case ShuffleMode::ballot:
        break;
    }
    return operand;
}

// For each thread, the lanes of its warp that take part with it. All of them must be here.
std::vector<uint32_t> members_of(const Expr& mask, const Evaluator& evaluator, const Lanes& lanes) {
    std::array<uint32_t, max_block_threads / warp_size> present{};
    for (const int thread : lanes) {
        present.at(thread / warp_size) |= 1U << (thread % warp_size);
    }
    const Column masks = mask ? evaluator.value(mask, lanes) : Column::of(~uint32_t{0});
    const bool is_certain = !evaluator.deciding(masks) && !evaluator.mode().uncertain;
    std::vector<uint32_t> members;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const int warp = lanes[lane] / warp_size;
        const int width = std::min(warp_size, evaluator.memory().block_threads() - (warp * warp_size));
        members.push_back(static_cast<uint32_t>(masks.at(lane) & ((Bits{1} << width) - 1)));
        const uint32_t absent = members.back() & ~present.at(warp);
        if (is_certain && (absent != 0 || (members.back() >> (lanes[lane] % warp_size) & 1) == 0)) {
            refuse(Code::deadlock, evaluator.span(),
                   absent != 0
                       ? say("Thread {0} waits here for thread {1} of its warp, which does not come. Let "
                             "all lanes reach this line, or name those that do in `mask`.",
                             lanes[lane], (warp * warp_size) + std::countr_zero(absent))
                       : say("Thread {0} reaches this line, but its lane is not in `mask`. Add it, or keep "
                             "it out with an `if`.",
                             lanes[lane]));
        }
    }
    return members;
}

Column ballots(const Column& values, const std::vector<uint32_t>& members, const Evaluator& evaluator,
               const Lanes& lanes) {
    std::array<Value, max_block_threads / warp_size> votes{};
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        Value& vote = votes.at(lanes[lane] / warp_size);
        vote.bits |= Bits{values.at(lane) != 0} << (lanes[lane] % warp_size);
        vote.doubt.mark.add(evaluator.deciding(values, lane));
    }
    Column results = Column::sized(lanes.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const Value& vote = votes.at(lanes[lane] / warp_size);
        results.set(lane, {vote.bits & members[lane], vote.doubt});
    }
    return results;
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
    if (evaluator.is_watched()) {
        evaluator.note(*target.view, target.positions, values, lanes, true);
    }
}

void execute(const tile::Atomic& atomic, const Evaluator& evaluator, const Lanes& lanes) {
    Place target = evaluator.place(atomic.buffer, atomic.indices, lanes);
    Column previous = Column::sized(lanes.size());
    if (atomic.op != AtomicOp::load) {
        lose_if_index_is_in_doubt(target);
    }
    if (atomic.op == AtomicOp::load) {
        previous = evaluator.value(load(atomic.buffer, atomic.indices), lanes);
        previous.widen_to(lanes.size());
    } else if (evaluator.mode().phantom) {
        mark_only(target, evaluator);
    } else {
        const Column values = value_to_store(atomic.value, evaluator, lanes);
        target.positions.resize(lanes.size(), int64_t{target.positions[0]});
        if (evaluator.is_watched()) {
            evaluator.note(*target.view, target.positions, values, lanes, true);
        }
        for (size_t lane = 0; lane < lanes.size(); ++lane) {
            if (target.positions[lane] != outside) {
                previous.set(lane, evaluator.memory().update(atomic.op, *target.view, target.positions[lane],
                                                             values.value(lane), evaluator.span()));
            }
        }
    }
    if (atomic.previous) {
        const bool changes = evaluator.memory().device().usages.at(storage_of(atomic.buffer).get()).written;
        for (size_t lane = 0; changes && lane < lanes.size(); ++lane) {
            previous.add_mark(lane, Mark(Cause::order, evaluator.span().line));
        }
        evaluator.bind(atomic.previous, std::move(previous), lanes);
    }
}

void execute(const SyncWarp& sync, const Evaluator& evaluator, const Lanes& lanes) {
    members_of(sync.mask, evaluator, lanes);
}

void execute(const tile::Shuffle& shuffle, const Evaluator& evaluator, const Lanes& lanes) {
    const std::vector<uint32_t> members = members_of(shuffle.mask, evaluator, lanes);
    const Column values = evaluator.value(shuffle.value, lanes);
    if (shuffle.mode == ShuffleMode::ballot) {
        evaluator.bind(shuffle.result, ballots(values, members, evaluator, lanes), lanes);
        return;
    }
    const Column operands = evaluator.value(shuffle.lane, lanes);
    const int line = evaluator.span().line;
    Column results = Column::sized(lanes.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const int own = lanes[lane] % warp_size;
        const int thread = lanes[lane] - own +
                           source_lane(shuffle.mode, own, static_cast<int>(operands.at(lane) % warp_size));
        const auto source = std::ranges::lower_bound(lanes, thread);
        if (source != lanes.end() && *source == thread && (members[lane] >> (thread % warp_size) & 1) != 0) {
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
