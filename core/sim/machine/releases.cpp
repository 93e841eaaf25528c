#include "core/sim/machine/releases.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/ir/enum_facts.h"
#include "core/ir/thread_walk.h"

namespace warpglass::machine {
namespace {

bool covers(const ReleaseLog::Release& release, const ReleaseLog::Moment& moment) {
    return moment.time <= (*release.known)[moment.thread] ||
           (moment.thread == release.thread && moment.time <= release.time);
}

}  // namespace

void Releases::end_block(bool keep) {
    if (keep) {
        std::ranges::move(own_.releases, std::back_inserter(past_->releases));
        for (const auto& [location, number] : own_.latest) {
            if (location.tensor >= 0) {
                past_->latest[location] = number;
            }
        }
        past_->blocks.merge(own_.blocks);
    }
    *this = Releases(*past_);
}

const ReleaseLog::Release& Releases::release(int number) const {
    const auto ended = static_cast<int>(past_->releases.size());
    return number < ended ? past_->releases[number] : own_.releases[number - ended];
}

const ReleaseLog::BlockRecord* Releases::record_of(uint32_t block) const {
    for (const ReleaseLog* log : {&own_, static_cast<const ReleaseLog*>(past_)}) {
        if (const auto found = log->blocks.find(block); found != log->blocks.end()) {
            return &found->second;
        }
    }
    return nullptr;
}

int Releases::latest(Location location) const {
    for (const ReleaseLog* log : {&own_, static_cast<const ReleaseLog*>(past_)}) {
        if (const auto found = log->latest.find(location); found != log->latest.end()) {
            return found->second;
        }
    }
    return -1;
}

void Releases::acquire(Location location, uint32_t block, int thread, Ordering& ordering, bool is_narrow) {
    acquire_release(latest(location), block, thread, ordering, is_narrow);
}

void Releases::acquire_release(int number, uint32_t block, int thread, Ordering& ordering, bool is_narrow) {
    const int64_t pair = (int64_t{number} * most_cluster_warps * warp_size) + thread;
    if (number < 0 || !acquired_.insert(is_narrow ? ~pair : pair).second) {
        return;
    }
    std::shared_ptr<Clock> clock;
    while (number >= 0 && release(number).block == block) {
        const ReleaseLog::Release& own = release(number);
        clock = clock ? clock : std::make_shared<Clock>(own.known->size());
        join_clocks(*clock, *own.known);
        (*clock)[own.thread] = std::max((*clock)[own.thread], own.time);
        number = own.acquired ? -1 : own.earlier;
    }
    if (clock) {
        ordering.acquire(thread / warp_size, lane_bit(thread % warp_size), clock);
    }
    if (number >= 0 && !is_narrow) {
        own_.blocks[block].acquires.push_back(
            {{block, thread, ordering.now(Agents::thread(thread))}, number});
    }
}

void Releases::add(ReleaseLog::Release added, Location location) {
    const auto number = static_cast<int>(past_->releases.size() + own_.releases.size());
    own_.latest[location] = number;
    int& first = own_.blocks[added.block].first_release;
    first = first < 0 ? number : first;
    own_.releases.push_back(std::move(added));
}

void Releases::write(const op::Atomic& atomic, Location location, uint32_t block, int thread,
                     Ordering& ordering, bool is_narrow) {
    if (atomic.op == AtomicOp::store && latest(location) >= 0) {
        own_.latest[location] = -1;
    }
    if (const auto fences = fences_.find(thread);
        fences != fences_.end() && (is_narrow || !releases(atomic.order))) {
        for (ReleaseLog::Release fenced : fences->second.latest) {
            fenced.earlier = latest(location);
            fenced.is_narrow = fenced.is_narrow || is_narrow;
            add(std::move(fenced), location);
        }
    }
    if (releases(atomic.order)) {
        add({{block, thread, ordering.now(Agents::thread(thread))},
             ordering.known_to(thread),
             latest(location),
             acquires(atomic.order) && !is_narrow,
             is_narrow},
            location);
        ordering.move_on(Agents::thread(thread));
    }
}

void Releases::observe(Location location, int thread) {
    if (const int number = latest(location); number >= 0) {
        std::vector<int>& observed = fences_[thread].observed;
        if (observed.empty() || observed.back() != number) {
            observed.push_back(number);
        }
    }
}

void Releases::fence(MemoryOrder order, uint32_t block, int thread, Ordering& ordering, bool is_narrow) {
    Fences& fences = fences_[thread];
    if (acquires(order)) {
        for (const int number : is_narrow ? fences.observed : std::exchange(fences.observed, {})) {
            acquire_release(number, block, thread, ordering, is_narrow);
        }
    }
    if (releases(order)) {
        std::erase_if(fences.latest,
                      [&](const ReleaseLog::Release& old) { return old.is_narrow || !is_narrow; });
        fences.latest.push_back({{block, thread, ordering.now(Agents::thread(thread))},
                                 ordering.known_to(thread),
                                 -1,
                                 false,
                                 is_narrow});
        ordering.move_on(Agents::thread(thread));
    }
}

bool Releases::follows(int number, const ReleaseLog::Moment& access, int oldest) const {
    Search& search = searches_[number];
    const auto reach = [&](int other) {
        if (other >= 0 && search.seen.insert(other).second) {
            search.frontier.push(other);
        }
    };
    reach(number);
    const auto [first, last] = search.found.equal_range(access.block);
    if (std::any_of(first, last, [&](const auto& entry) { return covers(release(entry.second), access); })) {
        return true;
    }
    while (!search.frontier.empty() && search.frontier.top() >= oldest) {
        const ReleaseLog::Release& next = release(search.frontier.top());
        const int found = search.frontier.top();
        search.frontier.pop();
        reach(next.earlier);
        if (next.is_narrow) {
            continue;
        }
        search.found.emplace(next.block, found);
        for (const ReleaseLog::Acquire& acquire : record_of(next.block)->acquires) {
            if (covers(next, acquire)) {
                reach(acquire.release);
            }
        }
        if (next.block == access.block && covers(next, access)) {
            return true;
        }
    }
    return false;
}

bool Releases::precedes(const ReleaseLog::Moment& access, uint32_t block, int thread, const Clock& known,
                        const Ordering& ordering) const {
    const ReleaseLog::BlockRecord* own = record_of(block);
    const ReleaseLog::BlockRecord* other = record_of(access.block);
    if (own == nullptr || other == nullptr || other->first_release < 0) {
        return false;
    }
    return std::any_of(own->acquires.rbegin(), own->acquires.rend(), [&](const ReleaseLog::Acquire& acquire) {
        return acquire.release >= other->first_release &&
               ordering.precedes(Agents::thread(acquire.thread), acquire.time, thread, known) &&
               follows(acquire.release, access, other->first_release);
    });
}

MemoryOrder order_that_counts(const thread::Kernel& kernel, const thread::Atomic& atomic) {
    bool looks = !acquires(atomic.order);
    std::set<const void*> holders;  // the variables and registers that have what was found
    const auto follow = [&](const thread::Statement& statement) {
        bool reads = false;
        thread::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                reads =
                    reads || holders.contains(node->variable.get()) || holders.contains(node->buffer.get());
            });
        });
        const auto* other = std::get_if<thread::Atomic>(&statement.node);
        const auto* let = std::get_if<thread::Let>(&statement.node);
        const auto* store = std::get_if<thread::Store>(&statement.node);
        if (other != nullptr && other->previous &&
            storage_of(other->target.buffer) == storage_of(atomic.target.buffer)) {
            holders.insert(other->previous.get());
        }
        if (reads && let != nullptr) {
            holders.insert(let->variable.get());
        } else if (reads && store != nullptr && store->target.buffer->scope == Scope::local) {
            holders.insert(store->target.buffer.get());
        } else {
            // Registers are also read by statements that name no expression.
            looks = looks || reads ||
                    std::ranges::any_of(thread::own_accesses(statement), [&](const thread::Access& access) {
                        return !access.writes && holders.contains(access.address.buffer.get());
                    });
        }
    };
    for (size_t known = 0; !looks;) {
        thread::for_each_statement(kernel.body, follow);
        if (std::exchange(known, holders.size()) == holders.size() && !looks) {
            return releases(atomic.order) ? MemoryOrder::release : MemoryOrder::relaxed;
        }
    }
    return atomic.order;
}

}  // namespace warpglass::machine
