// Happens-before within one block or cluster, by vector clocks.
//
// Each access is made by an agent at a time. An agent is a thread, or a queue of work that finishes in order:
// a thread's cp.async groups, a warp's wgmma groups, the TMA loads of one mbarrier. An access is ordered
// before a thread once the thread knows that the agent has reached that time. An agent's owner knows how far
// it has got; everyone else learns that from barriers.
//
// An agent that reads or writes through the generic proxy has a second one, which advances only at its own
// fence.proxy.async. TMA and wgmma consult that one.
#pragma once

#include <memory>
#include <vector>

#include "core/sim/machine/program.h"

namespace warpglass::machine {

using Agent = int;
using Time = int32_t;
using Clock = std::vector<Time>;  // for each agent
using ClockRef = std::shared_ptr<const Clock>;

// How the agents of a program are numbered.
class Agents {
public:
    explicit Agents(const Program& program);

    static Agent thread(int thread) { return thread; }
    Agent cp_async(int thread) const { return cp_async_ + thread; }
    Agent tensor_store(int thread) const { return tensor_store_ + thread; }
    Agent warp(int warp) const { return warp_ + warp; }    // for what its lanes do as one, such as ldmatrix
    Agent wgmma(int warp) const { return wgmma_ + warp; }  // or its tcgen05 multiplies
    Agent tensor_move(int warp, bool stores) const {
        return tensor_move_ + (stores ? threads_ / warp_size : 0) + warp;
    }
    Agent tensor_load(int mbarrier) const { return tensor_load_ + mbarrier; }
    Agent phases(int mbarrier) const { return phases_ + mbarrier; }  // its time counts completed phases

    // The agent itself, unless it uses the generic proxy.
    Agent fenced(Agent agent) const {
        if (fenced_count_ == 0 || agent >= wgmma_) {
            return agent;
        }
        return agent < tensor_store_ ? fenced_ + agent
               : agent >= warp_      ? fenced_ + tensor_store_ + (agent - warp_)
                                     : agent;
    }

    bool has_cp_async() const { return tensor_store_ > cp_async_; }
    bool has_tensor_stores() const { return warp_ > tensor_store_; }
    bool has_tensor_moves() const { return tensor_load_ > tensor_move_; }
    int count() const { return fenced_ + fenced_count_; }

    // No threads for the agents of an mbarrier. The first numbers them in the cluster, the second in their
    // block.
    ThreadRange owner_in_cluster(Agent agent) const;
    ThreadRange owner(Agent agent) const;

private:
    int block_threads_;  // in whole warps
    int threads_;
    Agent cp_async_;
    Agent tensor_store_;
    Agent warp_;
    Agent wgmma_;
    Agent tensor_move_;
    Agent tensor_load_;
    Agent phases_;
    Agent fenced_;
    int fenced_count_;
};

void join_clocks(Clock& into, const Clock& other);

class Ordering {
public:
    explicit Ordering(const Program& program);

    void reset();
    const Agents& agents() const { return agents_; }

    // The time of a thread's or a warp's next access.
    Time now(Agent agent) const { return reached_[agent]; }

    // What the thread or the warp does from here on is no part of what it has released.
    void move_on(Agent agent) { ++reached_[agent]; }

    // Queues: work joins the open group, whose time is reached when a wait has covered it.
    Time open_group(Agent queue) const { return committed_[queue] + 1; }
    Time committed_groups(Agent queue) const { return committed_[queue]; }
    Time finished_groups(Agent queue) const { return reached_[queue]; }
    void commit(Agent queue) { ++committed_[queue]; }
    void wait(Agent queue, int pending);

    void fence_proxy(int thread);

    // The same fence, for what other threads did before a barrier that these lanes have passed.
    void fence_acquired(int warp, LaneMask lanes);

    const ClockRef& known_to(int thread) const {
        for (const Knowledge& group : knowledge_[thread / warp_size]) {
            if ((group.lanes & lane_bit(thread % warp_size)) != 0) {
                return group.clock;
            }
        }
        return nothing_;
    }

    bool precedes(Agent agent, Time time, int thread, const Clock& known) const {
        const ThreadRange owner = owners_[agent];
        return time <= known[agent] ||
               (time <= reached_[agent] && thread >= owner.first && thread < owner.first + owner.count);
    }

    // Adds all that these lanes have done and know to a barrier's clock.
    void release(int warp, LaneMask lanes, Clock& into);
    void acquire(int warp, LaneMask lanes, const ClockRef& from);

    // For a clock that already holds all that the warp knows.
    void adopt(int warp, const ClockRef& clock) { knowledge_[warp] = {{all_lanes, clock}}; }

private:
    // Lanes that have passed the same barriers share a clock.
    struct Knowledge {
        LaneMask lanes = 0;
        ClockRef clock;
    };

    Agents agents_;
    std::vector<ThreadRange> owners_;
    ClockRef nothing_;
    Clock reached_;  // as each agent's owner sees it
    Clock committed_;
    std::vector<std::vector<Knowledge>> knowledge_;  // for each warp
};

}  // namespace warpglass::machine
