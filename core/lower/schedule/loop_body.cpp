#include "core/lower/schedule/loop_body.h"

#include <algorithm>

#include <numeric>
#include "core/analysis/iterations.h"
#include "core/analysis/latency.h"
#include "core/analysis/occupancy.h"

namespace warpglass {
namespace {

constexpr size_t most_operations = 128;

// Its last, if it gathers operands first.
template <typename Statement>
Statement& last_part(Statement& statement) {
    auto* parts = std::get_if<tile::Sequence>(&statement.node);
    return parts != nullptr ? parts->body.back() : statement;
}

bool orders_others(const tile::Statement& statement) {
    return is_one_of<tile::While, tile::Break, tile::Role, tile::SyncThreads, SyncWarp, tile::Directive,
                     Print, Assert, ForeignCall, RegisterBudget, tile::Acquire>(statement) ||
           tile::uses_barrier(statement) || tile::orders_memory(statement);
}

tile::Statement started(tile::Statement statement, int lag) {
    if (tile::Statement& last = last_part(statement); is_wgmma(last)) {
        tile::AsyncGemm multiply{*tile::gemm_of(last)};
        last.node = std::move(multiply);
    }
    statement.lag = lag;
    return statement;
}

tile::Statement wait_for(const Action& action, const std::vector<Operation>& operations) {
    tile::WaitForMultiplies wait{static_cast<int>(action.in_flight.size() - action.ends.size())};
    for (const size_t multiply : action.ends) {
        const tile::Gemm& gemm = *operations[multiply].multiply;
        const auto goes_on = [&](size_t other) {
            return operations[other].multiply->c.buffer == gemm.c.buffer;
        };
        if (std::none_of(action.in_flight.end() - wait.pending, action.in_flight.end(), goes_on) &&
            std::ranges::count(wait.fragments, gemm.c.buffer) == 0) {
            wait.fragments.push_back(gemm.c.buffer);
        }
        if (const BufferRef& held = gemm.registers.front().a) {
            wait.fragments.push_back(held);
        }
    }
    return {std::move(wait)};
}

}  // namespace

bool is_wgmma(const tile::Statement& statement) {
    const tile::Gemm* gemm = tile::gemm_of(statement);
    return gemm != nullptr && gemm->plan->uses_wgmma();
}

std::optional<Message> why_fixed(const tile::For& loop, ThreadRange threads) {
    if (loop.body.size() > most_operations) {
        return say("its loop has more than {0} statements", most_operations);
    }
    for (const tile::Statement& statement : loop.body) {
        const int line = statement.span.line;
        const tile::Gemm* gemm =
            is_wgmma(last_part(statement)) ? tile::gemm_of(last_part(statement)) : nullptr;
        if (gemm != nullptr && (gemm->metadata || gemm->plan->threads != threads)) {
            return say("the gemm on line {0} is sparse, or only some of the threads take part in it", line);
        }
        if (gemm == nullptr && tile::holds(statement, is_wgmma)) {
            return is_one_of<tile::Sequence>(statement)
                       ? say("the gemm on line {0} has its accumulator copied in and out", line)
                       : say("line {0} has a gemm under a condition or in an inner loop", line);
        }
        if (!is_one_of<tile::Acquire>(statement) && tile::holds(statement, orders_others)) {
            return say("line {0} waits, prints or leaves the loop, so nothing may move past it", line);
        }
    }
    return std::nullopt;
}

std::vector<Operation> operations_of(const tile::Kernel& kernel, const Target& target,
                                     const tile::For& loop) {
    std::set<BufferRef> accumulators;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (is_wgmma(statement)) {
            accumulators.insert(tile::gemm_of(statement)->c.buffer);
        }
    });
    std::vector<Operation> operations;
    for (const tile::Statement& statement : loop.body) {
        if (statement.lag < 0) {
            continue;
        }
        Operation& operation = operations.emplace_back(Operation{
            &statement, effects_of(kernel, statement), nullptr, thread_cycles(kernel, target, statement)});
        if (is_wgmma(last_part(statement))) {
            operation.multiply = tile::gemm_of(last_part(statement));
            operation.tensor_cycles = tensor_core_cycles(target, *operation.multiply->plan);
            operation.thread_cycles -= thread_cycles(kernel, target, last_part(statement));
            operation.name = operation.multiply->c.buffer->name;
        } else if (const std::optional<int> ring = tile::ring_of(statement)) {
            operation.name = std::ranges::min(kernel.rings[*ring].buffers, {}, &Buffer::name)->name;
        } else {
            operation.uses_accumulator = !conflicts({.writes = accumulators}, operation.effects).empty();
        }
    }
    return operations;
}

std::optional<LoopOrder> order_in_step(const std::vector<Operation>& operations) {
    std::vector<size_t> sequence(operations.size());
    std::iota(sequence.begin(), sequence.end(), 0);
    const auto depends = [&](size_t later, size_t earlier) {
        return !conflicts(operations[later].effects, operations[earlier].effects).empty() ||
               operations[later].effects.uses.contains(operations[earlier].effects.binds);
    };
    for (auto at = sequence.begin(); at != sequence.end(); ++at) {
        auto place = at;
        for (auto earlier = at; tile::holds(*operations[*at].statement, is_one_of<tile::Reduce>) &&
                                earlier != sequence.begin() && !depends(*at, earlier[-1]);
             --earlier) {
            const Operation& passed = operations[earlier[-1]];
            place = passed.multiply != nullptr || place != at ? earlier - 1 : place;
        }
        std::rotate(place, at, at + 1);
    }
    LoopOrder order{std::vector<bool>(operations.size())};
    std::vector<size_t> in_flight;
    std::vector<size_t> releases;
    bool shares_a_wait = false;
    const auto wait = [&] {
        shares_a_wait = shares_a_wait || in_flight.size() > 1;
        if (!in_flight.empty()) {
            order.actions.push_back({.ends = in_flight, .in_flight = std::exchange(in_flight, {})});
        }
        for (const size_t release : std::exchange(releases, {})) {
            order.actions.push_back({.runs = release});
        }
    };
    for (const size_t at : sequence) {
        const Operation& operation = operations[at];
        const bool joins = operation.multiply != nullptr && is_one_of<tile::Gemm>(*operation.statement) &&
                           std::ranges::none_of(in_flight, [&](size_t other) {
                               return hazard(operations[other], operation) != nullptr;
                           });
        if (is_one_of<tile::Release>(*operation.statement) && !in_flight.empty()) {
            releases.push_back(at);
            continue;
        }
        if (!joins && !is_one_of<tile::Acquire>(*operation.statement)) {
            wait();
        }
        order.actions.push_back({.runs = at, .in_flight = in_flight});
        append(in_flight, std::vector<size_t>(operation.multiply != nullptr ? 1 : 0, at));
    }
    wait();
    return shares_a_wait || !std::ranges::is_sorted(sequence) ? std::optional(order) : std::nullopt;
}

// A statement's result takes the registers of the values that it uses last, so only the gaps are counted.
int registers_for(const tile::Kernel& kernel, const tile::For& loop, const LoopOrder& order,
                  const std::vector<Operation>& operations) {
    std::vector<int> dead(order.actions.size());  // before each action
    for (const BufferRef& buffer : kernel.buffers) {
        const auto touches = [&](size_t at) {
            return operations[at].effects.reads.contains(buffer) ||
                   operations[at].effects.writes.contains(buffer);
        };
        std::vector<size_t> uses;
        std::set<bool> iterations;  // that use it: the deferred one, the other, or both
        for (size_t at = 0; at < order.actions.size(); ++at) {
            const Action& action = order.actions[at];
            if ((action.runs && touches(*action.runs)) || std::ranges::any_of(action.in_flight, touches)) {
                uses.push_back(at);
            }
            if (action.runs && touches(*action.runs)) {
                iterations.insert(order.is_deferred[*action.runs]);
            }
        }
        if (!kernel.storage.at(buffer).registers || buffer->alias_of || iterations.size() != 1 ||
            needs_old_values(loop.body, buffer) ||
            tile::count_accesses(loop.body, buffer) != tile::count_accesses(kernel.body, buffer)) {
            continue;
        }
        for (size_t at = 0; at < dead.size(); ++at) {
            dead[at] += at <= uses.front() || at > uses.back()
                            ? registers_taken(*kernel.storage.at(buffer).registers, buffer->dtype)
                            : 0;
        }
    }
    return registers_needed(kernel) - std::ranges::min(dead);
}

// Two waits that pass at once keep ptxas from undoing the overlap. Without the first, it takes every
// accumulator to be in flight after a wgmma. Without the second, it moves a wait up above the work before it.
tile::Block body_in(const LoopOrder& order, const std::vector<Operation>& operations) {
    tile::Block body;
    std::vector<int> held;  // the rings that have a stage acquired
    int64_t work = 0;       // since the last multiply or wait
    bool has_waited = true;
    for (const Action& action : order.actions) {
        if (!action.runs) {
            if (std::exchange(work, 0) >= multiply_drain_cycles && !held.empty()) {
                body.push_back({tile::Reacquire{held.back()}});
            }
            body.push_back(wait_for(action, operations));
            has_waited = true;
            continue;
        }
        const Operation& operation = operations[*action.runs];
        if (operation.uses_accumulator && !std::exchange(has_waited, true)) {
            body.push_back(wait_for(action, operations));
        }
        body.push_back(started(*operation.statement, order.is_deferred[*action.runs] ? 1 : 0));
        work = operation.multiply != nullptr ? 0 : work + operation.thread_cycles;
        has_waited = has_waited && operation.multiply == nullptr;
        if (const auto* acquire = std::get_if<tile::Acquire>(&operation.statement->node)) {
            held.push_back(acquire->ring);
        } else if (const auto* release = std::get_if<tile::Release>(&operation.statement->node)) {
            std::erase(held, release->ring);
        }
    }
    return body;
}

}  // namespace warpglass
