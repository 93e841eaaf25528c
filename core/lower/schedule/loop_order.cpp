#include "core/lower/schedule/loop_order.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "core/analysis/latency.h"
#include "core/ir/tile_walk.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

class ListScheduler {
public:
    // `sequence` is an order that runs the operations rightly, and `before` has each one's predecessors in
    // it.
    ListScheduler(const std::vector<Operation>& operations, std::vector<size_t> sequence,
                  std::vector<std::vector<size_t>> before)
        : operations_(operations),
          sequence_(std::move(sequence)),
          before_(std::move(before)),
          is_done_(operations.size()),
          ends_at_(operations.size()) {}

    LoopOrder run() && {
        const std::vector<bool> all(operations_.size(), true);
        for (const size_t multiply : multiplies_by_urgency()) {
            const std::vector<bool> needed = ancestors_of(multiply);
            while (!is_ready(multiply)) {
                if (!run_one_of(needed) && !run_one_of(all)) {
                    wait_for_oldest();
                }
            }
            start(multiply);
        }
        while (true) {
            if (run_one_of(all)) {
                continue;
            }
            if (in_flight_.empty()) {
                break;
            }
            wait_for_oldest();
        }
        ensure(is_done_ == all, "every statement of a loop is scheduled");
        return {{}, std::move(actions_), now_};
    }

private:
    bool acquires(size_t operation) const {
        return is_one_of<tile::Acquire>(*operations_[operation].statement);
    }

    std::vector<size_t> multiplies_by_urgency() const {
        std::vector<int64_t> tail(operations_.size());
        std::vector<size_t> multiplies;
        for (auto at = sequence_.rbegin(); at != sequence_.rend(); ++at) {
            const Operation& operation = operations_[*at];
            tail[*at] += operation.thread_cycles + operation.tensor_cycles + 1;
            for (const size_t earlier : before_[*at]) {
                tail[earlier] = std::max(tail[earlier], tail[*at]);
            }
            if (operation.multiply != nullptr) {
                multiplies.push_back(*at);
            }
        }
        std::ranges::sort(multiplies, {},
                          [&](size_t at) { return std::pair(-tail[at], operations_[at].name); });
        return multiplies;
    }

    std::vector<bool> ancestors_of(size_t operation) const {
        std::vector<bool> found(operations_.size());
        found[operation] = true;
        for (auto at = sequence_.rbegin(); at != sequence_.rend(); ++at) {
            for (const size_t earlier : found[*at] ? before_[*at] : std::vector<size_t>{}) {
                found[earlier] = true;
            }
        }
        return found;
    }

    // A stage is acquired only when something needs it.
    bool is_ready(size_t operation) const {
        return std::ranges::all_of(before_[operation],
                                   [&](size_t earlier) { return is_done_[earlier] || acquires(earlier); }) &&
               std::ranges::none_of(in_flight_, [&](size_t multiply) {
                   return hazard(operations_[multiply], operations_[operation]) != nullptr;
               });
    }

    bool run_one_of(const std::vector<bool>& chosen) {
        const auto found = std::ranges::find_if(sequence_, [&](size_t at) {
            return chosen[at] && !is_done_[at] && operations_[at].multiply == nullptr && !acquires(at) &&
                   is_ready(at);
        });
        if (found != sequence_.end()) {
            add(*found);
            release_stages();
        }
        return found != sequence_.end();
    }

    void add(size_t operation) {
        std::vector<size_t> stages = before_[operation];
        std::erase_if(stages, [&](size_t earlier) { return is_done_[earlier]; });
        std::ranges::sort(stages, {}, [&](size_t acquire) { return operations_[acquire].name; });
        std::ranges::for_each(stages, [&](size_t acquire) { add(acquire); });
        is_done_[operation] = true;
        now_ += operations_[operation].thread_cycles;
        actions_.push_back({.runs = operation, .in_flight = {in_flight_.begin(), in_flight_.end()}});
    }

    void start(size_t multiply) {
        add(multiply);
        tensor_cores_free_ = std::max(tensor_cores_free_, now_) + operations_[multiply].tensor_cycles;
        ends_at_[multiply] = tensor_cores_free_ + multiply_drain_cycles;
        in_flight_.push_back(multiply);
        release_stages();
    }

    void wait_for_oldest() {
        ensure(!in_flight_.empty(), "a loop's dependences have no cycle");
        if (actions_.back().runs) {
            actions_.push_back({.in_flight = {in_flight_.begin(), in_flight_.end()}});
        }
        actions_.back().ends.push_back(in_flight_.front());
        now_ = std::max(now_, ends_at_[in_flight_.front()]);
        in_flight_.pop_front();
        release_stages();
    }

    void release_stages() {
        for (const size_t at : sequence_) {
            if (!is_done_[at] && is_one_of<tile::Release>(*operations_[at].statement) && is_ready(at)) {
                add(at);
            }
        }
    }

    const std::vector<Operation>& operations_;
    std::vector<size_t> sequence_;
    std::vector<std::vector<size_t>> before_;
    std::vector<bool> is_done_;
    std::vector<int64_t> ends_at_;
    std::deque<size_t> in_flight_;
    std::vector<Action> actions_;
    int64_t now_ = 0;
    int64_t tensor_cores_free_ = 0;
};

}  // namespace

// PTX manual, "wgmma.mma_async": until the wait, even a read of its registers is undefined, except by a
// wgmma of the same shape on the same accumulator.
BufferRef hazard(const Operation& multiply, const Operation& later) {
    const tile::Gemm& gemm = *multiply.multiply;
    const bool continues = later.multiply != nullptr && later.multiply->c.buffer == gemm.c.buffer &&
                           later.multiply->plan->leading_row().n == gemm.plan->leading_row().n;
    for (const BufferRef& buffer : conflicts(multiply.effects, later.effects)) {
        if (!continues || buffer != gemm.c.buffer) {
            return buffer ? buffer : gemm.c.buffer;
        }
    }
    const BufferRef& held = gemm.registers.front().a;
    return held && later.effects.reads.contains(held) ? held : nullptr;
}

LoopGraph::LoopGraph(std::vector<Operation> operations) : operations_(std::move(operations)) {
    for (const Operation& left : operations_) {
        std::vector<bool>& row = conflict_.emplace_back();
        for (const Operation& right : operations_) {
            row.push_back(!conflicts(left.effects, right.effects).empty());
        }
    }
}

std::vector<bool> LoopGraph::with_successors(size_t operation) const {
    std::vector<bool> found(operations_.size());
    found[operation] = true;
    for (size_t later = operation + 1; later < found.size(); ++later) {
        for (size_t earlier = operation; earlier < later && !found[later]; ++earlier) {
            found[later] = found[earlier] &&
                           (conflict_[earlier][later] ||
                            operations_[later].effects.uses.contains(operations_[earlier].effects.binds));
        }
    }
    return found;
}

// The rest of one iteration, and then the start of the next, is the loop as it was written.
LoopOrder LoopGraph::order(const std::vector<bool>& is_deferred) const {
    std::vector<size_t> sequence(operations_.size());
    std::iota(sequence.begin(), sequence.end(), 0);
    std::ranges::stable_partition(sequence, [&](size_t at) { return is_deferred[at]; });
    std::vector<std::vector<size_t>> before(operations_.size());
    for (auto later = sequence.begin(); later != sequence.end(); ++later) {
        std::copy_if(sequence.begin(), later, std::back_inserter(before[*later]), [&](size_t earlier) {
            return conflict_[earlier][*later] ||
                   operations_[*later].effects.uses.contains(operations_[earlier].effects.binds);
        });
    }
    LoopOrder order = ListScheduler(operations_, std::move(sequence), std::move(before)).run();
    order.is_deferred = is_deferred;
    return order;
}

}  // namespace warpglass
