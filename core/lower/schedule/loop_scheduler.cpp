// Which order each loop's body gets. Where nothing in it depends on its multiplies, they stay in flight into
// the next iteration. Otherwise the candidates are the body as one iteration, and the body with a multiply
// and all that follows from it deferred to the next.
#include <algorithm>
#include <ranges>

#include "core/analysis/latency.h"
#include "core/analysis/occupancy.h"
#include "core/analysis/uniformity.h"
#include "core/ir/index.h"

#include "core/lower/schedule/loop_body.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/schedule/residency.h"

namespace warpglass {
namespace {

// The latencies are rough, so a more involved order must promise this much less time.
constexpr double worthwhile_share = 0.95;

// Outside the loops within the block.
void for_each_wgmma(const tile::Block& block, const std::function<void(const tile::Statement&)>& visit) {
    for (const tile::Statement& statement : block) {
        if (is_wgmma(statement)) {
            visit(statement);
        }
        for (const tile::Block* child : is_one_of<tile::For>(statement) ? std::vector<const tile::Block*>{}
                                                                        : tile::child_blocks(statement)) {
            for_each_wgmma(*child, visit);
        }
    }
}

class LoopScheduler {
public:
    LoopScheduler(tile::Kernel& kernel, const Context& context, tile::For& loop)
        : kernel_(kernel),
          context_(context),
          loop_(loop),
          graph_(operations_of(kernel, context.target, loop)),
          operations_(graph_.operations()) {}

    void schedule() {
        const bool is_free = needs_no_multiply();
        const std::optional<Message> not_carried = is_free ? why_not_carried() : std::nullopt;
        if (is_free && !not_carried) {
            explain_all(say("It stays in flight while the next iteration starts."), &Rules::overlap);
            replace_body(body_in(carried_order(), operations_));
            loop_.carries_multiplies = true;
            return;
        }
        // Accumulators that all start as zero are then one value to ptxas, and it adds waits of its own.
        if (loop_.step > 0 && simplify(loop_.stop - loop_.start)->bounds.high <= loop_.step) {
            explain_all(say("The threads wait for it: {0}.", say("the loop has only one iteration")));
            return;
        }
        const LoopOrder order = best_order();
        int64_t serial = 0;
        for (const Operation& operation : operations_) {
            serial += operation.thread_cycles + operation.tensor_cycles +
                      (operation.multiply != nullptr ? multiply_drain_cycles : 0);
        }
        if (!is_worthwhile(order.cycles, serial)) {
            for_each_multiply([&](size_t multiply) {
                not_carried ? explain(multiply, say("The threads wait for it: {0}.", *not_carried))
                            : explain_wait(multiply);
            });
            keep_in_step();
        } else if (const int needed = registers_for(kernel_, loop_, order, operations_);
                   needed > registers_available()) {
            explain_all(
                say("The threads wait for it: overlap takes about {0} registers a thread, and there are {1}.",
                    needed, registers_available()));
            keep_in_step();
        } else {
            for_each_multiply([&](size_t multiply) { explain_place(order, multiply); });
            replace_body(body_in(order, operations_));
        }
    }

private:
    static bool is_worthwhile(int64_t cycles, int64_t simpler) {
        return static_cast<double>(cycles) <= worthwhile_share * static_cast<double>(simpler);
    }

    void replace_body(tile::Block body) {
        std::ranges::copy_if(loop_.body, std::back_inserter(body), &tile::Statement::lag);
        loop_.body = std::move(body);
    }

    void keep_in_step() {
        if (const std::optional<LoopOrder> order = order_in_step(operations_)) {
            replace_body(body_in(*order, operations_));
        }
    }

    LoopOrder undeferred_order() const { return graph_.order(std::vector<bool>(operations_.size())); }

    void for_each_multiply(const std::function<void(size_t)>& visit) const {
        for (size_t at = 0; at < operations_.size(); ++at) {
            if (operations_[at].multiply != nullptr) {
                visit(at);
            }
        }
    }

    int registers_available() const {
        return tile::roles_of(kernel_) != nullptr ? split_registers(kernel_, 1).consumer
                                                  : register_budget(kernel_.threads);
    }

    bool needs_no_multiply() const {
        return std::ranges::none_of(operations_, [&](const Operation& operation) {
            return !tile::ring_of(*operation.statement) &&
                   std::ranges::any_of(operations_, [&](const Operation& other) {
                       return other.multiply != nullptr && hazard(other, operation);
                   });
        });
    }

    std::optional<Message> why_iterations_stay_apart() const {
        if (loop_.step < 0) {
            return say("the loop counts down");
        }
        if (loop_.unrolled && std::ranges::none_of(loop_.body, &tile::Statement::lag)) {
            return say("the loop is unrolled, as it must be where its variable picks a fragment's elements");
        }
        return std::nullopt;
    }

    // A stage is then released only once the next has landed, so the others alone must outlast a load.
    std::optional<Message> why_not_carried() const {
        int64_t cycles = 0;
        for_each_multiply([&](size_t multiply) { cycles += operations_[multiply].tensor_cycles; });
        for (const tile::Statement& statement : loop_.body) {
            const std::optional<int> number = tile::ring_of(statement);
            const tile::Ring& ring = number ? kernel_.rings[*number] : tile::Ring{};
            if (ring.has_producer() && cycles * (ring.stages - 1) < load_cycles) {
                return say(
                    "with so few and small stages, freeing one at once gains more than keeping a multiply in "
                    "flight");
            }
            if (ring.has_cp_async() || (ring.has_producer() && ring.threads_an_arrival == 1)) {
                return say("the threads themselves fill or read the stages of `{0}`",
                           ring.buffers.front()->name);
            }
        }
        return why_iterations_stay_apart();
    }

    // With one wait, for the previous iteration's multiplies. Its stages are released after that.
    LoopOrder carried_order() const {
        LoopOrder order = undeferred_order();
        std::erase_if(order.actions, [](const Action& action) { return !action.runs; });
        for (size_t at = 0; at < operations_.size(); ++at) {
            order.is_deferred[at] = is_one_of<tile::Release>(*operations_[at].statement);
        }
        Action wait;
        for_each_multiply([&](size_t multiply) { wait.in_flight.push_back(multiply); });
        const auto releases = std::ranges::stable_partition(
            order.actions, [&](const Action& action) { return !order.is_deferred[action.runs.value()]; });
        order.actions.insert(releases.begin(), std::move(wait));
        return order;
    }

    // What must go along with the multiply into the next iteration.
    std::vector<bool> deferred_with(size_t multiply) const {
        std::vector<bool> deferred = graph_.with_successors(multiply);
        for (size_t at = 0; at < operations_.size(); ++at) {
            if (is_one_of<tile::Acquire>(*operations_[at].statement)) {
                std::vector<bool> users = graph_.with_successors(at);
                users[at] = false;
                deferred[at] = std::ranges::equal(
                    users, deferred, [](bool uses, bool is_deferred) { return !uses || is_deferred; });
            }
        }
        return deferred;
    }

    // A deferred statement gets a name's earlier value only by computing it again.
    bool can_compute_again(const Operation& binding) const {
        return is_one_of<tile::Let>(*binding.statement) &&
               std::ranges::none_of(operations_, [&](const Operation& other) {
                   return !conflicts(binding.effects, other.effects).empty();
               });
    }

    std::optional<Message> why_not_deferred(const std::vector<bool>& deferred) const {
        if (const auto load = std::ranges::find_if(loop_.body, &tile::Statement::lag);
            load != loop_.body.end()) {
            return say("the threads themselves refill the stages of line {0}", load->span.line);
        }
        if (tile::roles_of(kernel_) == nullptr) {
            return say(
                "that is done only in a T.Pipelined loop with a producer; elsewhere more resident blocks "
                "hide the wait");
        }
        std::set<Var> unrepeatable;
        std::set<int> acquired;
        for (size_t at = 0; at < operations_.size(); ++at) {
            const auto& [statement, effects] = std::tie(operations_[at].statement, operations_[at].effects);
            const auto lost = std::ranges::find_if(
                effects.uses, [&](const Var& used) { return unrepeatable.contains(used); });
            const std::optional<int> ring = tile::ring_of(*statement);
            if (deferred[at] && lost != effects.uses.end()) {
                return say("`{0}` would no longer have its value", (*lost)->name);
            }
            if (deferred[at] && ring && acquired.contains(*ring)) {
                return say("both iterations would hold a stage of `{0}`",
                           kernel_.rings[*ring].buffers.front()->name);
            }
            if (!deferred[at] && ring) {
                acquired.insert(*ring);
            }
            if (!deferred[at] && effects.binds &&
                (lost != effects.uses.end() || !can_compute_again(operations_[at]))) {
                unrepeatable.insert(effects.binds);
            }
        }
        return why_iterations_stay_apart();
    }

    // The later a multiply starts, the less goes with it, so those are tried first.
    LoopOrder best_order() const {
        const LoopOrder whole = undeferred_order();
        std::optional<LoopOrder> best;
        for (const Action& action : std::views::reverse(whole.actions)) {
            if (!action.runs || operations_[*action.runs].multiply == nullptr) {
                continue;
            }
            if (const std::vector<bool> deferred = deferred_with(*action.runs); !why_not_deferred(deferred)) {
                LoopOrder candidate = graph_.order(deferred);
                if ((best ? is_worthwhile(candidate.cycles, best->cycles)
                          : candidate.cycles < whole.cycles) &&
                    registers_for(kernel_, loop_, candidate, operations_) <= registers_available()) {
                    best = std::move(candidate);
                }
            }
        }
        return best.value_or(whole);
    }

    void explain(size_t multiply, Message detail, Rule rule = nullptr) const {
        context_.remarks.explain(operations_[multiply].statement->step, std::move(detail), rule);
    }

    void explain_all(const Message& detail, Rule rule = nullptr) const {
        for_each_multiply([&](size_t multiply) { explain(multiply, detail, rule); });
    }

    // Names the first statement, from the multiply on and round the loop, that has to wait for it.
    void explain_wait(size_t multiply) const {
        std::optional<Message> reason;
        for (size_t distance = 1; distance <= operations_.size() && !reason; ++distance) {
            const Operation& later = operations_[(multiply + distance) % operations_.size()];
            if (const BufferRef buffer = hazard(operations_[multiply], later);
                buffer && !tile::ring_of(*later.statement)) {
                reason = say("line {0} needs `{1}`, and too little other work can come between",
                             later.statement->span.line, buffer->name);
            }
        }
        explain(multiply, say("The threads wait for it: {0}.",
                              reason.value_or(say("the loop has too little other work to gain by overlap"))));
        if (const std::optional<Message> obstacle = why_not_deferred(deferred_with(multiply))) {
            explain(multiply, say("It cannot be deferred to the next iteration: {0}.", *obstacle));
        }
    }

    void explain_place(const LoopOrder& order, size_t multiply) const {
        std::set<int> lines;
        for (const Action& action : order.actions) {
            if (action.runs && std::ranges::count(action.in_flight, multiply) > 0 &&
                tile::holds(*operations_[*action.runs].statement, tile::is_collective)) {
                lines.insert(operations_[*action.runs].statement->span.line);
            }
        }
        if (order.is_deferred[multiply]) {
            explain(multiply, say("It is deferred to the next iteration."), &Rules::overlap);
        }
        if (lines.empty()) {
            explain_wait(multiply);
            return;
        }
        std::vector<std::string> numbers;
        std::ranges::transform(lines, std::back_inserter(numbers),
                               [](int line) { return std::to_string(line); });
        explain(multiply,
                lines.size() == 1 ? say("It stays in flight during line {0}.", numbers.front())
                                  : say("It stays in flight during lines {0}.", join(numbers)),
                &Rules::overlap);
    }

    tile::Kernel& kernel_;
    const Context& context_;
    tile::For& loop_;
    LoopGraph graph_;
    const std::vector<Operation>& operations_;
};

// The producer fills the rings in the order in which an iteration acquires them, and those that a later
// iteration acquires last. So whatever the consumer waits for needs only releases that it has already made.
void match_producer(const tile::Kernel& kernel, tile::Block& producer, const tile::For& consumer) {
    std::map<int, std::pair<int, size_t>> places;
    for (const tile::Statement& statement : consumer.body) {
        if (const auto* acquire = std::get_if<tile::Acquire>(&statement.node)) {
            places.emplace(kernel.rings[acquire->ring].transposes.value_or(acquire->ring),
                           std::pair(statement.lag + 1, places.size()));
        }
    }
    tile::change_each_statement(producer, [&](tile::Statement& statement) {
        if (auto* loop = std::get_if<tile::For>(&statement.node);
            loop != nullptr && loop->variable == consumer.variable) {
            std::ranges::stable_sort(loop->body, {}, [&](const tile::Statement& inner) {
                const auto* parts = std::get_if<tile::Sequence>(&inner.node);
                const std::optional<int> ring = tile::ring_of(parts != nullptr ? parts->body.front() : inner);
                return ring ? places.at(*ring) : std::pair<int, size_t>();
            });
        }
    });
}

}  // namespace

tile::Kernel schedule_loops(tile::Kernel kernel, const Context& context) {
    if (!context.rules.overlap || !tile::any_statement(kernel.body, is_wgmma)) {
        return kernel;
    }
    const Uniformity uniformity(kernel);
    tile::change_each_block_statement(
        tile::consumer_of(kernel), kernel.whole_block(),
        [&](tile::Statement& statement, ThreadRange threads) {
            auto* loop = std::get_if<tile::For>(&statement.node);
            if (loop == nullptr || uniformity.diverges(statement) ||
                !tile::any_statement(loop->body, is_wgmma)) {
                return;
            }
            if (const std::optional<Message> reason = why_fixed(*loop, threads)) {
                for_each_wgmma(loop->body, [&](const tile::Statement& gemm) {
                    context.remarks.explain(gemm.step, say("The threads wait for it: {0}.", *reason));
                });
                return;
            }
            LoopScheduler(kernel, context, *loop).schedule();
            if (tile::WarpRoles* roles = tile::roles_of(kernel)) {
                match_producer(kernel, roles->producer, *loop);
                match_producer(kernel, roles->transposer, *loop);
            }
        });
    return kernel;
}

}  // namespace warpglass
