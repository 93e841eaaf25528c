#include "core/sim/machine/deadlock.h"

#include <algorithm>

#include "core/sim/machine/barriers.h"
#include "core/sim/machine/naming.h"

namespace warpglass::machine {
namespace {

// Warps that are stopped by the same barrier at the same operation.
struct Stall {
    const Warp* first = nullptr;
    std::vector<int> threads;
};

// Likeliest cause first. A bar.sync whose missing warps wait elsewhere is only a consequence.
enum class Suspicion : uint8_t { abandoned, half_done, untouched, consequence };

std::vector<Stall> stalls_of(const Block& block) {
    std::vector<Stall> stalls;
    for (const Warp& warp : block.warps) {
        if (warp.state == WarpState::ended) {
            continue;
        }
        auto stall = std::find_if(stalls.begin(), stalls.end(), [&](const Stall& one) {
            return one.first->next == warp.next && one.first->rank == warp.rank &&
                   (warp.state != WarpState::at_mbarrier || one.first->awaited == warp.awaited);
        });
        stall = stall == stalls.end() ? stalls.insert(stall, {.first = &warp}) : stall;
        const std::vector<int> threads = warp.threads(warp.active);
        stall->threads.insert(stall->threads.end(), threads.begin(), threads.end());
    }
    return stalls;
}

// Whether an arrival on the array lies ahead of the warp, or in a loop that it is in.
bool may_arrive(const Program& program, const Warp& warp, int array) {
    const std::vector<Operation>& operations = program.operations;
    int first = warp.next;
    for (auto at = operations.begin() + warp.next; at != operations.end(); ++at) {
        if (const auto* repeat = std::get_if<op::Repeat>(&at->action)) {
            first = std::min(first, repeat->start);
        }
    }
    return std::any_of(operations.begin() + first, operations.end(), [&](const Operation& operation) {
        const auto* arrive = std::get_if<op::MbarrierArrive>(&operation.action);
        return arrive != nullptr && arrive->barrier.array == array;
    });
}

// The threads that a named barrier lacks, of the warps that have ended or of the others.
std::vector<int> absent_threads(const Block& block, int number, bool ended) {
    const NamedBarrier& barrier = block.named_barriers[number];
    std::vector<int> absent;
    const WarpSet lacking = warps_of(barrier.threads) & ~barrier.arrived_warps;
    for (const Warp& warp : block.warps) {
        if (lacking[warp.number] && (warp.state == WarpState::ended) == ended) {
            const std::vector<int> threads = warp.threads(warp.living());
            absent.insert(absent.end(), threads.begin(), threads.end());
        }
    }
    // In a cluster, each block numbers its threads from 0.
    std::sort(absent.begin(), absent.end());
    absent.erase(std::unique(absent.begin(), absent.end()), absent.end());
    return absent;
}

Suspicion suspicion_of(const Block& block, const Warp& warp) {
    const Action& action = block.held_by(warp);
    if (const auto* named = std::get_if<op::Barrier>(&action)) {
        if (named->takes_any_warps) {
            return Suspicion::half_done;
        }
        return absent_threads(block, named->number, true).empty() ? Suspicion::consequence
                                                                  : Suspicion::abandoned;
    }
    const Mbarrier& barrier = block.mbarriers[warp.awaited];
    const int array = std::get<op::MbarrierWait>(action).barrier.array;
    const bool has_hope = std::any_of(block.warps.begin(), block.warps.end(), [&](const Warp& other) {
        return other.state != WarpState::ended && other.next != warp.next &&
               (block.program.flat != nullptr || may_arrive(block.program, other, array));
    });
    if (!has_hope || barrier.missing_arrivals == 0) {
        return Suspicion::abandoned;
    }
    return barrier.missing_arrivals < barrier.count ? Suspicion::half_done : Suspicion::untouched;
}

Message describe_named(const Block& block, const op::Barrier& barrier, const Message& who) {
    if (barrier.takes_any_warps) {
        return say(
            "{0} holds {1} for ever: it has {2} of {3} arrivals, and no other thread can go on. Give each "
            "wait its arrivals.",
            name_barrier(block.program, barrier.number), who,
            block.named_barriers[barrier.number].arrivals * warp_size, barrier.threads.count);
    }
    const std::vector<int> ended = absent_threads(block, barrier.number, true);
    const Message missing = ended.empty() ? say("{0}, which another wait holds",
                                                name_threads(absent_threads(block, barrier.number, false)))
                                          : say("{0}, which ended without reaching it", name_threads(ended));
    return say(
        "{0} holds {1} for ever: it counts {2} threads and lacks {3}. Let all of them reach the barrier.",
        name_barrier(block.program, barrier.number), who, barrier.threads.count, missing);
}

Message describe_mbarrier(const Block& block, const Warp& warp, const Message& who) {
    const int number = warp.awaited;
    const Mbarrier& barrier = block.mbarriers[number];
    Message lack = say("Wait only for phases that some thread completes, and check the arrive count.");
    const Clock& known = *block.ordering.known_to(warp.thread(first_lane(warp.active)));
    if (known[block.ordering.agents().phases(number)] + 2 <= barrier.phase) {
        lack =
            say("Phases {0} and {1} have both completed unseen by this wait, so it may have been overtaken. "
                "Order an arrival after it.",
                barrier.phase - 2, barrier.phase - 1);
    } else if (barrier.missing_arrivals == 0 && barrier.missing_bytes > 0) {
        lack = say("It expects {0} more bytes than its copies bring.", barrier.missing_bytes);
    } else if (barrier.missing_arrivals == 0) {
        lack = say("Its copies brought {0} more bytes than it expects.", -barrier.missing_bytes);
    }
    return say(
        "The barrier `{0}` holds {1} for ever: its phase {2} (parity {3}) has {4} of {5} arrivals, and no "
        "thread can complete it. {6}",
        name_mbarrier(block, number), who, barrier.phase, barrier.phase % 2,
        barrier.count - barrier.missing_arrivals, barrier.count, lack);
}

// The other statements that the warp's barrier counts on.
void add_arrivals(const Block& block, const Warp& warp, std::vector<Related>& related) {
    if (block.program.flat != nullptr) {
        if (warp.state == WarpState::at_mbarrier) {
            related.push_back({block.mbarriers[warp.awaited].initialised, say("Its count is set here.")});
        }
        return;
    }
    const Operation& held = block.current(warp);
    const auto* wait = std::get_if<op::MbarrierWait>(&held.action);
    for (const Operation& operation : block.program.operations) {
        const auto* arrive = std::get_if<op::MbarrierArrive>(&operation.action);
        const auto* named = std::get_if<op::Barrier>(&operation.action);
        const bool counts = wait != nullptr
                                ? arrive != nullptr && arrive->barrier.array == wait->barrier.array
                                : named != nullptr && named->takes_any_warps &&
                                      named->number == std::get<op::Barrier>(held.action).number;
        if (counts && operation.span != held.span &&
            std::ranges::count(related, operation.span, &Related::span) == 0) {
            related.push_back({operation.span, say("Threads arrive at that barrier here.")});
        }
    }
}

}  // namespace

std::vector<Diagnostic> describe_deadlock(const Block& block) {
    std::vector<Stall> stalls = stalls_of(block);
    const auto rank = [&](const Stall& stall) {
        return std::pair(suspicion_of(block, *stall.first), stall.first->waiting_since);
    };
    std::stable_sort(stalls.begin(), stalls.end(),
                     [&](const Stall& left, const Stall& right) { return rank(left) < rank(right); });
    const auto is_at_ours = [&](const Stall& stall) {
        const auto* wait = std::get_if<op::MbarrierWait>(&block.held_by(*stall.first));
        return wait != nullptr && block.array(wait->barrier).buffer->is_ours;
    };
    if (!stalls.empty() && std::ranges::all_of(stalls, is_at_ours)) {
        const Warp& warp = *stalls.front().first;
        return {{.code = Code::internal,
                 .span = block.current(warp).span,
                 .message =
                     say("warpglass made a deadlock on its own barrier `{0}`. Your kernel may well be right; "
                         "please report this.",
                         name_mbarrier(block, warp.awaited))}};
    }
    std::vector<Diagnostic> diagnostics;
    for (const Stall& stall : stalls) {
        const Operation& operation = block.current(*stall.first);
        const Message who = block.in_block_of(*stall.first, name_threads(stall.threads));
        const auto* named = std::get_if<op::Barrier>(&block.held_by(*stall.first));
        diagnostics.push_back({.severity = diagnostics.empty() ? Severity::error : Severity::note,
                               .code = Code::deadlock,
                               .span = operation.span,
                               .message = named != nullptr ? describe_named(block, *named, who)
                                                           : describe_mbarrier(block, *stall.first, who)});
    }
    for (size_t other = 1; other < diagnostics.size(); ++other) {
        diagnostics.front().related.push_back({diagnostics[other].span, diagnostics[other].message});
    }
    if (!stalls.empty()) {
        add_arrivals(block, *stalls.front().first, diagnostics.front().related);
    }
    return diagnostics;
}

}  // namespace warpglass::machine
