// The shadow memory forgets most accesses. Random programs check it against remembering every one.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "tests/core/sim/machine/sketch.h"

namespace warpglass::sketches {
namespace {

constexpr int warps = 4;
constexpr int tile_bytes = 32;

enum class Deed : uint8_t { load, store, atomic, barrier };

// One line of a program: some neighbouring threads touch the same bytes, or some warps meet.
struct Event {
    Deed deed = Deed::load;
    ThreadRange threads;
    int byte = 0;
    int bytes = 0;
};

Event random_event(std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int roll = below(10);
    if (roll < 4) {
        const int first = below(2) * below(warps);
        return {Deed::barrier,
                {first * warp_size, (warps - first - (below(2) * below(warps - first))) * warp_size}};
    }
    const Deed deed = roll < 7 ? Deed::load : (roll < 9 ? Deed::store : Deed::atomic);
    const int bytes = deed == Deed::atomic ? 1 : 1 << below(5);
    const ThreadRange threads{(below(warps) * warp_size) + (30 * below(2)), 1 + (below(2) * below(2))};
    return {deed, threads, below(tile_bytes / bytes) * bytes, bytes};
}

bool holds(ThreadRange threads, int thread) {
    return thread >= threads.first && thread < threads.first + threads.count;
}

// Follows who has heard from `thread` since the first event.
bool is_ordered(const std::vector<Event>& events, size_t first, int thread, size_t second, int other) {
    std::set<int> told{thread};
    for (size_t index = first; index < second; ++index) {
        const ThreadRange met = events[index].threads;
        if (events[index].deed == Deed::barrier &&
            std::any_of(told.begin(), told.end(), [&](int one) { return holds(met, one); })) {
            for (int one = met.first; one < met.first + met.count; ++one) {
                told.insert(one);
            }
        }
    }
    return told.contains(other);
}

// The threads of one event all store the same value, and no two events do.
bool races(const std::vector<Event>& events, size_t first, size_t second) {
    const Event& a = events[first];
    const Event& b = events[second];
    if (a.byte + a.bytes <= b.byte || b.byte + b.bytes <= a.byte || a.bytes == 0 || b.bytes == 0 ||
        (a.deed == b.deed && a.deed != Deed::store)) {
        return false;
    }
    for (int pair = 0; pair < a.threads.count * b.threads.count; ++pair) {
        if (!is_ordered(events, first, a.threads.first + (pair / b.threads.count), second,
                        b.threads.first + (pair % b.threads.count))) {
            return true;
        }
    }
    return false;
}

Faults simulate_events(const std::vector<Event>& events) {
    Sketch k(warps * warp_size);
    const BufferRef tile = k.shared("tile", DType::uint8, tile_bytes);
    const BufferRef held = registers("held", DType::uint8, 16);
    const Var i = make_index("i", 16);
    Block body{line(0, thread::Declare{held})};
    for (int number = 1; const Event& event : events) {
        Block deed;
        if (event.deed == Deed::barrier) {
            deed = {line(number, thread::Barrier{number, event.threads})};
        } else if (event.deed == Deed::atomic) {
            deed = {
                line(number, thread::Atomic{AtomicOp::add, at(tile, event.byte), integer(0, DType::uint8)})};
        } else if (event.deed == Deed::load) {
            deed = {line(number, thread::Move{at(held), at(tile, event.byte), event.bytes})};
        } else {
            deed = {loop(i, integer(16), {put(number, at(held, use(i)), integer(number))}),
                    line(number, thread::Move{at(tile, event.byte), at(held), event.bytes})};
        }
        const Expr offset = k.tid - event.threads.first;
        body.push_back(when(both(less(integer(-1), offset), less(offset, event.threads.count)), deed));
        ++number;
    }
    return k.run(body);
}

// Each program grows only by events that keep it free of races, so that histories get long.
TEST(HappensBefore, ARaceIsReportedExactlyWhenThereIsOne) {
    std::mt19937 random(1);
    int racy = 0;
    for (int trial = 0; trial < 150; ++trial) {
        for (std::vector<Event> events; events.size() < named_barrier_count - 1;) {
            events.push_back(random_event(random));
            bool expected = false;
            for (size_t earlier = 0; earlier + 1 < events.size(); ++earlier) {
                expected = expected || races(events, earlier, events.size() - 1);
            }
            if (expected || events.size() == named_barrier_count - 1) {
                const Faults faults = simulate_events(events);
                ASSERT_EQ(!faults.empty(), expected) << "trial " << trial << ", event " << events.size();
                ASSERT_TRUE(faults.empty() || faults.back().starts_with("race"));
            }
            if (expected) {
                events.pop_back();
                ++racy;
            }
        }
    }
    EXPECT_GT(racy, 100);
}

}  // namespace
}  // namespace warpglass::sketches
