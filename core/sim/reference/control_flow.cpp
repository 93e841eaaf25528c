#include "core/sim/reference/control_flow.h"

#include <algorithm>

#include "core/ir/tile_walk.h"

namespace warpglass::reference {
namespace {

bool any_statement(const tile::If& branch, const std::function<bool(const tile::Statement&)>& test) {
    return tile::any_statement(branch.then_body, test) || tile::any_statement(branch.else_body, test);
}

void mark_in_every_thread(const View& view, int64_t element, const Lanes& team, Mark mark) {
    for (const int thread : team) {
        const int64_t position = (thread * view.thread_stride) + element;
        Value value = view.storage->get(view.buffer->dtype, position);
        value.doubt.mark.add(mark);
        view.storage->put(view.buffer->dtype, position, value);
    }
}

bool differs_between_threads(const View& view, int64_t element, const Lanes& team) {
    const auto held_by = [&](int thread) {
        return view.storage->get(view.buffer->dtype, (thread * view.thread_stride) + element).bits;
    };
    return std::ranges::any_of(team, [&](int thread) { return held_by(thread) != held_by(team.front()); });
}

}  // namespace

bool touches_memory(const tile::Statement& statement) {
    bool touches =
        !is_one_of<tile::Let, tile::For, tile::If, tile::While, tile::Break, tile::Role>(statement);
    tile::for_each_expr(statement, [&](const Expr& expr) { touches = touches || expr->reads_memory; });
    return touches;
}

bool waits_at_barrier(const tile::If& branch) {
    return any_statement(branch, tile::may_wait);
}

bool breaks_out(const tile::Statement& statement) {
    if (const auto* branch = std::get_if<tile::If>(&statement.node)) {
        return std::ranges::any_of(branch->then_body, breaks_out) ||
               std::ranges::any_of(branch->else_body, breaks_out);
    }
    return is_one_of<tile::Break>(statement);
}

bool can_follow_both_sides(const tile::If& branch) {
    return !any_statement(branch, [](const tile::Statement& statement) {
        return !is_one_of<tile::Let, tile::Store, tile::Atomic, tile::If>(statement);
    });
}

void lose_writes(const tile::Block& block, Mark mark, BlockMemory& memory) {
    for (const tile::Access& access : tile::all_accesses(block)) {
        if (access.writes && access.buffer->scope != Scope::barrier) {
            memory.view(access.buffer).storage->lose(mark);
        }
    }
}

IterationLocals::IterationLocals(const tile::Parallel& loop, const Evaluator& evaluator, const Lanes& team)
    : mark_(Cause::layout, evaluator.span().line) {
    std::vector<const View*> used;
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        if (access.buffer->scope != Scope::local) {
            continue;
        }
        std::vector<const View*>& list = access.writes ? written_ : used;
        const View* view = &evaluator.memory().view(access.buffer);
        if (std::ranges::find(list, view) == list.end()) {
            list.push_back(view);
        }
    }
    for (const View* view : used) {
        for (int64_t element = 0; element < element_count(view->shape); ++element) {
            if (differs_between_threads(*view, element, team)) {
                mark_in_every_thread(*view, element, team, mark_);
            }
        }
    }
}

void IterationLocals::end_iterations(const Lanes& team) const {
    for (const View* view : written_) {
        for (int64_t element = 0; element < element_count(view->shape); ++element) {
            mark_in_every_thread(*view, element, team, mark_);
        }
    }
}

}  // namespace warpglass::reference
