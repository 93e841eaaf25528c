// A barrier cannot stand under a condition that only some threads meet. Where such a branch passes data
// between threads through memory, the condition is moved onto each of its statements, so that all
// threads reach the places between them:
//
//     if tid < 64:                       guard = tid < 64
//         S[tid] = x               ->    if guard: S[tid] = x
//         y = S[63 - tid]                y = S[63 - tid] if guard else 0
#include <algorithm>
#include <utility>

#include "core/analysis/uniformity.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/layout/partition.h"
#include "core/lower/normalize/passes.h"
#include "core/lower/storage.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

bool has_sync(const tile::Block& body) {
    bool found = false;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        found = found || is_one_of<tile::SyncThreads>(statement);
    });
    return found;
}

bool orders_itself(const tile::Statement& statement) {
    return tile::any_statement({statement}, [](const tile::Statement& inner) {
        return is_one_of<SyncWarp>(inner) || tile::orders_memory(inner);
    });
}

bool is_atomic(const tile::Statement& statement) {
    return is_one_of<tile::Atomic>(statement);
}

// A guard cannot be put around these, and a barrier between two sides that signal each other would hang.
bool must_stay_whole(const tile::Block& body) {
    return tile::any_statement(body, [](const tile::Statement& statement) {
        return is_one_of<tile::Break>(statement) || tile::may_wait(statement) ||
               tile::orders_memory(statement) ||
               (is_one_of<tile::While>(statement) && tile::any_statement({statement}, is_atomic));
    });
}

// Of a shuffle, an atomic or a call; null for the rest.
Var* result_of(tile::Statement& statement) {
    return std::visit(
        Overloaded{[](tile::Atomic& atomic) { return &atomic.previous; },
                   [](tile::Shuffle& shuffle) { return &shuffle.result; },
                   [](ForeignCall& call) { return &call.result; }, [](auto&) -> Var* { return nullptr; }},
        statement.node);
}

class GuardSinking {
public:
    GuardSinking(tile::Kernel& kernel, const Context& context)
        : kernel_(kernel), context_(context), uniformity_(kernel) {}

    void run(tile::Block& block) const {
        tile::Block result;
        for (tile::Statement& statement : block) {
            if (should_split(statement)) {
                split(std::move(statement), boolean(true), result);
                continue;
            }
            note_if_unordered(statement);
            if (!uniformity_.diverges(statement) && !tile::is_collective(statement)) {
                for (tile::Block* child : tile::child_blocks(statement)) {
                    run(*child);
                }
            }
            result.push_back(std::move(statement));
        }
        block = std::move(result);
    }

private:
    // A buffer that one thread may write and another use. An element named twice by the same index, which
    // differs between threads, is taken to be the thread's own.
    BufferRef exchanged_buffer(const tile::Block& body) const {
        const std::vector<tile::Access> accesses = tile::all_accesses(body);
        for (const tile::Access& written : accesses) {
            const bool is_own = !std::ranges::all_of(
                written.indices, [&](const Expr& index) { return uniformity_.is_uniform(index); });
            const auto conflicts = [&](const tile::Access& other) {
                const bool both_atomic = written.reads && other.reads && other.writes;
                return &other != &written && storage_of(other.buffer) == storage_of(written.buffer) &&
                       !both_atomic && !(is_own && same_element(written, other)) &&
                       (other.reads || written.buffer->scope != Scope::global);
            };
            if (written.writes && written.buffer->scope != Scope::local &&
                std::ranges::any_of(accesses, conflicts)) {
                return written.buffer;
            }
        }
        return nullptr;
    }

    bool needs_barriers(const tile::Block& body) const { return has_sync(body) || exchanged_buffer(body); }

    bool is_for_one_thread(const tile::Statement& statement) const {
        const auto* branch = std::get_if<tile::If>(&statement.node);
        if (branch == nullptr || !branch->else_body.empty()) {
            return false;
        }
        const Expr& condition = branch->condition;
        return condition->kind == ExprKind::operation && condition->op == Op::equal &&
               condition->arguments[0]->variable == kernel_.thread_index &&
               uniformity_.is_uniform(condition->arguments[1]);
    }

    bool should_split(const tile::Statement& statement) const {
        return is_one_of<tile::If>(statement) && uniformity_.diverges(statement) &&
               (has_sync({statement}) || !is_for_one_thread(statement)) && needs_barriers({statement}) &&
               !must_stay_whole({statement});
    }

    void note_if_unordered(const tile::Statement& statement) const {
        if (!uniformity_.diverges(statement) || is_for_one_thread(statement)) {
            return;
        }
        if (has_sync({statement})) {
            context_.remarks.report(
                {Severity::warning, Code::suspicious, statement.span,
                 say("Threads may take different ways through this statement, and it holds a T.sync_threads, "
                     "which hangs unless all of them reach it. Move the barrier out.")});
        } else if (const BufferRef buffer = exchanged_buffer({statement});
                   buffer && !orders_itself(statement)) {
            context_.remarks.report(
                {Severity::note, Code::suspicious, statement.span,
                 say("Threads may take different ways through this statement, so no barrier can order their "
                     "accesses to `{0}` within it. A run on the simulator shows whether they race.",
                     buffer->name)});
        }
    }

    void split(tile::Statement statement, const Expr& outer, tile::Block& result) const {
        auto& branch = std::get<tile::If>(statement.node);
        const Var guard = make_variable("guard", DType::boolean);
        result.push_back({tile::Let{guard, both(outer, branch.condition)}, statement.span});
        sink(std::move(branch.then_body), use(guard), result);
        sink(std::move(branch.else_body), both(outer, operation(Op::logical_not, {use(guard)})), result);
    }

    // Adds the guarded statement, and returns the binding of its result.
    tile::Statement carried_out_of_guard(tile::Statement statement, const Expr& guard,
                                         tile::Block& result) const {
        Var& bound = *result_of(statement);
        const Var outer = std::exchange(bound, std::make_shared<const Variable>(*bound));
        const BufferRef kept = make_buffer(outer->name + "_if_done", outer->dtype, Scope::local, {1});
        kernel_.buffers.push_back(kept);
        const Span span = statement.span;
        const tile::Statement keep{tile::Store{kept, {integer(0)}, use(bound)}, span};
        result.push_back({tile::If{guard, {std::move(statement), keep}}, span});
        return {tile::Let{outer, select(guard, load(kept, {integer(0)}), constant(0, outer->dtype))}, span};
    }

    void sink(tile::Block body, const Expr& guard, tile::Block& result) const {
        for (tile::Statement& statement : body) {
            auto* loop = std::get_if<tile::For>(&statement.node);
            if (auto* let = std::get_if<tile::Let>(&statement.node)) {
                // A uniform value stays uniform, since a loop's bounds may need it.
                let->value = uniformity_.is_uniform(let->value)
                                 ? let->value
                                 : select(guard, let->value, constant(0, let->value->dtype));
            } else if (is_one_of<tile::If>(statement)) {
                split(std::move(statement), guard, result);
                continue;
            } else if (loop != nullptr && !uniformity_.diverges(statement) && needs_barriers(loop->body)) {
                sink(std::exchange(loop->body, {}), guard, loop->body);
            } else if (Var* bound = result_of(statement); bound != nullptr && *bound) {
                statement = carried_out_of_guard(std::move(statement), guard, result);
            } else if (auto* sync = std::get_if<SyncWarp>(&statement.node)) {
                sync->mask = nullptr;  // all lanes are here now
            } else if (!is_one_of<tile::SyncThreads>(statement)) {
                note_if_unordered(statement);
                const Span span = statement.span;
                statement = {tile::If{guard, {std::move(statement)}}, span};
            }
            result.push_back(std::move(statement));
        }
    }

    tile::Kernel& kernel_;
    const Context& context_;
    Uniformity uniformity_;
};

}  // namespace

tile::Kernel sink_guards(tile::Kernel kernel, const Context& context) {
    GuardSinking(kernel, context).run(kernel.body);
    return kernel;
}

}  // namespace warpglass
