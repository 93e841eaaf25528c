// Control flow, values, addresses, and races between plain loads and stores.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/core/sim/machine/sketch.h"

namespace warpglass::sketches {
namespace {

using testing::AllOf;
using testing::HasSubstr;
constexpr DType i32 = DType::int32;

TEST(Execution, LanesLeaveNestedLoopsOnTheirOwn) {
    Sketch k(45);
    const BufferRef out = k.tensor("out", i32, {45});
    const BufferRef sum = registers("sum", i32, 1);
    const Var i = make_index("i", 64);
    const Var j = make_index("j", 3);
    const auto add = [&](const Expr& value) { return put(1, at(sum), get(at(sum)) + value); };
    const Statement leave = line(2, thread::Break{});
    const Statement inner =
        loop(j, integer(3), {when(equal(use(j) - (k.tid % 4), 0), {leave}), add(integer(100))});
    EXPECT_EQ(k.run({line(1, thread::Declare{sum}), put(1, at(sum), integer(0)),
                     loop(i, k.tid % 9,
                          {when(equal(k.tid % 2, 0), {when(equal(use(i), 5), {leave}), add(use(i))}, {inner}),
                           add(integer(10000))}),
                     put(3, at(out, k.tid), get(at(sum)))}),
              Faults{});
    EXPECT_EQ(k.values(out), tabulate(45, [](int thread) {
                  int total = 0;
                  for (int step = 0; step < thread % 9 && (thread % 2 != 0 || step != 5); ++step) {
                      total += 10000 + (thread % 2 == 0 ? step : 100 * (thread % 4));
                  }
                  return total;
              }));
}

TEST(Execution, WhileRereadsItsConditionAndForCountsDown) {
    Sketch k(32);
    const BufferRef out = k.tensor("out", i32, {32});
    const Address own = at(out, k.tid);
    const Var i = make_variable("i", i32);
    EXPECT_EQ(k.run({line(1, thread::While{less(get(own), k.tid), {put(2, own, get(own) + 4)}}),
                     line(3, thread::For{i, k.tid, integer(27), -2, false, {put(4, own, get(own) + 1000)}})}),
              Faults{});
    EXPECT_EQ(k.values(out),
              tabulate(32, [](int t) { return round_up(t, 4) + (t > 27 ? 1000 * ((t - 26) / 2) : 0); }));
}

TEST(Execution, DivisionByAPowerOfTwoRoundsDown) {
    Sketch k(32);
    const BufferRef in = k.counting("in", i32, {32});
    const BufferRef out = k.tensor("out", i32, {32});
    const Expr value = get(at(in, k.tid)) - 20;
    EXPECT_EQ(k.run({put(1, at(out, k.tid), (value / 8 * 100) + (value % 8))}), Faults{});
    EXPECT_EQ(k.values(out),
              tabulate(32, [](int t) { return (floor_div(t - 19, 8) * 100) + floor_mod(t - 19, 8); }));
}

TEST(Execution, AGuardedLoadIsMadeOnlyByTheLanesThatChooseIt) {
    Sketch k(64);
    const BufferRef in = k.counting("in", DType::float16, {20});
    const BufferRef out = k.tensor("out", DType::float32, {64});
    const Expr element = get(at(in, k.tid));
    const Expr large = both(less(k.tid, 20), less(integer(10, DType::float16), element));
    EXPECT_EQ(k.run({put(1, at(out, k.tid), select(large, element, integer(-1, DType::float16)))}), Faults{});
    EXPECT_EQ(k.values(out), tabulate(64, [](int t) { return t >= 10 && t < 20 ? t + 1 : -1; }));
}

TEST(Execution, RegistersArePackedAndOnChipMemoryStartsAsPoison) {
    Sketch k(1);
    const BufferRef out = k.tensor("out", DType::uint8, {4});
    const BufferRef nibbles = registers("nibbles", DType::int4, 4);
    const BufferRef tile = k.shared("tile", DType::uint8, 4);
    EXPECT_EQ(k.run({line(1, thread::Declare{nibbles}), put(2, at(nibbles, 0), integer(-2)),
                     put(2, at(nibbles, 1), integer(3)), line(3, thread::Move{at(out), at(nibbles), 2}),
                     put(4, at(out, 2), get(at(tile))), put(5, at(out, 3), cast(get(at(nibbles)), i32) + 9)}),
              Faults{});
    EXPECT_EQ(k.values(out), (std::vector<double>{0x3E, 0xFF, 0xFF, 7}));
}

TEST(Execution, ShufflesFollowThePtxRulesAtTheWarpsEnds) {
    const std::vector<std::pair<ShuffleMode, int (*)(int)>> cases{
        {ShuffleMode::index, [](int) { return 3; }},
        {ShuffleMode::up, [](int lane) { return lane < 3 ? lane : lane - 3; }},
        {ShuffleMode::down, [](int lane) { return lane > 28 ? lane : lane + 3; }},
        {ShuffleMode::butterfly, [](int lane) { return lane ^ 3; }}};
    for (const auto& [mode, source] : cases) {
        Sketch k(32);
        const BufferRef out = k.tensor("out", i32, {32});
        const Var got = make_variable("got", i32);
        EXPECT_EQ(
            k.run({line(1, thread::Shuffle{mode, got, k.tid, integer(3)}), put(2, at(out, k.tid), use(got))}),
            Faults{});
        EXPECT_EQ(k.values(out), tabulate(32, source));
    }
}

TEST(Execution, AtomicsHandOutEachTicketOnceAndDoNotRace) {
    Sketch k(64, 3);
    const BufferRef counter = k.tensor("counter", i32, {1});
    const BufferRef out = k.tensor("out", i32, {192});
    const Var ticket = make_variable("ticket", i32);
    const Statement draw = line(1, thread::Atomic{AtomicOp::add, at(counter), integer(1), ticket});
    EXPECT_EQ(k.run({draw, put(2, at(out, use(ticket)), use(ticket))}), Faults{});
    EXPECT_EQ(k.values(out), tabulate(192, [](int index) { return index; }));
    EXPECT_EQ(k.run({draw, when(equal(get(at(counter)), 0), {})}), Faults{"race@1"});
}

TEST(Execution, AnOverrunOrAMisalignedMoveStopsTheRun) {
    Sketch k(64);
    const BufferRef out = k.tensor("out", i32, {512});
    const BufferRef staged = k.shared("staged", i32, 64);
    EXPECT_EQ(k.run({put(7, at(out, k.tid), get(at(staged, k.tid + 1)))}), Faults{"out-of-bounds@7"});
    EXPECT_THAT(k.message(), HasSubstr("`staged` has 64 elements, but thread 63 reads element 64"));
    EXPECT_FALSE(k.result.finished);
    EXPECT_EQ(k.run({put(7, at(out, k.tid - 1), k.tid)}), Faults{"out-of-bounds@7"});
    EXPECT_EQ(k.run({line(8, thread::Move{at(out, k.tid * 6), at(staged), 16})}), Faults{"out-of-bounds@8"});
    EXPECT_THAT(k.message(), AllOf(HasSubstr("multiple of 16 bytes"), HasSubstr("thread 1 ")));
    EXPECT_EQ(k.run({line(8, thread::Move{at(out, k.tid * 8), at(staged), 16})}), Faults{});
}

TEST(Execution, AnEndlessLoopTimesOutAndALongOneCanBeCancelled) {
    Sketch k(32, 4);
    k.options.while_budget = 10000;
    EXPECT_EQ(k.run({line(5, thread::While{less(k.tid + k.bid, 2), {}})}), Faults{"timeout@5"});
    EXPECT_THAT(k.message(), HasSubstr("threads 0-1 in block 0"));
    k.options.progress.cancelled = [] { return true; };
    EXPECT_THROW(k.run({loop(make_variable("i", i32), integer(2000000000), {})}), Cancelled);
}

TEST(Execution, ChosenBlocksAloneRunAndWritersAreRecorded) {
    Sketch k(32, 5);
    const BufferRef out = k.tensor("out", i32, {160});
    double progress = 0;
    k.options = {.blocks = std::vector<int64_t>{1, 4}, .record_writers = true};
    k.options.progress.advanced = [&](const Message&, double fraction) { progress = fraction; };
    EXPECT_EQ(k.run({put(9, at(out, (k.bid * 32) + (integer(31) - k.tid)), k.bid)}), Faults{});
    EXPECT_EQ(k.values(out), tabulate(160, [](int index) { return index / 32 % 3 == 1 ? index / 32 : 0; }));
    EXPECT_EQ(k.result.blocks_run, 2);
    EXPECT_EQ(progress, 1);
    const Writer writer = k.result.writers[0][130];
    EXPECT_EQ(std::tuple(writer.block, writer.thread, writer.line), std::tuple(4, 29, 9));
    EXPECT_EQ(k.result.writers[0][0].block, -1);
}

TEST(Races, LanesOfOneWarpNeedABarrierToo) {
    Sketch k(32);
    const BufferRef out = k.tensor("out", i32, {32});
    const BufferRef tile = k.shared("tile", i32, 32);
    const Statement write = put(3, at(tile, k.tid), k.tid);
    const Statement read = put(4, at(out, k.tid), get(at(tile, integer(31) - k.tid)));
    EXPECT_EQ(k.run({write, k.sync(), read}), Faults{});
    EXPECT_EQ(k.run({write, read}), Faults{"race@4"});
    EXPECT_TRUE(k.result.finished);
    EXPECT_THAT(k.message(),
                AllOf(HasSubstr("byte 124 of `tile`, which holds `tile[31]`"),
                      HasSubstr("thread 31 writes it on line 3"), HasSubstr("thread 0 reads it on line 4")));
    EXPECT_EQ(k.run({write, k.sync(), read, put(5, at(tile, k.tid), integer(0))}), Faults{"race@5"});
}

TEST(Races, EveryEarlierReaderCountsNotOnlyTheLast) {
    Sketch k(96);
    const BufferRef out = k.tensor("out", i32, {96});
    const BufferRef tile = k.shared("tile", i32, 4);
    const auto overwrite_after = [&](ThreadRange synced) {
        return k.run({put(1, at(out, k.tid), get(at(tile))),
                      when(less(integer(synced.first - 1), k.tid), {line(2, thread::Barrier{1, synced})}),
                      when(equal(k.tid, 95), {put(3, at(tile), integer(1))})});
    };
    EXPECT_EQ(overwrite_after({0, 96}), Faults{});
    EXPECT_EQ(overwrite_after({32, 64}), Faults{"race@3"});
}

TEST(Races, StoresOfOneValueAreAllowed) {
    Sketch k(128, 2);
    const BufferRef out = k.tensor("out", i32, {64});
    EXPECT_EQ(k.run({put(2, at(out, k.tid / 2), k.tid / 2)}), Faults{});
    EXPECT_EQ(k.run({put(2, at(out, k.tid / 2), k.tid)}), Faults{"race@2"});
    EXPECT_THAT(k.message(), AllOf(HasSubstr("`out[0]`"), HasSubstr("thread 0 "), HasSubstr("thread 1 ")));
}

TEST(Races, AStoreOfAnotherValueRacesWithEachOfTheEqualOnes) {
    Sketch k(64);
    const BufferRef tile = k.shared("tile", i32, 1);
    const Statement store = put(1, at(tile), integer(7));
    const Statement last = when(equal(k.tid, 63), {put(3, at(tile), integer(8))});
    const Statement second_warp_syncs =
        when(less(integer(31), k.tid), {line(2, thread::Barrier{1, {32, 32}})});
    EXPECT_EQ(k.run({store, k.sync(), last}), Faults{});
    EXPECT_EQ(k.run({store, second_warp_syncs, last}), Faults{"race@3"});
}

TEST(Races, AStoreOfTheSameValueMustFollowWhatTheFirstOneFollowed) {
    Sketch k(32);
    const BufferRef out = k.tensor("out", i32, {1});
    const BufferRef flag = k.tensor("flag", i32, {1});
    const Statement first_reads = when(equal(k.tid, 0), {put(1, at(out), get(at(flag)))});
    EXPECT_EQ(k.run({first_reads, k.sync(), put(2, at(flag), integer(7))}), Faults{});
    EXPECT_EQ(k.run({first_reads, put(2, at(flag), integer(8))}), Faults{"race@2"});
}

TEST(Races, BlocksAreNeverOrderedAndTheReportDoesNotDependOnTheHost) {
    std::vector<std::string> messages;
    for (const int workers : {1, 4}) {
        Sketch k(64, 16);
        k.options.workers = workers;
        const BufferRef out = k.tensor("out", i32, {16, 65});
        const Address own = at(out, (k.bid * 63) + k.tid);
        EXPECT_EQ(k.run({k.sync(), put(6, own, get(own) + 1), k.sync()}), Faults{"race@6"});
        EXPECT_EQ(k.values(out)[63], 2);
        EXPECT_EQ(k.values(out)[64], 1);
        messages.push_back(k.message());
    }
    EXPECT_THAT(messages[0], AllOf(HasSubstr("`out[0, 63]`"), HasSubstr("thread 63 in block 0"),
                                   HasSubstr("thread 0 in block 1")));
    EXPECT_EQ(messages[0], messages[1]);
}

TEST(Races, TwoLanesInOneByteLoseANibbleUnlessTheStoreIsAtomic) {
    for (const bool atomic : {false, true}) {
        Sketch k(32);
        const BufferRef out = k.tensor("out", DType::uint4, {32});
        const Faults faults =
            k.run({line(4, thread::Store{at(out, k.tid), integer(9, DType::uint4), atomic})});
        EXPECT_EQ(faults, atomic ? Faults{} : Faults{"race@4"});
        EXPECT_EQ(k.values(out), tabulate(32, [&](int index) { return atomic || index % 2 == 1 ? 9 : 0; }));
        EXPECT_EQ(k.message().find("`out[0]`, `out[1]`") != std::string::npos, !atomic);
    }
}

TEST(Races, AreFoundByTheByteAcrossWidthsAndOverlappingBuffers) {
    Sketch k(2);
    const BufferRef in = k.counting("in", i32, {4});
    const BufferRef wide = k.shared("wide", i32, 8, 0);
    const BufferRef narrow = k.shared("narrow", DType::uint8, 32, 0);
    const auto touch_byte = [&](int byte) {
        return k.run({when(equal(k.tid, 0), {line(1, thread::Move{at(wide), at(in), 16})},
                           {put(2, at(narrow, byte), integer(99))})});
    };
    EXPECT_EQ(touch_byte(16), Faults{});
    EXPECT_EQ(touch_byte(15), Faults{"race@2"});
    EXPECT_THAT(k.message(), HasSubstr("`narrow[15]`, whose memory is also `wide[3]`"));
}

TEST(Races, NameASwizzledElementByTheUsersCoordinates) {
    Sketch k(2);
    const BufferRef tile = k.shared("tile", i32, 32);
    const Var row = make_index("row", 4);
    const Var column = make_index("column", 4);
    thread::SharedAllocation& allocation = k.kernel.shared.back();
    allocation.shape = {4, 4};
    allocation.coordinates = {row, column};
    allocation.index = (use(row) * 4) + binary(Op::bit_xor, use(row), use(column));
    allocation.stages = 2;
    EXPECT_EQ(k.run({put(1, at(tile, 16 + 13), k.tid)}), Faults{"race@1"});
    EXPECT_THAT(k.message(), HasSubstr("`tile[3, 2]` in stage 1"));
}

}  // namespace
}  // namespace warpglass::sketches
