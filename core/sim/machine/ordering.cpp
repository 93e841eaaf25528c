#include "core/sim/machine/ordering.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "core/support/diagnostic.h"

namespace warpglass::machine {
namespace {

bool stores_by_tma(const Program& program) {
    return std::any_of(program.sites.begin(), program.sites.end(), [](const Site& site) {
        return site.engine == Engine::tma &&
               (site.kind == AccessKind::store || site.kind == AccessKind::atomic);
    });
}

bool covers(const Clock& clock, const Clock& other) {
    return std::equal(clock.begin(), clock.end(), other.begin(), std::greater_equal<>());
}

}  // namespace

// Clocks are copied at every barrier, so agents that the program cannot have get no numbers.
Agents::Agents(const Program& program)
    : block_threads_(program.first_thread(1)),
      threads_(program.warp_count() * warp_size),
      cp_async_(threads_),
      tensor_store_(cp_async_ + (program.uses(Engine::cp_async) ? threads_ : 0)),
      warp_(tensor_store_ + (stores_by_tma(program) ? threads_ : 0)),
      wgmma_(warp_ + program.warp_count()),
      tensor_move_(wgmma_ + program.warp_count()),
      tensor_load_(tensor_move_ + (program.uses(Engine::tcgen05) ? 2 * program.warp_count() : 0)),
      phases_(tensor_load_ + program.mbarrier_count),
      fenced_(phases_ + program.mbarrier_count),
      fenced_count_(program.uses(Engine::tma) || program.uses(Engine::wgmma) || program.uses(Engine::tcgen05)
                        ? tensor_store_ + program.warp_count()
                        : 0) {
    ensure(count() <= std::numeric_limits<uint16_t>::max(), "a block has more mbarriers than fit its memory");
}

ThreadRange Agents::owner(Agent agent) const {
    const auto [first, count] = owner_in_cluster(agent);
    return {.first = first % block_threads_, .count = count};
}

ThreadRange Agents::owner_in_cluster(Agent agent) const {
    if (agent >= fenced_) {
        const Agent own = agent - fenced_;
        return owner_in_cluster(own < tensor_store_ ? own : warp_ + (own - tensor_store_));
    }
    if (agent >= tensor_load_) {
        return {};
    }
    if (agent >= warp_) {
        return {.first = (agent - warp_) * warp_size % threads_, .count = warp_size};
    }
    return {.first = agent % threads_, .count = 1};
}

void join_clocks(Clock& into, const Clock& other) {
    std::transform(into.begin(), into.end(), other.begin(), into.begin(),
                   [](Time left, Time right) { return std::max(left, right); });
}

Ordering::Ordering(const Program& program)
    : agents_(program),
      nothing_(std::make_shared<const Clock>(agents_.count())),
      knowledge_(program.warp_count()) {
    for (Agent agent = 0; agent < agents_.count(); ++agent) {
        owners_.push_back(agents_.owner_in_cluster(agent));
    }
}

void Ordering::reset() {
    reached_ = *nothing_;
    committed_ = *nothing_;
    for (int warp = 0; warp < static_cast<int>(knowledge_.size()); ++warp) {
        adopt(warp, nothing_);
        reached_[agents_.warp(warp)] = 1;
        std::fill_n(&reached_[Agents::thread(warp * warp_size)], warp_size, 1);
    }
}

void Ordering::wait(Agent queue, int pending) {
    reached_[queue] = std::max(reached_[queue], committed_[queue] - pending);
}

void Ordering::fence_proxy(int thread) {
    const Agent own = Agents::thread(thread);
    if (agents_.fenced(own) == own) {
        return;
    }
    reached_[agents_.fenced(own)] = reached_[own]++;
    const Agent warp = agents_.warp(thread / warp_size);
    reached_[agents_.fenced(warp)] = reached_[warp]++;
    if (agents_.has_cp_async()) {
        reached_[agents_.fenced(agents_.cp_async(thread))] = reached_[agents_.cp_async(thread)];
    }
}

void Ordering::fence_acquired(int warp, LaneMask lanes) {
    if (agents_.fenced(0) == 0) {
        return;
    }
    for (const Knowledge& group : std::vector(knowledge_[warp])) {
        if ((group.lanes & lanes) == 0) {
            continue;
        }
        const auto clock = std::make_shared<Clock>(*group.clock);
        for (Agent agent = 0; agent < agents_.wgmma(0); ++agent) {
            Time& fenced = (*clock)[agents_.fenced(agent)];
            fenced = std::max(fenced, (*clock)[agent]);
        }
        acquire(warp, group.lanes & lanes, clock);
    }
}

void Ordering::release(int warp, LaneMask lanes, Clock& into) {
    for (const Knowledge& group : knowledge_[warp]) {
        if ((group.lanes & lanes) != 0) {
            join_clocks(into, *group.clock);
        }
    }
    // The barrier may have been told more of a queue than its owner knows, as by tcgen05.commit.
    const auto publish = [&](Agent agent) {
        for (const Agent one : {agent, agents_.fenced(agent)}) {
            into[one] = std::max(into[one], reached_[one]);
        }
    };
    for_each_lane(lanes, [&](int lane) {
        const int thread = (warp * warp_size) + lane;
        publish(Agents::thread(thread));
        ++reached_[Agents::thread(thread)];
        if (agents_.has_cp_async()) {
            publish(agents_.cp_async(thread));
        }
        if (agents_.has_tensor_stores()) {
            publish(agents_.tensor_store(thread));
        }
    });
    publish(agents_.wgmma(warp));
    if (agents_.has_tensor_moves()) {
        publish(agents_.tensor_move(warp, false));
        publish(agents_.tensor_move(warp, true));
    }
    publish(agents_.warp(warp));
    ++reached_[agents_.warp(warp)];
}

void Ordering::acquire(int warp, LaneMask lanes, const ClockRef& from) {
    std::vector<Knowledge> groups;
    const auto add = [&](LaneMask members, const ClockRef& clock) {
        const auto same = std::find_if(groups.begin(), groups.end(),
                                       [&](const Knowledge& group) { return group.clock == clock; });
        if (same != groups.end()) {
            same->lanes |= members;
        } else if (members != 0) {
            groups.push_back({members, clock});
        }
    };
    for (const Knowledge& group : knowledge_[warp]) {
        add(group.lanes & ~lanes, group.clock);
        if ((group.lanes & lanes) == 0) {
            continue;
        }
        if (covers(*from, *group.clock)) {
            add(group.lanes & lanes, from);
        } else {
            auto joined = std::make_shared<Clock>(*group.clock);
            join_clocks(*joined, *from);
            add(group.lanes & lanes, joined);
        }
    }
    knowledge_[warp] = std::move(groups);
}

}  // namespace warpglass::machine
