// Two shapes overlap. A loop of nothing but gemms waits only for the previous iteration's. In a loop that has
// other work between two gemms, as attention has its softmax, the second gemm is put off into the next
// iteration:
//
//     first(0); between(0)
//     for i in 1 .. n - 1:
//         start first(i); start second(i - 1)
//         wait for first;  the part of between(i) that leaves second's registers alone
//         wait for second; the rest of between(i)
//     second(n - 1)
#include "core/lower/overlap_code.h"

#include <algorithm>
#include <utility>

#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/ir/tile_walk.h"
#include "core/lower/block_code.h"
#include "core/lower/feed_code.h"
#include "core/lower/gemm_code.h"
#include "core/lower/occupancy.h"
#include "core/lower/path_record.h"
#include "core/lower/scalar_code.h"

namespace warpglass {
namespace {

using Statements = std::vector<const tile::Statement*>;

constexpr std::string_view previous_multiplies = "wait for the previous multiplies";

bool is_gemm(const tile::Statement* statement) {
    return std::holds_alternative<tile::Gemm>(statement->node);
}

bool mentions(const tile::Statement& statement, const Var& variable) {
    bool found = false;
    tile::for_each_statement({statement}, [&](const tile::Statement& inner) {
        tile::for_each_expr(
            inner, [&](const Expr& expr) { found = found || (variable && depends_on(expr, variable)); });
    });
    return found;
}

// Whether the order of the two matters. With `any_use`, also where both only read registers.
bool conflict(const tile::Statement& earlier, const tile::Statement& later, bool any_use = false) {
    const std::vector<tile::Access> seconds = tile::all_accesses({later});
    for (const tile::Access& first : tile::all_accesses({earlier})) {
        for (const tile::Access& second : seconds) {
            if (storage_of(first.buffer) == storage_of(second.buffer) &&
                (first.writes || second.writes || (any_use && first.buffer->scope == Scope::fragment))) {
                return true;
            }
        }
    }
    return mentions(later, tile::variable_bound_by(earlier));
}

// Arithmetic on tiles, which may move past other statements that it has no data in common with.
bool is_movable(const tile::Statement& statement) {
    bool movable = true;
    tile::for_each_statement({statement}, [&](const tile::Statement& inner) {
        const auto& node = inner.node;
        movable = movable && !is_gemm(&inner) &&
                  (tile::is_collective(inner) || std::holds_alternative<tile::Let>(node) ||
                   std::holds_alternative<tile::Store>(node) || std::holds_alternative<tile::If>(node) ||
                   std::holds_alternative<tile::For>(node));
    });
    return movable;
}

class OverlappedLoop {
public:
    OverlappedLoop(const Site& site, const tile::For& loop, Expr start, Expr stop)
        : site_(site),
          lowering_(site.lowering),
          loop_(loop),
          start_(std::move(start)),
          stop_(std::move(stop)) {
        site_.in_loop = true;
        for (const tile::Statement& statement : loop.body) {
            if (lowering_.feed_of(statement) == nullptr) {
                work_.push_back(&statement);
            }
        }
    }

    bool is_only_gemms() const {
        const bool has_spare_stages = std::ranges::all_of(loop_.body, [&](const tile::Statement& statement) {
            const Feed* feed = lowering_.feed_of(statement);
            return feed == nullptr || (feed->stages > 1 && feed->only_wgmma_reads);
        });
        return has_spare_stages && std::ranges::any_of(work_, is_gemm) &&
               std::ranges::all_of(work_, [&](const tile::Statement* statement) {
                   const auto* let = std::get_if<tile::Let>(&statement->node);
                   return (let != nullptr && !let->value->reads_memory) ||
                          (can_stay_in_flight(lowering_, *statement) && is_by_all(*statement));
               });
    }

    // A stage is released only once the next has landed, so the others alone must outlast a load.
    bool has_deep_stages() const {
        constexpr int64_t load_cycles = 800;
        int64_t cycles = 0;
        for (const tile::Statement* statement : work_) {
            cycles += is_gemm(statement) ? tensor_core_cycles(lowering_.gemms.at(statement)) : 0;
        }
        return cycles * (loop_.stages - 1) >= load_cycles;
    }

    thread::Block gemms_in_flight() {
        thread::Block body;
        std::vector<BufferRef> registers;
        for (const tile::Statement& statement : loop_.body) {
            append(body, is_gemm(&statement)
                             ? start(statement, registers,
                                     say("It stays in flight while the next iteration starts."))
                             : lower_statements(site_, {&statement}));
        }
        body.push_back(wait(std::string(previous_multiplies),
                            static_cast<int>(std::ranges::count_if(work_, is_gemm)), {}));
        append(body, site_.when(simplify(less(start_, use(loop_.variable))), release_all(1)));
        site_.prologue.has_spare_time = site_.prologue.in_spare_time.empty();
        thread::Block code{
            site_.at(thread::For{loop_.variable, start_, stop_, loop_.step, false, std::move(body)}),
            wait("wait for the last multiplies", 0, registers)};
        append(code, site_.when(simplify(less(start_, stop_)), release_all(0)));
        return code;
    }

    // Sorts the statements around the two gemms, if the second can be put off.
    bool split_around_gemms() {
        const auto first = std::ranges::find_if(work_, is_gemm);
        if (std::ranges::count_if(work_, is_gemm) != 2 || !is_gemm(work_.back()) ||
            !can_stay_in_flight(lowering_, **first) || !is_by_all(**first)) {
            return false;
        }
        first_ = *first;
        second_ = work_.back();
        before_.assign(work_.begin(), first);
        for (const tile::Statement* statement : Statements(first + 1, work_.end() - 1)) {
            const bool must_wait = conflict(*second_, *statement, true) ||
                                   std::ranges::any_of(after_, [&](const tile::Statement* held) {
                                       return conflict(*held, *statement);
                                   });
            (must_wait ? after_ : meanwhile_).push_back(statement);
        }
        return !meanwhile_.empty() && can_put_off_second() &&
               std::ranges::all_of(work_, [&](const tile::Statement* statement) {
                   return is_gemm(statement) ||
                          (is_movable(*statement) && !lowering_.holds_feed(*statement) &&
                           !uses_a_feed(*statement));
               });
    }

    thread::Block second_gemm_put_off() {
        Statements opening;
        for (const tile::Statement& statement : loop_.body) {
            opening.push_back(&statement);
        }
        std::erase(opening, second_);
        const size_t first_step = lowering_.path.size();
        thread::Block code{site_.at(thread::For{loop_.variable, start_, simplify(start_ + 1), 1, true,
                                                lower_statements(site_, opening)})};
        // The path has each statement once.
        const std::vector<PathStep> path = lowering_.path;
        code.push_back(site_.at(thread::For{loop_.variable, simplify(start_ + loop_.step), stop_, loop_.step,
                                            false, steady_iteration()}));
        lowering_.path = path;
        append(code, lower_statements(site_, {second_}));
        for (size_t at = first_step; at < lowering_.path.size(); ++at) {
            if (PathStep& step = lowering_.path[at]; step.tiling && step.span == second_->span) {
                explain(step,
                        say("It is put off into the next iteration, and runs on the tensor cores while the "
                            "threads do the work between the two gemms."),
                        &Rules::overlap);
            }
        }
        return site_.when(simplify(less(start_, stop_)), std::move(code));
    }

private:
    bool is_by_all(const tile::Statement& gemm) const {
        return lowering_.gemms.at(&gemm).threads == site_.threads;
    }

    bool uses_a_feed(const tile::Statement& statement) const {
        return std::ranges::any_of(loop_.body, [&](const tile::Statement& copy) {
            return lowering_.feed_of(copy) != nullptr && conflict(copy, statement);
        });
    }

    bool can_put_off_second() const {
        const auto& gemm = std::get<tile::Gemm>(second_->node);
        const auto is_in_the_way = [&](const tile::Statement* statement) {
            return conflict(*statement, *second_, true);
        };
        const auto binds_for_it = [&](const tile::Statement* statement) {
            return mentions(*second_, tile::variable_bound_by(*statement));
        };
        const auto is_shared_by_both = [&](const Feed& feed) {
            return feed.last_use == second_ && feed.first_use != second_;
        };
        return can_start_early(lowering_, *second_) && is_by_all(*second_) &&
               lowering_.in_registers(gemm.a.buffer) && !gemm.clear->reads_memory &&
               !mentions(*second_, loop_.variable) && !is_in_the_way(first_) &&
               std::ranges::none_of(before_, is_in_the_way) && std::ranges::none_of(work_, binds_for_it) &&
               std::ranges::none_of(lowering_.feeds, is_shared_by_both) && keeps_the_producers_order();
    }

    // The next iteration's first loads must not be queued behind a stage that only the second gemm frees.
    bool keeps_the_producers_order() const {
        const Feed* of_second = nullptr;
        for (const Feed& feed : lowering_.feeds) {
            if (feed.first_use == first_ && of_second != nullptr && of_second->stages == 1) {
                return false;
            }
            of_second = feed.first_use == second_ ? &feed : of_second;
        }
        return true;
    }

    thread::Block steady_iteration() {
        std::vector<BufferRef> first_registers;
        std::vector<BufferRef> second_registers;
        thread::Block body = lower_statements(site_, before_);
        append(body, start(*first_, first_registers));
        append(body, start(*second_, second_registers));
        body.push_back(wait("wait for the first multiply", 1, first_registers));
        append(body, release_stages(site_, *first_));
        append(body, lower_statements(site_, meanwhile_));
        append(body, wait_again(site_, *second_));
        body.push_back(wait("wait for the second multiply", 0, second_registers));
        append(body, release_stages(site_, *second_));
        append(body, lower_statements(site_, after_));
        return body;
    }

    // Adds the registers that the gemm holds until it is waited for.
    thread::Block start(const tile::Statement& gemm, std::vector<BufferRef>& registers,
                        const std::optional<Message>& why = {}) {
        thread::Block code = take_stages(site_, gemm);
        append(code, record_operation(site_, gemm, [&](const Site& at) {
                   if (why) {
                       at.explain(*why, &Rules::overlap);
                   }
                   return lower_gemm(at, gemm, true);
               }));
        thread::for_each_statement(code, [&](const thread::Statement& statement) {
            if (const auto* fence = std::get_if<thread::WgmmaFence>(&statement.node)) {
                registers.insert(registers.end(), fence->registers.begin(), fence->registers.end());
            }
        });
        return code;
    }

    thread::Statement wait(std::string title, int pending, std::vector<BufferRef> registers) const {
        return site_.at(thread::Step{
            std::move(title), {site_.at(thread::Wait{thread::Queue::wgmma, pending, std::move(registers)})}});
    }

    thread::Block release_all(int earlier) const {
        thread::Block code;
        for (const tile::Statement* statement : work_) {
            append(code, release_stages(site_, *statement, earlier));
        }
        return code;
    }

    Site site_;
    Lowering& lowering_;
    const tile::For& loop_;
    Expr start_;
    Expr stop_;
    Statements work_;  // the body without the producer's loads

    const tile::Statement* first_ = nullptr;
    const tile::Statement* second_ = nullptr;
    Statements before_;     // the first gemm
    Statements meanwhile_;  // while the second runs
    Statements after_;
};

}  // namespace

void fill_spare_time(thread::Block& code, const thread::Block& work) {
    const auto waits = [](const thread::Statement& statement) {
        const auto* step = std::get_if<thread::Step>(&statement.node);
        return step != nullptr && step->title == previous_multiplies;
    };
    thread::change_each_statement(code, [&](thread::Statement& statement) {
        if (auto* loop = std::get_if<thread::For>(&statement.node);
            loop != nullptr && std::ranges::any_of(loop->body, waits)) {
            append(loop->body, work);
        }
    });
}

std::optional<thread::Block> try_overlapped_loop(const Site& site, const tile::Statement& loop,
                                                 const Expr& start, const Expr& stop) {
    const auto& node = std::get<tile::For>(loop.node);
    if (!site.lowering.rules.overlap || !site.lowering.holds_feed(loop) || node.step < 0 ||
        should_unroll(site.lowering, node)) {
        return std::nullopt;
    }
    OverlappedLoop overlapped(site, node, start, stop);
    Lowering& lowering = site.lowering;
    if (overlapped.is_only_gemms()) {
        if (overlapped.has_deep_stages()) {
            return overlapped.gemms_in_flight();
        }
        lowering.explain(
            say("The loop on line {0} waits for each multiply: with so few and small stages, freeing one at "
                "once gains more than keeping a multiply in flight.",
                loop.span.line));
    } else if (overlapped.split_around_gemms()) {
        const int budget = split_registers(lowering, 1).consumer;
        if (registers_needed(lowering) <= budget) {
            return overlapped.second_gemm_put_off();
        }
        lowering.explain(
            say("The two gemms of the loop on line {0} do not overlap: that takes about {1} registers a "
                "thread, and there are {2}.",
                loop.span.line, registers_needed(lowering), budget));
    }
    return std::nullopt;
}

}  // namespace warpglass
