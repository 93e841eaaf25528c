#include <algorithm>
#include <set>

#include "core/analysis/uniformity.h"
#include "core/eval/device/control.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

bool is_written_as_a_loop(const tile::Statement& statement) {
    return statement.operation.ends_with("arallel");
}

bool depends_on_any(const Expr& expr, const std::set<Var>& variables) {
    bool found = false;
    for_each_node(expr, [&](const Expr& node) { found = found || variables.contains(node->variable); });
    return found;
}

bool mentions(const tile::Statement& statement, const std::function<bool(const Expr&)>& test) {
    bool found = false;
    tile::for_each_expr(statement, [&](const Expr& expr) { found = found || test(expr); });
    return found;
}

// The variables, with the names and loop indices that are computed from them.
std::set<Var> with_derived(std::set<Var> variables, const tile::Block& block) {
    tile::for_each_statement(block, [&](const tile::Statement& statement) {
        if ((std::holds_alternative<tile::Let>(statement.node) ||
             std::holds_alternative<tile::For>(statement.node)) &&
            mentions(statement, [&](const Expr& expr) { return depends_on_any(expr, variables); })) {
            variables.insert(tile::variable_bound_by(statement));
        }
    });
    return variables;
}

// TileLang spreads a loop over the x axis alone, and each plane of threads runs all of it.
class Planes {
public:
    explicit Planes(Interpreter& in)
        : in_(in), kernel_(in.builder->kernel), width_(in.builder->thread_extents[0]) {
        const Var x = make_index("x", width_);
        const Expr thread = (use(make_index("plane", kernel_.threads / width_)) * width_) + use(x);
        tile::Block by_axes = kernel_.body;
        tile::change_each_statement(by_axes, [&](tile::Statement& statement) {
            tile::for_each_expr(statement, [&](Expr& expr) {
                expr = simplify(substitute(expr, kernel_.thread_index, thread));
            });
        });
        of_thread_ = with_derived({kernel_.thread_index}, kernel_.body);
        of_x_ = with_derived({x}, by_axes);
        thread_by_axes_ = thread;
    }

    void distribute(tile::Statement& statement, ThreadRange threads) const {
        const auto* loop = std::get_if<tile::Parallel>(&statement.node);
        if (loop == nullptr || threads.count <= width_ || threads.first % width_ != 0 ||
            threads.count % width_ != 0) {
            return;
        }
        const auto uses = [&](const std::function<bool(const Expr&)>& test) {
            return tile::any_statement(loop->body,
                                       [&](const tile::Statement& inner) { return mentions(inner, test); });
        };
        const auto touches = [&](Scope scope) {
            return std::ranges::any_of(tile::all_accesses(loop->body), [&](const tile::Access& access) {
                return access.buffer->scope == scope;
            });
        };
        const bool differs =
            touches(Scope::local) || uses([&](const Expr& expr) { return depends_on_any(expr, of_thread_); });
        const bool by_x = uses([&](const Expr& expr) {
            return depends_on_any(simplify(substitute(expr, kernel_.thread_index, thread_by_axes_)), of_x_);
        });
        if (differs && !by_x && !touches(Scope::fragment)) {
            statement = distributed_round_robin(*loop, statement.span, in_.builder->thread_axis(0), width_);
        } else if (tile::any_statement(loop->body, [](const tile::Statement& inner) {
                       return std::holds_alternative<tile::Atomic>(inner.node);
                   })) {
            const Temporarily<Span> span(in_.span, statement.span);
            in_.warn_of_tilelang(
                say("Each of these atomics happens once here, but TileLang repeats it for every y and z "
                    "of the block's threads. Launch threads along x alone."));
        }
    }

private:
    Interpreter& in_;
    const tile::Kernel& kernel_;
    int width_;
    Expr thread_by_axes_;
    std::set<Var> of_thread_;
    std::set<Var> of_x_;
};

// An atomic of a local array into a region is a tile operation, which happens once, if all threads hold the
// same. Otherwise each adds its own.
void distribute_local_atomics(Interpreter& in, tile::Block& block, ThreadRange threads,
                              const Uniformity& uniformity) {
    for (tile::Statement& statement : block) {
        if (std::holds_alternative<tile::For>(statement.node) && statement.operation.starts_with("atomic_")) {
            if (tile::any_statement({statement}, [&](const tile::Statement& inner) {
                    return mentions(inner, [&](const Expr& expr) { return !uniformity.is_uniform(expr); });
                })) {
                const Temporarily<Span> span(in.span, statement.span);
                in.warn_of_tilelang(
                    say("Each thread adds all of its own array here, but in TileLang each element "
                        "comes from one thread alone. Loop over the elements."));
            } else {
                const Temporarily<Span> span(in.span, statement.span);
                in.remark(
                    Severity::note, Code::suspicious,
                    say("All threads hold the same array, so this is a tile operation, which happens once. "
                        "For each thread to do it, loop over the elements."));
                const Expr leads = equal(use(in.builder->kernel.thread_index), threads.first);
                statement = {tile::If{leads, {statement}, {}}, statement.span};
            }
        } else if (!uniformity.diverges(statement)) {
            const auto* role = std::get_if<tile::Role>(&statement.node);
            for (tile::Block* inner : tile::child_blocks(statement)) {
                if (!std::holds_alternative<tile::Parallel>(statement.node) &&
                    (role == nullptr || role->threads.count > 1)) {
                    distribute_local_atomics(in, *inner, role != nullptr ? role->threads : threads,
                                             uniformity);
                }
            }
        }
    }
}

class CollectiveCheck {
public:
    explicit CollectiveCheck(const tile::Kernel& kernel)
        : of_thread_(with_derived({kernel.thread_index}, kernel.body)), uniformity_(kernel) {}

    // `cause` is the statement around the block that only some threads pass, or each passes in its own way.
    void visit(const tile::Block& block, const tile::Statement* cause) const {
        for (const tile::Statement& statement : block) {
            if (tile::is_collective(statement) && cause != nullptr) {
                refuse(
                    Code::unsupported, statement.span,
                    say("`T.{0}` is done by the threads together, but line {1} lets only some of them reach "
                        "it. Move it out, or choose whole warps with `T.ws` or a range of the thread index.",
                        statement.operation, cause->span.line));
            }
            if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
                is_written_as_a_loop(statement) ? check_places(*loop) : check_operands(statement, *loop);
                continue;
            }
            const auto* barrier = std::get_if<tile::NamedBarrier>(&statement.node);
            if (tile::is_collective(statement) || (barrier != nullptr && barrier->threads > 0)) {
                tile::for_each_expr(statement, [&](const Expr& expr) { require_uniform(statement, expr); });
            }
            for (const tile::Block* inner : tile::child_blocks(statement)) {
                visit(*inner, cause == nullptr && uniformity_.diverges(statement) ? &statement : cause);
            }
        }
    }

private:
    void require_uniform(const tile::Statement& statement, const Expr& operand) const {
        if (!uniformity_.is_uniform(operand)) {
            refuse(Code::unsupported, statement.span,
                   say("`T.{0}` is done by the threads together, but its operands differ from thread to "
                       "thread. Use the same for all, or write a loop over the elements.",
                       statement.operation));
        }
    }

    // Of a tile operation that became a loop over its elements.
    void check_operands(const tile::Statement& statement, const tile::Parallel& loop) const {
        std::set<Var> own(loop.variables.begin(), loop.variables.end());
        tile::for_each_statement(loop.body, [&](const tile::Statement& inner) {
            own.insert(tile::variable_bound_by(inner));
            tile::for_each_expr(inner, [&](const Expr& expr) {
                for_each_node(expr, [&](const Expr& node) {
                    if (node->kind == ExprKind::variable
                            ? !own.contains(node->variable)
                            : node->buffer && node->buffer->scope == Scope::local) {
                        require_uniform(statement, node);
                    }
                });
            });
        });
    }

    // Only one iteration of each thread's row would run. A place that is only the thread's is fine, and so is
    // an atomic on a copy for each warp.
    void check_places(const tile::Parallel& loop) const {
        const std::set<Var> of_loop = with_derived({loop.variables.begin(), loop.variables.end()}, loop.body);
        const auto reads_own_value = [&](const Expr& index) {
            bool found = false;
            for_each_node(index, [&](const Expr& node) {
                found = found || (node->buffer && node->buffer->scope == Scope::local &&
                                  !tile::writes(loop.body, node->buffer) &&
                                  !uniformity_.is_uniform(
                                      load(node->buffer, std::vector(node->arguments.size(), integer(0)))));
            });
            return found;
        };
        tile::for_each_statement(loop.body, [&](const tile::Statement& inner) {
            for (const tile::Access& access : tile::own_accesses(inner)) {
                const auto uses = [&](const std::set<Var>& variables) {
                    return std::ranges::any_of(
                        access.indices, [&](const Expr& index) { return depends_on_any(index, variables); });
                };
                const auto* atomic = std::get_if<tile::Atomic>(&inner.node);
                const bool is_private_copy =
                    atomic != nullptr && access.writes && access.buffer->scope == Scope::shared;
                const bool by_thread =
                    uses(of_thread_) || std::ranges::any_of(access.indices, reads_own_value);
                if (!is_private_copy && by_thread && uses(of_loop)) {
                    refuse(
                        Code::unsupported, inner.span,
                        say("`{0}` is indexed by both the thread and the `T.Parallel`, but each iteration "
                            "runs once, in "
                            "a thread of the compiler's choice. For a loop in each thread, use `T.serial`.",
                            access.buffer->name));
                }
            }
        });
    }

    std::set<Var> of_thread_;
    Uniformity uniformity_;
};

}  // namespace

void check_collectives(Interpreter& in) {
    tile::Kernel& kernel = in.builder->kernel;
    if (kernel.threads != in.builder->thread_extents[0]) {
        const Planes planes(in);
        change_each_block(kernel.body, {0, kernel.threads}, [&](tile::Block& block, ThreadRange threads) {
            for (tile::Statement& statement : block) {
                planes.distribute(statement, threads);
            }
        });
    }
    distribute_local_atomics(in, kernel.body, {0, kernel.threads}, Uniformity(kernel));
    CollectiveCheck(kernel).visit(kernel.body, nullptr);
}

}  // namespace warpglass::eval
