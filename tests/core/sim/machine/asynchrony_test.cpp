// Barriers, mbarriers, cp.async and TMA.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/core/sim/machine/sketch.h"

namespace warpglass::sketches {
namespace {

using testing::AllOf;
using testing::HasSubstr;
constexpr DType i32 = DType::int32;

Statement commit(Queue queue) {
    return line(0, thread::Commit{queue});
}
Statement wait(Queue queue, int pending) {
    return line(0, thread::Wait{queue, pending});
}
Statement arrive(int number, const BufferRef& barrier, int bytes = 0) {
    return line(number, thread::MbarrierArrive{at(barrier), bytes});
}
Statement await(int number, const BufferRef& barrier, const Expr& parity) {
    return line(number, thread::MbarrierWait{at(barrier), parity});
}
Statement init(const Sketch& k, const BufferRef& barrier, int count) {
    return when(equal(k.tid, 0), {line(1, thread::MbarrierInit{at(barrier), count})});
}

TEST(Barriers, OneThatSomeThreadsMissIsADeadlock) {
    Sketch k(96);
    EXPECT_EQ(k.run({when(less(k.tid, 64), {k.sync(4)})}), Faults{"deadlock@4"});
    EXPECT_THAT(k.message(), AllOf(HasSubstr("threads 0-63"), HasSubstr("threads 64-95, which ended")));
    EXPECT_EQ(k.run({when(less(k.tid, 70), {k.sync(4)})}), Faults{"deadlock@4"});
    EXPECT_THAT(k.message(), HasSubstr("threads 64-69 without threads 70-95"));
    EXPECT_EQ(k.run({when(less(k.tid, 64), {k.sync(4)}, {k.sync(5)})}), Faults{});
}

TEST(CpAsync, LandsAtItsWaitAndFillsWithZeros) {
    Sketch k(32);
    const BufferRef in = k.counting("in", i32, {40});
    const BufferRef out = k.tensor("out", i32, {32});
    const BufferRef tile = k.shared("tile", i32, 64);
    const Statement copy =
        line(2, thread::AsyncCopy{at(tile, k.tid * 2), at(in, k.tid * 2), 8, less(k.tid, 20)});
    const Statement read = put(5, at(out, k.tid), get(at(tile, k.tid * 2)));
    const Statement done = commit(Queue::cp_async);
    EXPECT_EQ(k.run({copy, done, done, wait(Queue::cp_async, 1), read}), Faults{});
    EXPECT_EQ(k.values(out), tabulate(32, [](int t) { return t < 20 ? (2 * t) + 1 : 0; }));
    EXPECT_EQ(k.run({copy, done, wait(Queue::cp_async, 1), k.sync(), read}), Faults{"race@5"});
    EXPECT_THAT(k.message(), HasSubstr("a cp.async of thread 0 writes it on line 2"));
    EXPECT_EQ(k.values(out), tabulate(32, [](int) { return -1; }));
    EXPECT_EQ(k.run({copy, wait(Queue::cp_async, 0), read}), Faults{"race@5"}) << "never committed";
}

TEST(CpAsync, OthersSeeItOnlyThroughABarrierAfterTheWait) {
    Sketch k(64);
    const BufferRef in = k.counting("in", i32, {64});
    const BufferRef out = k.tensor("out", i32, {64});
    const BufferRef tile = k.shared("tile", i32, 64);
    const Statement copy = line(2, thread::AsyncCopy{at(tile, k.tid), at(in, k.tid), 4, boolean(true)});
    const Statement read = put(5, at(out, k.tid), get(at(tile, k.tid % 32)));
    EXPECT_EQ(k.run({copy, commit(Queue::cp_async), wait(Queue::cp_async, 0), k.sync(), read}), Faults{});
    EXPECT_EQ(k.run({copy, commit(Queue::cp_async), k.sync(), wait(Queue::cp_async, 0), read}),
              Faults{"race@5"});
}

// One thread loads an 8 x 32 box, and all copy it out as it lies in shared memory.
struct BoxLoad {
    Sketch k{256};
    BufferRef in = k.counting("in", i32, {10, 40});
    BufferRef out = k.tensor("out", i32, {256});
    BufferRef tile = k.shared("tile", i32, 512);
    BufferRef full = k.barriers("full");
    int map = k.tensor_map(in, {8, 32}, 128);

    Statement copy(int row, int column, int offset = 0) const {
        return line(3, thread::TensorCopy{map, {integer(row), integer(column)}, at(tile, offset), at(full)});
    }
    Faults run(Block issue, const Statement& waiting) {
        return k.run({init(k, full, 1), k.sync(), when(equal(k.tid, 0), std::move(issue)), waiting,
                      put(6, at(out, k.tid), get(at(tile, k.tid)))});
    }
    Faults run(Block issue) { return run(std::move(issue), await(5, full, integer(0))); }
};

TEST(Tma, SwizzlesTheBoxAndFillsWhatIsOutside) {
    for (const auto& corner : {std::pair(4, 16), std::pair(-1, -4)}) {
        BoxLoad load;
        EXPECT_EQ(load.run({arrive(2, load.full, 1024), load.copy(corner.first, corner.second)}), Faults{});
        EXPECT_EQ(load.k.values(load.out), tabulate(256, [&](int index) {
                      const int row = corner.first + (index / 32);
                      const int column = corner.second + ((index % 32) ^ (index / 32 * 4));
                      return row >= 0 && row < 10 && column >= 0 && column < 40 ? (row * 40) + column + 1 : 0;
                  }));
    }
}

TEST(Tma, ABoxIsInFlightUntilItsOwnBytesAreWaitedFor) {
    BoxLoad load;
    const Statement expect = arrive(2, load.full, 1024);
    EXPECT_EQ(load.run({expect, load.copy(0, 0)}, load.k.sync()), (Faults{"race@6", "race@3"}));
    EXPECT_THAT(load.k.message(0), HasSubstr("a TMA load writes it on line 3"));
    EXPECT_THAT(load.k.message(1), HasSubstr("The block ends"));
    EXPECT_THAT(load.run({expect, load.copy(0, 0, 256), load.copy(0, 0)}), testing::Contains("race@6"));
    EXPECT_EQ(load.run({arrive(2, load.full, 2048), load.copy(0, 0, 256), load.copy(0, 0)}), Faults{});
    EXPECT_EQ(load.run({arrive(2, load.full, 2048), load.copy(0, 0)}), Faults{"deadlock@5"});
    EXPECT_THAT(load.k.message(), HasSubstr("1024 more bytes"));
}

TEST(Tma, KeepsTheHardwaresLimits) {
    BoxLoad load;
    const Statement expect = arrive(2, load.full, 1024);
    EXPECT_EQ(load.run({expect, load.copy(0, 2)}), Faults{"out-of-bounds@3"});
    EXPECT_EQ(load.run({expect, load.copy(0, 0, 16)}), Faults{"out-of-bounds@3"});
    EXPECT_EQ(load.run({expect, load.copy(0, 0, 288)}), Faults{"out-of-bounds@3"});
    load.map = load.k.tensor_map(load.k.tensor("odd", i32, {10, 41}), {8, 32});
    EXPECT_EQ(load.run({expect, load.copy(0, 0)}), Faults{"internal@3"});
    EXPECT_THAT(load.k.message(), HasSubstr("rows of 41 elements"));
}

TEST(Tma, AStoreNeedsTheWritersFenceAndAWaitBeforeReuse) {
    Sketch k(64);
    const BufferRef out = k.tensor("out", i32, {3, 12});
    const BufferRef tile = k.shared("tile", i32, 64);
    const int map = k.tensor_map(out, {4, 16});
    const Statement write = put(2, at(tile, k.tid), k.tid);
    const Statement fence = line(3, thread::ProxyFence{});
    const auto store = [&](int pending) {
        return when(equal(k.tid, 0), {line(4, thread::TensorCopy{map, {integer(0), integer(0)}, at(tile)}),
                                      commit(Queue::tensor_store), wait(Queue::tensor_store, pending)});
    };
    const Statement reuse = put(6, at(tile, k.tid), integer(0));
    EXPECT_EQ(k.run({write, fence, k.sync(), store(0), k.sync(), reuse}), Faults{});
    EXPECT_EQ(k.values(out), tabulate(36, [](int index) { return (index / 12 * 16) + (index % 12); }));
    EXPECT_EQ(k.run({write, k.sync(), fence, store(0)}), Faults{"race@4"});
    EXPECT_THAT(k.message(), HasSubstr("fence.proxy.async"));
    EXPECT_EQ(k.run({fence, write, k.sync(), store(0)}), Faults{"race@4"});
    EXPECT_EQ(k.run({write, fence, k.sync(), store(0), reuse}).size(), 1U);
    EXPECT_THAT(k.message(), AllOf(HasSubstr("a TMA store of thread 0 reads it"), HasSubstr("on line 6")));
    EXPECT_EQ(k.run({write, fence, k.sync(), store(1)}), Faults{"race@4"});
}

// Warp 0 fills a tile for warp 1, a number of times.
struct Handshake {
    Sketch k{64};
    BufferRef out = k.tensor("out", i32, {4, 32});
    BufferRef tile = k.shared("tile", i32, 32);
    BufferRef loaded = k.barriers("loaded");
    BufferRef consumed = k.barriers("consumed");
    Var step = make_index("step", 4);
    int consumers = 32;

    Statement wait_for_room = await(10, consumed, (use(step) + 1) % 2);
    Statement publish = arrive(12, loaded);
    Statement early = nothing();
    Statement release = arrive(22, consumed);

    Faults run(int steps) {
        const Block producer{wait_for_room, put(11, at(tile, k.tid), use(step) + k.tid), publish};
        const Block consumer{
            await(20, loaded, use(step) % 2),
            put(21, at(out, (use(step) * 32) + k.tid - 32), get(at(tile, integer(63) - k.tid))), release};
        return k.run({init(k, loaded, 32), init(k, consumed, consumers), k.sync(),
                      when(less(k.tid, 32), {loop(step, integer(steps), producer)},
                           {early, loop(step, integer(steps), consumer)}),
                      k.sync(30)});
    }
};

TEST(Mbarriers, OrderAProducerAndAConsumer) {
    Handshake shake;
    EXPECT_EQ(shake.run(0), Faults{});
    EXPECT_EQ(shake.run(4), Faults{});
    EXPECT_EQ(shake.k.values(shake.out),
              tabulate(128, [](int index) { return (index / 32) + 31 - (index % 32); }));
}

TEST(Mbarriers, AnArrivalReleasesOnlyItsOwnLane) {
    Handshake shake;
    shake.consumers = 1;
    shake.release = when(equal(shake.k.tid, 32), {shake.release});
    EXPECT_EQ(shake.run(4), Faults{"race@11"});
    shake.release = line(0, thread::Step{"", {line(0, thread::Barrier{1, {32, 32}}), shake.release}});
    EXPECT_EQ(shake.run(4), Faults{});
}

TEST(Mbarriers, ADeadlockPointsAtTheWaitThatCausesIt) {
    Handshake shake;
    shake.early = await(19, shake.loaded, integer(0));
    EXPECT_EQ(shake.run(3), Faults{});
    EXPECT_EQ(shake.run(0), Faults{"deadlock@19"});
    EXPECT_THAT(shake.k.message(), AllOf(HasSubstr("`loaded`"), HasSubstr("threads 32-63"),
                                         HasSubstr("phase 0"), HasSubstr("0 of 32 arrivals")));
    EXPECT_EQ(shake.k.result.diagnostics.at(1).span.line, 30);

    Handshake short_of_one;
    short_of_one.consumers = 33;
    EXPECT_EQ(short_of_one.run(2), Faults{"deadlock@10"});
    EXPECT_THAT(short_of_one.k.message(), HasSubstr("32 of 33 arrivals"));
}

TEST(Mbarriers, AWaitThatCanMissItsPhaseIsARaceEvenWhereItDoesNot) {
    Sketch k(64);
    const BufferRef ready = k.barriers("ready");
    const Statement signal = when(equal(k.tid, 32), {arrive(3, ready)});
    const Statement first_waits = when(less(k.tid, 32), {await(4, ready, integer(0))});
    EXPECT_EQ(k.run({init(k, ready, 1), k.sync(), signal, k.sync(), first_waits, k.sync(), signal}),
              Faults{});
    const Statement first_signals = when(equal(k.tid, 0), {arrive(3, ready), await(4, ready, integer(0))});
    EXPECT_EQ(
        k.run({init(k, ready, 1), k.sync(), k.sync(), when(less(k.tid, 32), {first_signals}, {signal})}),
        Faults{"race@4"});
    EXPECT_THAT(k.message(), HasSubstr("would then hang"));
}

TEST(Mbarriers, AWaitThatIsOvertakenSaysSo) {
    Sketch k(32);
    const BufferRef ready = k.barriers("ready");
    EXPECT_EQ(k.run({init(k, ready, 32), k.sync(), arrive(2, ready), arrive(3, ready),
                     await(4, ready, integer(0))}),
              Faults{"deadlock@4"});
    EXPECT_THAT(k.message(), HasSubstr("Phases 0 and 1 have both completed unseen"));
}

TEST(Mbarriers, AWaitThatSkipsAPhaseIsARace) {
    Sketch k(64);
    const BufferRef ready = k.barriers("ready");
    const Statement twice =
        when(equal(k.tid, 0), {arrive(2, ready), await(3, ready, integer(0)), arrive(4, ready)});
    const Statement second = when(equal(k.tid, 32), {await(5, ready, integer(1))});
    EXPECT_EQ(k.run({init(k, ready, 1), k.sync(), twice, k.sync(), second}), Faults{});
    EXPECT_EQ(k.run({init(k, ready, 1), k.sync(), k.sync(), twice, second}), Faults{"race@5"});
}

TEST(Mbarriers, MustBeInitialisedBeforeABarrierAndLeftAlone) {
    Sketch k(64);
    const BufferRef ready = k.barriers("ready");
    const BufferRef overlap = k.shared("overlap", i32, 1, 0);
    EXPECT_EQ(k.run({arrive(3, ready)}), Faults{"uninitialized@3"});
    EXPECT_EQ(k.run({init(k, ready, 64), arrive(3, ready)}), Faults{"race@3"});
    EXPECT_EQ(k.run({init(k, ready, 2), when(less(k.tid, 2), {arrive(3, ready)})}), Faults{"race@3"});
    EXPECT_EQ(
        k.run({init(k, ready, 64), k.sync(), put(2, at(overlap), integer(0)), k.sync(), arrive(3, ready)}),
        Faults{"uninitialized@3"});
}

}  // namespace
}  // namespace warpglass::sketches
