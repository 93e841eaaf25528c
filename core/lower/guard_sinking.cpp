// A barrier cannot stand under a condition that only some threads meet. Where such a branch passes data
// between threads through shared memory, the condition is moved onto each of its statements, so that all
// threads reach the places between them:
//
//     if tid < 64:                       guard = tid < 64
//         S[tid] = x               ->    if guard: S[tid] = x
//         y = S[63 - tid]                y = S[63 - tid] if guard else 0
#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/lowering.h"

namespace warpglass {
namespace {

bool passes_data(const tile::Block& body) {
    const std::vector<tile::Access> accesses = tile::all_accesses(body);
    return std::any_of(accesses.begin(), accesses.end(), [&](const tile::Access& written) {
        return written.writes && !written.reads && written.buffer->scope == Scope::shared &&
               std::any_of(accesses.begin(), accesses.end(), [&](const tile::Access& other) {
                   return &other != &written && storage_of(other.buffer) == storage_of(written.buffer);
               });
    });
}

// These bind a value, or leave the branch, in a way that a guard cannot be put around.
bool must_stay_whole(const tile::Block& body) {
    bool found = false;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        const bool binds_an_effect = tile::variable_bound_by(statement) &&
                                     tile::child_blocks(statement).empty() &&
                                     !std::holds_alternative<tile::Let>(statement.node);
        found = found || binds_an_effect || std::holds_alternative<tile::Break>(statement.node) ||
                std::holds_alternative<tile::BarrierWait>(statement.node);
    });
    return found;
}

class GuardSinking {
public:
    explicit GuardSinking(const tile::Kernel& kernel)
        : uniformity_(kernel), thread_index_(kernel.thread_index) {}

    void run(tile::Block& block) const {
        tile::Block result;
        for (tile::Statement& statement : block) {
            if (should_split(statement)) {
                split(std::move(statement), boolean(true), result);
                continue;
            }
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
    bool should_split(const tile::Statement& statement) const {
        const auto* branch = std::get_if<tile::If>(&statement.node);
        if (branch == nullptr || !uniformity_.diverges(statement)) {
            return false;
        }
        const Expr& condition = branch->condition;
        const bool picks_one_thread = condition->kind == ExprKind::operation && condition->op == Op::equal &&
                                      condition->arguments[0]->variable == thread_index_ &&
                                      uniformity_.is_uniform(condition->arguments[1]);
        return !(picks_one_thread && branch->else_body.empty()) && passes_data({statement}) &&
               !must_stay_whole({statement});
    }

    void split(tile::Statement statement, const Expr& outer, tile::Block& result) const {
        auto& branch = std::get<tile::If>(statement.node);
        const Var guard = make_variable("guard", DType::boolean);
        result.push_back({tile::Let{guard, both(outer, branch.condition)}, statement.span});
        sink(std::move(branch.then_body), use(guard), result);
        sink(std::move(branch.else_body), both(outer, operation(Op::logical_not, {use(guard)})), result);
    }

    void sink(tile::Block body, const Expr& guard, tile::Block& result) const {
        for (tile::Statement& statement : body) {
            auto* loop = std::get_if<tile::For>(&statement.node);
            if (auto* let = std::get_if<tile::Let>(&statement.node)) {
                let->value = select(guard, let->value, constant(0, let->value->dtype));
            } else if (std::holds_alternative<tile::If>(statement.node)) {
                split(std::move(statement), guard, result);
                continue;
            } else if (loop != nullptr && as_integer(loop->start) && as_integer(loop->stop) &&
                       passes_data(loop->body)) {
                sink(std::exchange(loop->body, {}), guard, loop->body);
            } else if (!std::holds_alternative<tile::SyncThreads>(statement.node)) {
                const Span span = statement.span;
                statement = {tile::If{guard, {std::move(statement)}}, span};
            }
            result.push_back(std::move(statement));
        }
    }

    Uniformity uniformity_;
    Var thread_index_;
};

}  // namespace

void sink_guards(Lowering& lowering) {
    GuardSinking(lowering.source).run(lowering.source.body);
    lowering.uniformity = Uniformity(lowering.source);
}

}  // namespace warpglass
