#include "core/lower/block_code.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/addressing.h"
#include "core/lower/feed_code.h"
#include "core/lower/gemm_code.h"
#include "core/lower/load_code.h"
#include "core/lower/loop_code.h"
#include "core/lower/overlap_code.h"
#include "core/lower/path_record.h"
#include "core/lower/reduce_code.h"
#include "core/lower/staged_store.h"
#include "core/lower/tensor_memory_code.h"
#include "core/lower/tensor_store.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

using Statements = std::vector<const tile::Statement*>;

bool is_async_load(const Lowering& lowering, const tile::Statement& statement) {
    return is_load(lowering, statement) && !copy_of(&statement).barrier && !copy_of(&statement).deferred &&
           plan_load(lowering, statement).engine != LoadEngine::threads;
}

// Loads that follow one another share a wait, unless one needs what another brings.
bool can_join(const Statements& group, const tile::Statement& next) {
    return std::none_of(group.begin(), group.end(), [&](const tile::Statement* member) {
        const BufferRef& target = std::get<tile::Copy>(member->node).target.buffer;
        return tile::reads({next}, target) || tile::writes({next}, target);
    });
}

thread::Block lower_loads(const Site& outer, const Statements& copies) {
    if (copies.empty()) {
        return {};
    }
    const Site site = outer.at_statement(*copies.back());
    const LoadGroup group(site, copies, 1);
    group.record_path();
    thread::Block code = group.issue({}, integer(0));
    append(code, group.commit());
    append(code, group.wait(integer(0), integer(0)));
    return code;
}

// Without TMA the data has landed before any thread goes on, so the user's arrival cannot come too early.
thread::Block lower_copy_with_barrier(const Site& site, const tile::Copy& copy,
                                      const std::optional<LoadPlan>& plan) {
    if (plan && plan->engine == LoadEngine::tma) {
        return {
            site.as_step(issue_tma(site, {}, copy, *plan, ScalarCode(site).barrier(*copy.barrier), false))};
    }
    thread::Block code;
    if (plan && plan->engine == LoadEngine::cp_async) {
        code = {site.as_step(issue_cp_async(site, {}, copy, *plan)),
                site.at(thread::Commit{thread::Queue::cp_async}),
                site.as_step({site.at(thread::Wait{thread::Queue::cp_async, 0})})};
    } else {
        code = lower_loop(site, loop_of(copy));
    }
    append(code, barrier_for(site.lowering, site.threads, site.span));
    return code;
}

bool may_overlap(const tile::Copy& copy) {
    if (copy.source.buffer != copy.target.buffer) {
        return storage_of(copy.source.buffer) == storage_of(copy.target.buffer);
    }
    for (size_t axis = 0; axis < copy.source.offsets.size(); ++axis) {
        const Interval gap = simplify(copy.target.offsets[axis] - copy.source.offsets[axis])->bounds;
        if (gap.low >= copy.source.extents[axis] || gap.high <= -copy.target.extents[axis]) {
            return false;
        }
    }
    return true;
}

thread::Block lower_overlapping_copy(const Site& site, const tile::Copy& copy) {
    const BufferRef& source = copy.source.buffer;
    const BufferRef held =
        new_scratch(site.lowering, source->name + "_held", source->dtype, copy.source.extents);
    site.note(
        say("The two parts of `{0}` may overlap, so all values are read into shared memory before any is "
            "written.",
            source->name));
    thread::Block code = lower_plain_copy(site, copy.source, tile::whole(held));
    append(code, lower_plain_copy(site, tile::whole(held), copy.target));
    return code;
}

thread::Block lower_copy(const Site& site, const tile::Statement& statement) {
    const auto& copy = std::get<tile::Copy>(statement.node);
    const std::optional<LoadPlan> plan =
        is_load(site.lowering, statement) ? std::optional(plan_load(site.lowering, statement)) : std::nullopt;
    if (plan) {
        record_load(site, statement, *plan, 1);
    }
    if (copy.deferred && plan && plan->engine == LoadEngine::cp_async) {
        return {site.as_step(issue_cp_async(site, {}, copy, *plan))};
    }
    if (copy.barrier) {
        return lower_copy_with_barrier(site, copy, plan);
    }
    if (may_overlap(copy)) {
        return lower_overlapping_copy(site, copy);
    }
    if (std::optional<thread::Block> stored = try_tensor_store(site, copy)) {
        return std::move(*stored);
    }
    std::optional<thread::Block> staged = try_staged_store(site, copy);
    thread::Block code = staged ? std::move(*staged) : lower_loop(site, loop_of(copy));
    record_width(site, copy, code);
    return code;
}

thread::Block lower_operation(const Site& site, const tile::Statement& statement) {
    if (uses_tensor_memory(statement)) {
        return lower_tensor_memory(site, statement);
    }
    if (!tile::is_collective(statement)) {
        return {site.as_step(ScalarCode(site).statement(statement))};
    }
    return std::visit(Overloaded{
                          [&](const tile::Parallel& loop) { return lower_loop(site, loop); },
                          [&](const tile::Fill& fill) { return lower_loop(site, loop_of(fill)); },
                          [&](const tile::Gemm&) { return lower_gemm(site, statement); },
                          [&](const tile::Reduce& reduce) { return lower_reduce(site, reduce); },
                          [&](const tile::Scan& scan) { return lower_scan(site, scan); },
                          [&](const auto&) { return lower_copy(site, statement); },
                      },
                      statement.node);
}

thread::Block lower_for(const Site& site, const tile::Statement& statement) {
    const auto& loop = std::get<tile::For>(statement.node);
    thread::Block code;
    const Expr start = settled(site, loop.variable->name + "_start", loop.start, code);
    const Expr stop = settled(site, loop.variable->name + "_stop", loop.stop, code);
    if (!own_staged_copies(site.lowering, statement).empty()) {
        append(code, lower_pipeline(site, statement, start, stop));
        return code;
    }
    if (std::optional<thread::Block> overlapped = try_overlapped_loop(site, statement, start, stop)) {
        append(code, std::move(*overlapped));
        return code;
    }
    Site inside = site;
    inside.in_loop = true;
    code.push_back(site.at(thread::For{loop.variable, start, stop, loop.step,
                                       should_unroll(site.lowering, loop), lower_block(inside, loop.body)}));
    return code;
}

thread::Block lower_while(const Site& site, const tile::While& loop) {
    Site inside = site;
    inside.in_loop = true;
    thread::Block body;
    const Expr goes_on = settled(site, "goes_on", loop.condition, body);
    append(body, site.when(operation(Op::logical_not, {goes_on}), {site.at(thread::Break{})}));
    append(body, lower_block(inside, loop.body));
    return {site.at(thread::While{boolean(true), std::move(body)})};
}

thread::Block lower_if(const Site& site, const tile::If& branch) {
    thread::Block code;
    const Expr condition = settled(site, "condition", branch.condition, code);
    thread::Block then_body =
        is_constant(condition, 0) ? thread::Block{} : lower_block(site, branch.then_body);
    thread::Block else_body =
        is_constant(condition, 1) ? thread::Block{} : lower_block(site, branch.else_body);
    append(code, site.when(condition, std::move(then_body), std::move(else_body)));
    return code;
}

thread::Block lower_role(const Site& site, const tile::Role& role) {
    Site inside = site;
    inside.threads = role.threads;
    return {site.at(thread::If{
        is_among(site.thread_index(), role.threads), lower_block(inside, role.body), {}, role.threads})};
}

thread::Block lower_statement(const Site& outer, const tile::Statement& statement) {
    const Site site = outer.at_statement(statement);
    const auto operation = [&] {
        return record_operation(site, statement,
                                [&](const Site& at) { return lower_operation(at, statement); });
    };
    if (site.lowering.uniformity.diverges(statement) || is_one_run(statement)) {
        return operation();
    }
    return std::visit(Overloaded{
                          [&](const tile::For&) { return lower_for(site, statement); },
                          [&](const tile::While& loop) { return lower_while(site, loop); },
                          [&](const tile::If& branch) { return lower_if(site, branch); },
                          [&](const tile::Role& role) { return lower_role(site, role); },
                          [&](const tile::Break&) { return ScalarCode(site).statement(statement); },
                          [&](const tile::SyncThreads&) { return ScalarCode(site).statement(statement); },
                          [&](const auto&) { return operation(); },
                      },
                      statement.node);
}

}  // namespace

Expr settled(const Site& site, const std::string& name, const Expr& tile_value, thread::Block& code) {
    Expr value = ScalarCode(site).value(tile_value);
    if (!value->reads_memory) {
        return value;
    }
    const Var variable = std::make_shared<const Variable>(Variable{name, value->dtype, value->bounds});
    code.push_back(site.as_step({site.at(thread::Let{variable, value})}));
    return use(variable);
}

thread::Block lower_statements(const Site& site, const Statements& statements) {
    thread::Block code;
    Statements loads;
    for (const tile::Statement* statement : statements) {
        if (site.lowering.feed_of(*statement) != nullptr) {
            record_fed_load(site, *statement);
            continue;
        }
        thread::Block taken = take_stages(site, *statement);
        thread::Block released = release_stages(site, *statement);
        const bool is_async = is_async_load(site.lowering, *statement);
        if (!is_async || !can_join(loads, *statement)) {
            append(code, lower_loads(site, std::exchange(loads, {})));
        }
        append(code, std::move(taken));
        if (is_async) {
            loads.push_back(statement);
        } else {
            append(code, lower_statement(site, *statement));
        }
        if (!released.empty()) {
            append(code, lower_loads(site, std::exchange(loads, {})));
            append(code, std::move(released));
        }
    }
    append(code, lower_loads(site, loads));
    return code;
}

thread::Block lower_block(const Site& site, const tile::Block& block, const Statements& left_out) {
    Statements statements;
    for (const tile::Statement& statement : block) {
        if (std::ranges::find(left_out, &statement) == left_out.end()) {
            statements.push_back(&statement);
        }
    }
    return lower_statements(site, statements);
}

}  // namespace warpglass
