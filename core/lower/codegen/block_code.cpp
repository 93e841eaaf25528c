#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/lower/codegen/path_record.h"
#include "core/lower/codegen/scalar_code.h"
#include "core/lower/codegen/statement_code.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

// Binds a value that reads memory in a Step of its own, so that a barrier can go before it.
Expr settled(const Site& site, const std::string& name, const Expr& tile_value, thread::Block& code) {
    Expr value = ScalarCode(site).value(tile_value);
    if (!value->reads_memory || site.in_step) {
        return value;
    }
    const Var variable = std::make_shared<const Variable>(Variable{name, value->dtype, value->bounds});
    append(code, site.as_step({site.at(thread::Let{variable, value})}));
    return use(variable);
}

thread::Block lower_operation(Site site, const tile::Statement& statement) {
    site.step = statement.step;
    thread::Block code =
        uses_tensor_memory(statement)
            ? lower_tensor_memory(site, statement)
            : std::visit(
                  Overloaded{
                      [&](const tile::Parallel& loop) { return site.as_step(lower_loop(site, loop)); },
                      [&](const tile::Fill& fill) { return site.as_step(lower_loop(site, loop_of(fill))); },
                      [&](const tile::Copy& copy) { return lower_copy(site, copy); },
                      [&](const tile::PeerCopy& copy) { return lower_peer_copy(site, copy); },
                      [&](const tile::ConvertLayout& move) { return lower_conversion(site, move); },
                      [&](const tile::Transpose& turn) { return lower_transpose(site, turn); },
                      [&](const tile::AsyncCopy& copy) { return lower_async_copy(site, copy); },
                      [&](const tile::AsyncStore& store) { return lower_async_store(site, store); },
                      [&](const tile::Gemm& gemm) { return lower_gemm(site, gemm, true); },
                      [&](const tile::AsyncGemm& gemm) { return lower_gemm(site, gemm, false); },
                      [&](const tile::Reduce& reduce) { return lower_reduce(site, reduce); },
                      [&](const auto&) { return site.as_step(ScalarCode(site).statement(statement)); },
                  },
                  statement.node);
    if (is_one_of<tile::ConvertLayout>(statement)) {
        thread::change_each_statement(code, [](thread::Statement& inner) {
            if (auto* step = std::get_if<thread::Step>(&inner.node)) {
                step->converts_layout = true;
            }
        });
    }
    record_code(site, code);
    record_memory(site, statement, code);
    return code;
}

thread::Block lower_for(const Site& site, const tile::For& loop) {
    thread::Block code;
    const Expr start = settled(site, loop.variable->name + "_start", loop.start, code);
    const Expr stop = settled(site, loop.variable->name + "_stop", loop.stop, code);
    const bool is_constant =
        loop.unrolled && as_integer(loop.start) && site.code.unrolled.insert(loop.variable).second;
    Site inside = site;
    inside.streaming = !loop.unrolled && loop.step == 1 && !loop.stop->reads_memory &&
                               !tile::any_statement(loop.body, is_one_of<tile::Gemm, tile::AsyncGemm>)
                           ? &loop
                           : nullptr;
    code.push_back(site.at(
        thread::For{loop.variable, start, stop, loop.step, loop.unrolled, lower_block(inside, loop.body)}));
    if (is_constant) {
        site.code.unrolled.erase(loop.variable);
    }
    return code;
}

thread::Block lower_while(const Site& site, const tile::While& loop) {
    thread::Block body;
    const Expr goes_on = settled(site, "goes_on", loop.condition, body);
    append(body, site.when(operation(Op::logical_not, {goes_on}), {site.at(thread::Break{})}));
    append(body, lower_block(site, loop.body));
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

thread::Block lower_warp_roles(const Site& site, const tile::WarpRoles& roles) {
    const thread::Kernel& kernel = site.code.kernel;
    const int authors = site.kernel().threads;
    const Expr thread = use(kernel.thread_index);
    const Var warpgroup = make_index("block_warpgroup", kernel.threads / warpgroup_size);
    site.code.warpgroup = make_index("warpgroup", authors / warpgroup_size);

    thread::Block producer;
    thread::Block consumer;
    if (roles.producer_registers != roles.consumer_registers) {
        producer.push_back(site.at(RegisterBudget{roles.producer_registers, false}));
        consumer.push_back(site.at(RegisterBudget{roles.consumer_registers, true}));
    }
    Site alone = site;
    alone.threads = {authors, 1};
    append(producer, site.when(equal(thread, authors), lower_block(alone, roles.producer)));
    if (!roles.transposer.empty()) {
        alone.threads = {kernel.threads - tile::transposer_threads, tile::transposer_threads};
        producer.push_back(site.at(thread::If{
            is_among(thread, alone.threads), lower_block(alone, roles.transposer), {}, alone.threads}));
    }
    consumer.push_back(site.at(thread::Let{site.kernel().thread_index, thread}));
    consumer.push_back(site.at(thread::Let{site.code.warpgroup, use(warpgroup)}));
    append(consumer, lower_block(site, roles.consumer));

    // The shuffle shows ptxas that a warp agrees on its warpgroup, so descriptors stay in uniform registers.
    thread::Block code{
        site.at(thread::Shuffle{ShuffleMode::index, warpgroup, thread / warpgroup_size, integer(0)})};
    code.push_back(site.at(thread::If{equal(use(warpgroup), authors / warpgroup_size), std::move(producer),
                                      std::move(consumer), ThreadRange{authors, warpgroup_size}}));
    return code;
}

thread::Block lower_sequence(const Site& site, const tile::Sequence& sequence, int step) {
    if (!sequence.orders_itself) {
        return lower_block(site, sequence.body);
    }
    Site inside = site;
    inside.in_step = true;
    return site.as_step(lower_block(inside, sequence.body), site.code.context.remarks.title(step));
}

// A statement that takes a stage leaves it in `rest`, for those after it.
thread::Block lower_statement(Site& rest, const tile::Statement& statement) {
    using thread::Block;
    const Site site = rest.at_statement(statement);
    if (site.code.uniformity.diverges(statement) || is_one_run(statement) || uses_tensor_memory(statement)) {
        return lower_operation(site, statement);
    }
    return std::visit(
        Overloaded{
            [&](const tile::For& loop) { return lower_for(site, loop); },
            [&](const tile::While& loop) { return lower_while(site, loop); },
            [&](const tile::If& branch) { return lower_if(site, branch); },
            [&](const tile::Role& role) { return lower_role(site, role); },
            [&](const tile::Break&) { return ScalarCode(site).statement(statement); },
            [&](const tile::SyncThreads&) { return ScalarCode(site).statement(statement); },
            [&](const tile::Sequence& sequence) { return lower_sequence(site, sequence, statement.step); },
            [&](const tile::Declare& made) { return site.declare(made.buffer); },
            [&](const tile::CommitLoads&) { return Block{site.at(thread::Commit{thread::Queue::cp_async})}; },
            [&](const tile::WaitForLoads& wait) { return lower_wait(site, wait, rest.stages); },
            [&](const tile::Acquire& acquire) { return lower_acquire(site, acquire, rest.stages); },
            [&](const tile::Reacquire& again) { return lower_reacquire(site, again); },
            [&](const tile::Release& release) { return lower_release(site, release); },
            [&](const tile::WaitForMultiplies& wait) { return lower_wait(site, wait); },
            [&](const tile::WaitForStores& wait) { return lower_wait(site, wait); },
            [&](const tile::WarpRoles& roles) { return lower_warp_roles(site, roles); },
            [&](const tile::ForEachTile& loop) {
                return Block{site.at(thread::ForEachTile{lower_block(site, loop.body)})};
            },
            [&](const tile::WaitForPreviousKernel&) {
                return Block{site.at(thread::WaitForPreviousKernel{})};
            },
            [&](const auto&) { return lower_operation(site, statement); },
        },
        statement.node);
}

}  // namespace

thread::Block lower_block(Site site, const tile::Block& block) {
    thread::Block code;
    for (const tile::Statement& statement : block) {
        append(code, lower_statement(site, statement));
    }
    return code;
}

}  // namespace warpglass
