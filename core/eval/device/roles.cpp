#include <algorithm>
#include <iterator>

#include "core/eval/device/control.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

// Whether `T.tma_copy` is in the block, and is its only collective statement: one thread can issue those.
bool only_issues_copies(const tile::Block& block) {
    bool copies = false;
    bool needs_warps = false;
    tile::for_each_statement(block, [&](const tile::Statement& statement) {
        const auto* copy = std::get_if<tile::Copy>(&statement.node);
        const bool is_issued = copy != nullptr && statement.operation == "tma_copy" &&
                               copy->source.buffer->scope != Scope::fragment &&
                               copy->target.buffer->scope != Scope::fragment;
        copies = copies || is_issued;
        needs_warps = needs_warps || (!is_issued && tile::is_collective(statement));
    });
    return copies && !needs_warps;
}

// The threads that stayed in the loop would wait at its barriers for those that left. `left` is the role, if
// any, between the block and its innermost loop.
void check_breaks(const tile::Block& block, ThreadRange threads, const tile::Statement* left) {
    for (const tile::Statement& statement : block) {
        if (left != nullptr && std::holds_alternative<tile::Break>(statement.node)) {
            refuse(Code::unsupported, statement.span,
                   say("Only the threads chosen on line {0} would leave the loop here, and the others could "
                       "wait for them forever. Break outside the role, or give each role a loop of its own.",
                       left->span.line));
        }
        const auto* role = std::get_if<tile::Role>(&statement.node);
        const ThreadRange inside = role != nullptr ? role->threads : threads;
        const bool is_loop = std::holds_alternative<tile::For>(statement.node) ||
                             std::holds_alternative<tile::While>(statement.node);
        const tile::Statement* still_left = is_loop ? nullptr : left;
        for (const tile::Block* inner : tile::child_blocks(statement)) {
            check_breaks(*inner, inside, inside == threads ? still_left : &statement);
        }
    }
}

// The threads that reach `T.tcgen05_mma_arrive` arrive once in all.
bool commits(const tile::Statement& statement) {
    return statement.operation == "tcgen05_mma_arrive";
}

// The threads that a numbered barrier waits for; 0 for any other statement.
int stated_count(const tile::Statement& statement) {
    const auto* barrier = std::get_if<tile::NamedBarrier>(&statement.node);
    return barrier != nullptr ? barrier->threads : 0;
}

bool holds_collective(const tile::Statement& statement) {
    return tile::is_collective(statement) || commits(statement) ||
           std::holds_alternative<RegisterBudget>(statement.node) || stated_count(statement) > 0 ||
           std::ranges::any_of(tile::child_blocks(statement), [](const tile::Block* block) {
               return std::ranges::any_of(*block, holds_collective);
           });
}

bool breaks_out(const tile::Statement& statement) {
    const bool is_loop = std::holds_alternative<tile::For>(statement.node) ||
                         std::holds_alternative<tile::While>(statement.node);
    return std::holds_alternative<tile::Break>(statement.node) ||
           (!is_loop && std::ranges::any_of(tile::child_blocks(statement), [](const tile::Block* block) {
               return std::ranges::any_of(*block, breaks_out);
           }));
}

// Warps that wait at an mbarrier run beside those that arrive. As no role, they would get a barrier between.
bool needs_role(const tile::Statement& statement) {
    const auto waits = [](const tile::Statement& inner) {
        return std::holds_alternative<tile::BarrierWait>(inner.node);
    };
    return holds_collective(statement) || (tile::any_statement({statement}, waits) && !breaks_out(statement));
}

void check_threads(const tile::Statement& statement, ThreadRange threads) {
    if (const int count = stated_count(statement); count > 0 && count < threads.count) {
        refuse(Code::unsupported, statement.span,
               say("This waits for {0} threads, but stands where {1} run together. Choose the warps with "
                   "`T.ws` or a range of the thread index.",
                   count, threads.count));
    }
}

class RoleFinder {
public:
    explicit RoleFinder(const tile::Kernel& kernel) : thread_(kernel.thread_index) {}

    void convert(tile::Block& block, ThreadRange threads) const {
        tile::Block converted;
        for (tile::Statement& statement : block) {
            convert(std::move(statement), threads, converted);
        }
        block = std::move(converted);
    }

private:
    std::optional<Bits> value_for(const Expr& expr, int thread) const {
        return warpglass::evaluate(expr, [&](const Variable& variable) {
            return &variable == thread_.get() ? std::optional<Bits>(thread) : std::nullopt;
        });
    }

    // Replaces each part that has one value for all these threads, such as their warpgroup's number.
    Expr specialised(const Expr& expr, ThreadRange threads) const {
        if (!depends_on(expr, thread_)) {
            return expr;
        }
        return rewrite(expr, [&](const Expr& node) {
            const auto first = depends_on(node, thread_) ? value_for(node, threads.first) : std::nullopt;
            for (int other = 1; first && other < threads.count; ++other) {
                if (value_for(node, threads.first + other) != first) {
                    return node;
                }
            }
            return first ? constant(*first, node->dtype) : node;
        });
    }

    // The threads for which a condition on the thread index alone has this value, if they can run the body as
    // a role: adjacent whole warps, or one thread that issues copies.
    std::optional<ThreadRange> role_where(const Expr& condition, Bits wanted, const tile::Block& body,
                                          ThreadRange threads) const {
        ThreadRange found;
        for (int thread = threads.first; thread < threads.first + threads.count; ++thread) {
            const auto value = value_for(condition, thread);
            if (!value || (value == wanted && found.count > 0 && thread != found.first + found.count)) {
                return std::nullopt;
            }
            if (value == wanted) {
                found = {found.count == 0 ? thread : found.first, found.count + 1};
            }
        }
        const bool is_warps = found.first % warp_size == 0 && found.count % warp_size == 0;
        return is_warps || (found.count == 1 && only_issues_copies(body)) ? std::optional(found)
                                                                          : std::nullopt;
    }

    // Adds the block's outermost roles in which the condition has this value. False if it holds anything
    // else.
    bool collect_roles(const tile::Block& block, const Expr& condition, Bits wanted,
                       tile::Block& roles) const {
        return std::all_of(block.begin(), block.end(), [&](const tile::Statement& statement) {
            const auto* role = std::get_if<tile::Role>(&statement.node);
            for (int member = 0; role != nullptr && member < role->threads.count; ++member) {
                if (value_for(condition, role->threads.first + member) != wanted) {
                    return collect_roles(role->body, condition, wanted, roles);
                }
            }
            roles.push_back(statement);
            return role != nullptr;
        });
    }

    void add_side(const tile::Statement& original, const Expr& condition, Bits wanted, tile::Block body,
                  ThreadRange threads, tile::Block& into) const {
        if (body.empty()) {
            return;
        }
        if (const auto chosen = role_where(condition, wanted, body, threads)) {
            convert({tile::Role{*chosen, std::move(body)}, original.span}, threads, into);
        } else {
            convert(body, threads);
            // The `else` of a role in the middle is no range of threads, but the roles within it are.
            if (tile::Block roles; collect_roles(body, condition, wanted, roles)) {
                std::move(roles.begin(), roles.end(), std::back_inserter(into));
                return;
            }
            into.push_back(
                {tile::If{wanted == 1 ? condition : operation(Op::logical_not, {condition}), std::move(body)},
                 original.span});
        }
    }

    // `if tx < 128 and k > 0` holds a role too.
    void split_conjunction(tile::If& branch, Span span, ThreadRange threads) const {
        const Expr whole_condition = branch.condition;
        if (whole_condition->kind == ExprKind::operation && whole_condition->op == Op::logical_and &&
            branch.else_body.empty() && depends_on(whole_condition, thread_) &&
            !role_where(whole_condition, 1, branch.then_body, threads)) {
            tile::Block inner{{tile::If{whole_condition->arguments[1], std::move(branch.then_body)}, span}};
            branch = {whole_condition->arguments[0], std::move(inner)};
            split_conjunction(branch, span, threads);
        }
    }

    void convert(tile::Statement statement, ThreadRange threads, tile::Block& into) const {
        if (auto* role = std::get_if<tile::Role>(&statement.node)) {
            const int first = std::max(threads.first, role->threads.first);
            threads = {
                first,
                std::min(threads.first + threads.count, role->threads.first + role->threads.count) - first};
            role->threads = threads;
        }
        if (threads.count <= 0) {
            return;
        }
        check_threads(statement, threads);
        const bool is_shared_work = needs_role(statement);
        if (is_shared_work) {
            tile::for_each_expr(statement, [&](Expr& expr) { expr = specialised(expr, threads); });
        }
        if (auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
            tile::change_each_statement(loop->body, [&](tile::Statement& inner) {
                tile::for_each_expr(inner, [&](Expr& expr) { expr = specialised(expr, threads); });
            });
        }
        if (commits(statement)) {
            const Expr is_first = operation(Op::equal, {use(thread_), integer(threads.first)});
            into.push_back({tile::If{is_first, {statement}}, statement.span, statement.operation});
            return;
        }
        if (auto* branch = std::get_if<tile::If>(&statement.node); branch != nullptr && is_shared_work) {
            split_conjunction(*branch, statement.span, threads);
            if (role_where(branch->condition, 1, branch->then_body, threads) ||
                role_where(branch->condition, 0, branch->else_body, threads)) {
                add_sides(statement, *branch, threads, into);
                return;
            }
        }
        for (tile::Block* inner : tile::child_blocks(statement)) {
            convert(*inner, threads);
        }
        into.push_back(std::move(statement));
    }

    void add_sides(const tile::Statement& original, tile::If& branch, ThreadRange threads,
                   tile::Block& into) const {
        if (const auto decided = as_integer(branch.condition)) {
            for (tile::Statement& inner : *decided != 0 ? branch.then_body : branch.else_body) {
                convert(std::move(inner), threads, into);
            }
            return;
        }
        add_side(original, branch.condition, 1, std::move(branch.then_body), threads, into);
        add_side(original, branch.condition, 0, std::move(branch.else_body), threads, into);
    }

    Var thread_;
};

}  // namespace

void change_each_block(tile::Block& block, ThreadRange threads,
                       const std::function<void(tile::Block&, ThreadRange)>& change) {
    for (tile::Statement& statement : block) {
        const auto* role = std::get_if<tile::Role>(&statement.node);
        for (tile::Block* inner : tile::child_blocks(statement)) {
            change_each_block(*inner, role != nullptr ? role->threads : threads, change);
        }
    }
    change(block, threads);
}

void assign_roles(tile::Kernel& kernel) {
    RoleFinder(kernel).convert(kernel.body, {0, kernel.threads});
    check_breaks(kernel.body, {0, kernel.threads}, nullptr);
}

}  // namespace warpglass::eval
