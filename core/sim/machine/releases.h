// Release and acquire, by the rules of C++ and of the PTX manual's "Memory Consistency Model".
//
// Within a block, an acquire joins the releaser's clock to the thread's own. Other blocks have clocks of
// their own, so there it is kept as an edge, and a question about their accesses follows the edges back.
#pragma once

#include <queue>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/sim/machine/ordering.h"

namespace warpglass::machine {

// One element's first bit, in a tensor or, for -1, in shared memory.
struct Location {
    int tensor = -1;
    int64_t bit = 0;

    bool operator==(const Location&) const = default;
};

// Releases are numbered in the order in which they happen, through the whole launch.
struct ReleaseLog {
    // A thread, or another agent, at one moment.
    struct Moment {
        uint32_t block = 0;
        int thread = 0;
        Time time = 0;
    };
    struct Release : Moment {
        ClockRef known;
        int earlier = -1;       // an update continues the release sequence that it finds
        bool acquired = false;  // it knows that sequence itself
        bool is_narrow = false;
    };
    struct Acquire : Moment {
        int release = 0;
    };
    struct BlockRecord {
        int first_release = -1;
        std::vector<Acquire> acquires;  // of other blocks' releases
    };
    struct Hash {
        size_t operator()(const Location& at) const { return (at.bit * 31) + at.tensor; }
    };

    std::vector<Release> releases;
    std::unordered_map<Location, int, Hash> latest;  // -1 once a store has ended the sequence
    std::unordered_map<uint32_t, BlockRecord> blocks;
};

// The running block's part of the log. It is kept apart, so that the debugger can go back in it.
class Releases {
public:
    explicit Releases(ReleaseLog& past) : past_(&past) {}

    // Starts afresh. With `keep`, later blocks can acquire what this one released.
    void end_block(bool keep);

    // The two halves of one thread's atomic. A write releases if its order says so, or if a fence came
    // before. One that `is_narrow` has the scope of a block or a cluster, and orders nothing beyond.
    void acquire(Location location, uint32_t block, int thread, Ordering& ordering, bool is_narrow = false);
    void write(const op::Atomic& atomic, Location location, uint32_t block, int thread, Ordering& ordering,
               bool is_narrow = false);

    // A relaxed read, whose value a later fence of the thread acquires.
    void observe(Location location, int thread);
    void fence(MemoryOrder order, uint32_t block, int thread, Ordering& ordering, bool is_narrow);

    // Whether the thread has acquired, at first or second hand, an access by another block.
    bool precedes(const ReleaseLog::Moment& access, uint32_t block, int thread, const Clock& known,
                  const Ordering& ordering) const;

private:
    // The releases that one release comes after, found latest first and only as far back as is asked.
    struct Search {
        std::priority_queue<int> frontier;
        std::unordered_set<int> seen;
        std::unordered_multimap<uint32_t, int> found;  // by block
    };

    // What a thread's fences have to do with its relaxed atomics.
    struct Fences {
        std::vector<int> observed;
        std::vector<ReleaseLog::Release> latest;  // the last wide one, and the last narrow one after it
    };

    void acquire_release(int number, uint32_t block, int thread, Ordering& ordering, bool is_narrow);
    void add(ReleaseLog::Release added, Location location);
    const ReleaseLog::Release& release(int number) const;
    const ReleaseLog::BlockRecord* record_of(uint32_t block) const;
    int latest(Location location) const;
    bool follows(int number, const ReleaseLog::Moment& access, int oldest) const;

    ReleaseLog* past_;
    ReleaseLog own_;
    std::unordered_set<int64_t> acquired_;  // a release and a thread: a spinning thread meets the same again
    std::unordered_map<int, Fences> fences_;
    mutable std::unordered_map<int, Search> searches_;
};

// A kernel that never looks at what its atomics find in a buffer cannot know that a release there came first,
// though it does in the simulator's order of blocks. So such an atomic does not acquire.
MemoryOrder order_that_counts(const thread::Kernel& kernel, const thread::Atomic& atomic);

}  // namespace warpglass::machine
