// What a T.Parallel loop becomes: loops within it are merged into it, its updates of reducers become
// reductions after it, and iterations that meet in an element of a fragment run in order.
#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/meeting_iterations.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

// Until the outermost loop is finished, an inner one is serial loops that bear this name.
constexpr std::string_view nested_marker = "nested Parallel";
constexpr std::string_view drawing_marker = "drawing Parallel";

// The one inner loop that the block consists of, but for bindings before it and conditions around it.
tile::Statement* sole_inner_loop(tile::Block& block, const tile::Block& whole_body) {
    if (block.empty()) {
        return nullptr;
    }
    // Each inner iteration evaluates these again, which only unchanging memory allows.
    const auto is_steady = [&](const tile::Statement& statement) {
        const std::vector<tile::Access> accesses = tile::own_accesses(statement);
        return std::none_of(accesses.begin(), accesses.end(), [&](const tile::Access& access) {
            return tile::writes(whole_body, access.buffer);
        });
    };
    const auto is_binding = [&](const tile::Statement& statement) {
        return std::holds_alternative<tile::Let>(statement.node) && is_steady(statement);
    };
    if (!std::all_of(block.begin(), block.end() - 1, is_binding)) {
        return nullptr;
    }
    if (auto* branch = std::get_if<tile::If>(&block.back().node)) {
        return branch->else_body.empty() && is_steady(block.back())
                   ? sole_inner_loop(branch->then_body, whole_body)
                   : nullptr;
    }
    return block.back().operation == nested_marker ? &block.back() : nullptr;
}

void replace_last(tile::Block& block, const tile::Statement* old, tile::Block statements) {
    if (&block.back() != old) {
        replace_last(std::get<tile::If>(block.back().node).then_body, old, std::move(statements));
        return;
    }
    block.pop_back();
    std::move(statements.begin(), statements.end(), std::back_inserter(block));
}

void merge_inner_loops(tile::Parallel& loop) {
    while (tile::Statement* found = sole_inner_loop(loop.body, loop.body)) {
        auto& inner = std::get<tile::For>(found->node);
        loop.variables.push_back(inner.variable);
        loop.extents.push_back(as_integer(inner.stop).value_or(0));
        replace_last(loop.body, found, std::move(inner.body));
    }
}

void keep_serial(Interpreter& in, tile::Block& block) {
    for (tile::Statement& statement : block) {
        if (statement.operation == nested_marker) {
            statement.operation = "serial";
            const Temporarily<Span> span(in.span, statement.span);
            in.remark(Severity::note, Code::slow_path,
                      say("This `T.Parallel` is not all that the one around it holds, so one thread runs all "
                          "its iterations."));
        }
        for (tile::Block* inner : tile::child_blocks(statement)) {
            keep_serial(in, *inner);
        }
    }
}

// As in TileLang, a loop that fills only each thread's own arrays is run whole by each thread.
bool fills_only_local_arrays(const tile::Block& body) {
    bool fills_array = false;
    for (const tile::Access& access : tile::all_accesses(body)) {
        if (access.buffer->scope == Scope::fragment ||
            (access.writes && access.buffer->scope != Scope::local)) {
            return false;
        }
        fills_array = fills_array || (access.writes && element_count(static_shape(*access.buffer)) > 1);
    }
    return fills_array;
}

}  // namespace

tile::Statement as_serial(tile::Parallel loop, Span span, std::string_view operation) {
    tile::Block body = std::move(loop.body);
    for (size_t axis = loop.variables.size(); axis-- > 0;) {
        tile::For level{.variable = loop.variables[axis],
                        .start = integer(0),
                        .stop = integer(loop.extents[axis]),
                        .body = std::move(body)};
        body = {};
        body.push_back({std::move(level), span, std::string(operation)});
    }
    return std::move(body[0]);
}

tile::Statement distributed_round_robin(const tile::Parallel& loop, Span span, const Expr& rank,
                                        int threads) {
    const int64_t iterations = element_count(loop.extents);
    const int64_t turns = ceil_div(iterations, threads);
    const Var turn = make_index("turn", turns);
    const Expr position = use(turn) * threads + rank;
    tile::Block body;
    int64_t within = iterations;
    for (size_t axis = 0; axis < loop.extents.size(); ++axis) {
        within /= loop.extents[axis];
        body.push_back(
            {tile::Let{loop.variables[axis], simplify(position / within % loop.extents[axis])}, span});
    }
    body.insert(body.end(), loop.body.begin(), loop.body.end());
    tile::For distributed{.variable = turn, .start = integer(0), .stop = integer(turns)};
    distributed.body = {{tile::If{simplify(less(position, iterations)), std::move(body)}, span}};
    return {std::move(distributed), span, "serial"};
}

void emit_parallel(Interpreter& in, tile::Parallel loop, std::string_view operation) {
    if (in.builder->in_parallel()) {
        in.builder->append({as_serial(std::move(loop), in.statement, nested_marker)});
        return;
    }
    merge_inner_loops(loop);
    if (element_count(loop.extents) > max_dynamic_size) {
        in.fail(Code::limit,
                say("This loop has more than {0} iterations in one block. Spread it over a grid.",
                    max_dynamic_size));
    }
    keep_serial(in, loop.body);
    const BufferRef& generator = in.builder->random_state;
    const bool draws = generator && tile::writes(loop.body, generator);
    if (fills_only_local_arrays(loop.body) || (draws && in.builder->kernel.threads == 1)) {
        in.builder->append({as_serial(std::move(loop), in.statement, "serial")});
        return;
    }
    if (draws) {
        const Temporarily<Span> span(in.span, in.statement);
        in.remark(
            Severity::note, Code::suspicious,
            say("Each thread has its own generator, and the threads take this loop's iterations in turn. "
                "Another compiler may distribute them otherwise, and give other numbers."));
    }
    const Reducers reducers = order_meeting_iterations(in, loop);
    const std::vector<PartialResults> partials = divert_reducer_updates(in, loop, reducers);
    in.builder->emit(std::move(loop), draws ? drawing_marker : operation);
    for (const PartialResults& partial : partials) {
        combine_partial_results(in, partial);
    }
}

void distribute_drawing_loops(tile::Kernel& kernel) {
    change_each_block(kernel.body, {0, kernel.threads}, [&](tile::Block& block, ThreadRange threads) {
        for (tile::Statement& statement : block) {
            if (statement.operation == drawing_marker) {
                statement = distributed_round_robin(std::get<tile::Parallel>(statement.node), statement.span,
                                                    use(kernel.thread_index) - threads.first, threads.count);
            }
        }
    });
}

}  // namespace warpglass::eval
