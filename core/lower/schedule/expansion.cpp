// A loop whose loads are issued ahead into S stages, for any trip count n from zero up:
//
//     for i in 0 .. S - 2:  if i < n: issue(i)
//     for i in 0 .. n - 1:
//         wait(i)
//         if i + S - 1 < n: issue(i + S - 1)      into the stage that iteration i - 1 used
//         body(i)
//
// Every issue is guarded and every wait has its issue, so nothing is left in flight and nothing can hang.
// A loop with deferred statements:
//
//     if 0 < n:
//         own(0)
//         for i in 1 .. n - 1:  own(i) and deferred(i - 1), as they were scheduled
//         deferred(n - 1)
#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/schedule/passes.h"

namespace warpglass {
namespace {

tile::Block with_lag(const tile::Block& body, const std::function<bool(int)>& is_chosen) {
    tile::Block chosen;
    for (const tile::Statement& statement : body) {
        if (is_chosen(statement.lag)) {
            chosen.emplace_back(statement).lag = 0;
        }
    }
    return chosen;
}

// With each multiply waited for where it stands.
tile::Block in_step(tile::Block block) {
    std::erase_if(block, is_one_of<tile::WaitForMultiplies, tile::Reacquire>);
    tile::change_each_statement(block, [](tile::Statement& statement) {
        if (const auto* started = std::get_if<tile::AsyncGemm>(&statement.node)) {
            tile::Gemm gemm = *started;
            statement.node = std::move(gemm);
        }
    });
    return block;
}

class Expansion {
public:
    Expansion(const tile::Kernel& kernel, const tile::Statement& statement)
        : kernel_(kernel), origin_(statement), loop_(std::get<tile::For>(statement.node)) {
        loop_.unrolled = false;
        settle(loop_.start, "_start");
        settle(loop_.stop, "_stop");
    }

    tile::Block expand() && {
        const tile::Block ahead = with_lag(loop_.body, [](int lag) { return lag < 0; });
        if (!ahead.empty()) {
            issue_ahead(ahead);
        }
        if (std::exchange(loop_.carries_multiplies, false)) {
            carry();
        } else if (std::ranges::any_of(loop_.body, &tile::Statement::lag)) {
            defer();
        } else {
            code_.push_back(steady_loop());
        }
        return std::move(code_);
    }

private:
    tile::Statement at(tile::Node node) const { return {std::move(node), origin_.span}; }
    tile::Block when(const Expr& condition, tile::Block body) const {
        const Expr known = simplify(condition);
        return is_constant(known, 1) ? std::move(body) : tile::Block{at(tile::If{known, std::move(body)})};
    }
    tile::Statement steady_loop() const { return {loop_, origin_.span, origin_.operation}; }

    // The bounds are evaluated once.
    void settle(Expr& bound, const std::string& suffix) {
        if (bound->reads_memory) {
            const auto variable = std::make_shared<const Variable>(
                Variable{loop_.variable->name + suffix, bound->dtype, simplify(bound)->bounds});
            code_.push_back(at(tile::Let{variable, std::exchange(bound, use(variable))}));
        }
    }

    // Makes the statements those of the iteration in which the loop's variable has this value, and returns
    // the names that they then need.
    tile::Block shift(tile::Block& statements, const Expr& value, const std::string& suffix) const {
        tile::Block all = statements;
        const auto name_if_needed = [&](const tile::Statement& binding) {
            const auto* let = std::get_if<tile::Let>(&binding.node);
            if (let != nullptr && binding.lag == 0 &&
                std::ranges::any_of(
                    all, [&](const tile::Statement& user) { return tile::mentions(user, let->variable); })) {
                all.insert(all.begin(), binding);
            }
        };
        std::for_each(loop_.body.rbegin(), loop_.body.rend(), name_if_needed);
        name_if_needed(at(tile::Let{loop_.variable, simplify(cast(value, loop_.variable->dtype))}));
        const auto names = static_cast<ptrdiff_t>(all.size() - statements.size());
        for (auto binding = all.begin(); binding != all.begin() + names; ++binding) {
            tile::Let let = std::get<tile::Let>(binding->node);
            Variable renamed = *let.variable;
            renamed.name += suffix;
            const Var own = std::exchange(let.variable, std::make_shared<const Variable>(std::move(renamed)));
            tile::substitute_in(all, own, use(let.variable));
            binding->node = std::move(let);
        }
        statements.assign(all.begin() + names, all.end());
        all.erase(all.begin() + names, all.end());
        return all;
    }

    tile::Block issue(tile::Block loads, const Expr& value, const Expr& stage) const {
        const int ring = tile::ring_of(loads.front()).value();
        tile::Block body = shift(loads, value, "_ahead");
        for (tile::Statement& load : loads) {
            std::get<tile::AsyncCopy>(load.node).stage = stage;
        }
        append(body, std::move(loads));
        tile::Block code = when(less(value, loop_.stop), std::move(body));
        if (kernel_.rings[ring].has_cp_async()) {
            code.push_back(at(tile::CommitLoads{ring}));
        }
        return code;
    }

    // Where multiplies stay in flight, a stage is free only after the wait for them.
    void issue_ahead(const tile::Block& loads) {
        const int ring = tile::ring_of(loads.front()).value();
        const int stages = kernel_.rings[ring].stages;
        const Var early = make_index("stage", stages - 1);
        const Expr first = simplify(use(early));
        tile::Block opening = issue(loads, loop_.start + first * loop_.step, first);
        append(code_, stages == 2 ? std::move(opening)
                                  : tile::Block{at(tile::For{.variable = early,
                                                             .start = integer(0),
                                                             .stop = integer(stages - 1),
                                                             .unrolled = true,
                                                             .body = std::move(opening)})});

        const Var trip = make_index("trip", max_dynamic_size);
        const Var stage = make_index("stage", stages);
        tile::Block body{at(tile::Let{trip, simplify(cast((use(loop_.variable) - loop_.start) / loop_.step,
                                                          DType::int32))}),
                         at(tile::Let{stage, use(trip) % stages}),
                         at(tile::WaitForLoads{ring, use(stage), use(trip) / stages})};
        tile::Block refill = issue(loads, use(loop_.variable) + (stages - 1) * loop_.step,
                                   (use(trip) + (stages - 1)) % stages);
        std::erase_if(loop_.body, [](const tile::Statement& statement) { return statement.lag < 0; });
        append(loop_.carries_multiplies ? loop_.body : body, std::move(refill));
        append(body, std::move(loop_.body));
        loop_.body = std::move(body);
    }

    void carry() {
        const tile::Block releases = with_lag(loop_.body, [](int lag) { return lag > 0; });
        tile::WaitForMultiplies last;
        for (const tile::Statement& statement : loop_.body) {
            if (const tile::Gemm* gemm = tile::gemm_of(statement);
                gemm != nullptr && std::ranges::count(last.fragments, gemm->c.buffer) == 0) {
                last.fragments.push_back(gemm->c.buffer);
            }
        }
        if (!releases.empty()) {
            tile::Block earlier = releases;
            for (tile::Statement& release : earlier) {
                std::get<tile::Release>(release.node).earlier = 1;
            }
            const auto place = loop_.body.erase(
                std::ranges::find_if(loop_.body, &tile::Statement::lag),
                std::ranges::find_if(loop_.body.rbegin(), loop_.body.rend(), &tile::Statement::lag).base());
            const tile::Block guarded = when(less(loop_.start, use(loop_.variable)), std::move(earlier));
            loop_.body.insert(place, guarded.begin(), guarded.end());
        }
        append(code_, {steady_loop(), at(std::move(last))});
        if (!releases.empty()) {
            append(code_, when(less(loop_.start, loop_.stop), releases));
        }
    }

    void defer() {
        const Expr start = loop_.start;
        tile::Block code{
            at(tile::For{.variable = loop_.variable,
                         .start = start,
                         .stop = simplify(start + 1),
                         .unrolled = true,
                         .body = in_step(with_lag(loop_.body, [](int lag) { return lag == 0; }))})};
        tile::Block deferred = with_lag(loop_.body, [](int lag) { return lag > 0; });
        tile::Block last = in_step(deferred);
        tile::Block closing =
            shift(last, start + (loop_.stop - start - 1) / loop_.step * loop_.step, "_last");
        tile::Block body = shift(deferred, use(loop_.variable) - loop_.step, "_behind");
        auto next = deferred.begin();
        for (const tile::Statement& statement : loop_.body) {
            body.push_back(statement.lag > 0 ? *next++ : statement);
        }
        loop_.body = std::move(body);
        loop_.start = simplify(start + loop_.step);
        code.push_back(steady_loop());
        append(code, std::move(closing));
        append(code, std::move(last));
        append(code_, when(less(start, loop_.stop), std::move(code)));
    }

    const tile::Kernel& kernel_;
    const tile::Statement& origin_;
    tile::For loop_;
    tile::Block code_;
};

}  // namespace

tile::Kernel expand_loops(tile::Kernel kernel, const Context& /*context*/) {
    rewrite_statements(kernel.body, [&](tile::Statement statement, tile::Block& result) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        if (loop != nullptr &&
            (loop->carries_multiplies || std::ranges::any_of(loop->body, &tile::Statement::lag))) {
            append(result, Expansion(kernel, statement).expand());
        } else {
            result.push_back(std::move(statement));
        }
    });
    return kernel;
}

}  // namespace warpglass
