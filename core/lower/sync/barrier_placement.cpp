// Barriers are derived: one goes wherever a Step begins an access that conflicts with one that no barrier
// has ordered yet. Outside Steps control flow is uniform, so all the threads concerned reach each barrier.
#include <algorithm>

#include "core/lower/sync/footprint.h"
#include "core/lower/sync/passes.h"
#include "core/lower/sync/single_writers.h"

namespace warpglass {
namespace {

// What a stretch of code means for the code around it.
struct Summary {
    Touches exposed;    // begun before its first barrier
    Touches unordered;  // ended after its last barrier
    Touches all;
    bool always_syncs = false;
    bool breaks = false;
};

bool are_disjoint(ThreadRange left, ThreadRange right) {
    return left.first + left.count <= right.first || right.first + right.count <= left.first;
}

class BarrierPlacement {
public:
    // `body` is what the author's threads run.
    BarrierPlacement(const thread::Kernel& kernel, const thread::Block& body, ThreadRange authors)
        : kernel_(kernel), authors_(authors), footprints_(kernel) {
        collect_role_touches(body, authors);
    }

    Summary place(thread::Block& block, ThreadRange threads) {
        Summary total;
        thread::Block result;
        for (thread::Statement& statement : block) {
            const Summary next = summarise(statement, threads);
            if (conflict(total.unordered, next.exposed, threads)) {
                append(result, thread::barrier_for(threads, statement.span));
                total.always_syncs = true;
                total.unordered.clear();
            }
            add_all(total.exposed, total.always_syncs ? Touches{} : next.exposed);
            if (next.always_syncs) {
                total.always_syncs = true;
                total.unordered.clear();
            }
            add_all(total.unordered, next.unordered);
            add_all(total.all, next.all);
            total.breaks = total.breaks || next.breaks;
            result.push_back(std::move(statement));
        }
        block = std::move(result);
        return total;
    }

private:
    void collect_role_touches(const thread::Block& block, ThreadRange threads) {
        for (const thread::Statement& statement : block) {
            if (const auto* step = std::get_if<thread::Step>(&statement.node)) {
                if (threads != authors_) {
                    add_all(role_touches_, footprints_.of(step->body, threads).ended);
                }
                if (threads != authors_ && footprints_.uses_user_barriers(*step)) {
                    self_ordering_roles_.push_back(threads);
                }
                continue;
            }
            const auto* branch = std::get_if<thread::If>(&statement.node);
            for (const thread::Block* child : thread::child_blocks(statement)) {
                collect_role_touches(*child, branch != nullptr ? branch->role.value_or(threads) : threads);
            }
        }
    }

    // A role orders itself with a barrier of its own, and hand-written mbarriers order roles among
    // themselves.
    bool is_ours_to_order(const Touch& earlier, const Touch& later, ThreadRange threads) const {
        if (earlier.threads == later.threads) {
            return later.threads == threads;
        }
        const auto orders_itself = [&](ThreadRange role) {
            return std::ranges::any_of(self_ordering_roles_,
                                       [&](ThreadRange other) { return !are_disjoint(role, other); });
        };
        return !are_disjoint(earlier.threads, later.threads) || !orders_itself(earlier.threads) ||
               !orders_itself(later.threads);
    }

    bool conflict(const Touches& earlier, const Touches& later, ThreadRange threads) const {
        return std::ranges::any_of(earlier, [&](const Touch& first) {
            return std::ranges::any_of(later, [&](const Touch& second) {
                return (first.writes || second.writes) && !(first.atomic && second.atomic) &&
                       is_ours_to_order(first, second, threads) &&
                       overlap(kernel_, first.buffer, second.buffer);
            });
        });
    }

    bool sync_at_top_if_needed(thread::Block& body, const Touches& earlier, const Summary& summary,
                               ThreadRange threads, Span span) {
        const bool is_needed = conflict(earlier, summary.exposed, threads);
        if (is_needed) {
            thread::Block rest = std::exchange(body, thread::barrier_for(threads, span));
            append(body, std::move(rest));
        }
        return is_needed;
    }

    // A loop may run no iteration, so it never counts as a barrier for the code around it.
    Summary summarise_loop(thread::Block& body, ThreadRange threads, Span span) {
        Summary summary = place(body, threads);
        if (sync_at_top_if_needed(body, summary.unordered, summary, threads, span)) {
            summary.exposed.clear();
        }
        return {summary.exposed, summary.breaks ? summary.all : summary.unordered, summary.all};
    }

    Summary summarise_role(thread::Block& body, ThreadRange role, Span span) {
        const Summary inside = place(body, role);
        Touches own = role_touches_;
        std::erase_if(own, [&](const Touch& touch) { return touch.threads != role; });
        sync_at_top_if_needed(body, own, inside, role, span);
        return {inside.all, inside.all, inside.all};
    }

    Summary summarise_branches(thread::If& branch, ThreadRange threads) {
        Summary summary = place(branch.then_body, threads);
        const Summary other = place(branch.else_body, threads);
        add_all(summary.exposed, other.exposed);
        add_all(summary.unordered, other.unordered);
        add_all(summary.all, other.all);
        summary.always_syncs = summary.always_syncs && other.always_syncs;
        summary.breaks = summary.breaks || other.breaks;
        return summary;
    }

    std::optional<Touches> stores_of_single_writers(const thread::Statement& statement,
                                                    ThreadRange threads) const {
        const auto* loop = std::get_if<thread::For>(&statement.node);
        if (loop == nullptr || threads != ThreadRange{0, kernel_.threads}) {
            return std::nullopt;
        }
        const Footprint footprint = footprints_.of(loop->body, threads);
        const Touches& all = footprint.begun;
        const bool only_stores = all.size() == 1 && all == footprint.ended && all[0].writes &&
                                 !all[0].atomic && all[0].buffer->scope == Scope::shared &&
                                 !is_sub_byte(all[0].buffer->dtype);
        return only_stores && has_single_writers(kernel_, statement, threads) ? std::optional(all)
                                                                              : std::nullopt;
    }

    Summary summarise(thread::Statement& statement, ThreadRange threads) {
        if (const std::optional<Touches> stores = stores_of_single_writers(statement, threads)) {
            return {*stores, *stores, *stores};
        }
        if (auto* step = std::get_if<thread::Step>(&statement.node)) {
            const Footprint footprint = footprints_.of(step->body, threads);
            Summary summary{footprint.begun, footprint.ended, footprint.begun};
            add_all(summary.all, footprint.ended);
            return summary;
        }
        if (auto* branch = std::get_if<thread::If>(&statement.node)) {
            return branch->role && branch->role != threads
                       ? summarise_role(branch->then_body, *branch->role, statement.span)
                       : summarise_branches(*branch, threads);
        }
        if (const std::vector<thread::Block*> bodies = thread::child_blocks(statement); !bodies.empty()) {
            return summarise_loop(*bodies.front(), threads, statement.span);
        }
        return {.always_syncs = is_one_of<thread::Barrier>(statement),
                .breaks = is_one_of<thread::Break>(statement)};
    }

    const thread::Kernel& kernel_;
    ThreadRange authors_;
    Footprints footprints_;
    Touches role_touches_;
    std::vector<ThreadRange>
        self_ordering_roles_;  // those that arrive at or wait on an mbarrier of the user's
};

}  // namespace

// A producer is the one role that has an `else`. Its rings order it with the author's threads.
thread::Kernel place_barriers(thread::Kernel kernel, const Context& context) {
    thread::Block* body = &kernel.body;
    ThreadRange authors{0, kernel.threads};
    for (thread::Statement& statement : kernel.body) {
        if (auto* branch = std::get_if<thread::If>(&statement.node);
            branch != nullptr && branch->role && !branch->else_body.empty()) {
            body = &branch->else_body;
            authors.count = branch->role->first;
        }
    }
    if (context.rules.barriers) {
        BarrierPlacement(kernel, *body, authors).place(*body, authors);
    }
    return kernel;
}

}  // namespace warpglass
