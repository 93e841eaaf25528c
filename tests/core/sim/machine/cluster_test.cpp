// Schedules, clusters, register budgets, printing and assertions.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/core/sim/machine/sketch.h"

namespace warpglass::sketches {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
constexpr DType i32 = DType::int32;

// Work item t is the author's block `blocks - 1 - t`.
Sketch backwards(int threads, int blocks, bool persistent) {
    Sketch k(threads, blocks);
    const Var turn = make_index("turn", blocks);
    k.kernel.tile_order = {
        turn, integer(blocks), {integer(blocks - 1) - use(turn), integer(0), integer(0)}, persistent};
    return k;
}

Statement each_work_item(Block body) {
    return line(0, thread::ForEachTile{std::move(body)});
}

TEST(WorkItems, AResidentBlockTakesSeveralAndKeepsItsRegisters) {
    for (const bool persistent : {false, true}) {
        Sketch k = backwards(1, 6, persistent);
        const BufferRef out = k.tensor("out", i32, {6});
        const BufferRef count = registers("count", i32, 1);
        const Block body{
            line(0, thread::Declare{count}), put(1, at(count), integer(0)),
            each_work_item({put(2, at(count), get(at(count)) + 1), put(3, at(out, k.bid), get(at(count)))})};
        EXPECT_EQ(k.run(body), Faults{});
        EXPECT_EQ(k.values(out), tabulate(6, [&](int block) { return persistent ? 3 - (block % 3) : 1; }));
        EXPECT_EQ(k.result.blocks_run, 6);
    }
}

TEST(WorkItems, SamplesAndRacesAreInTheAuthorsBlocks) {
    Sketch k = backwards(1, 3000, true);
    const BufferRef out = k.tensor("out", i32, {3000});
    k.options.blocks = {{0, 7}};
    EXPECT_EQ(k.run({each_work_item({put(3, at(out, k.bid), use(k.kernel.tile_order->tile))})}), Faults{});
    EXPECT_EQ(k.values(out),
              tabulate(3000, [](int block) { return block == 0 || block == 7 ? 2999 - block : 0; }));
    EXPECT_EQ(k.run({each_work_item({put(3, at(out), k.bid), k.sync()})}), Faults{"race@3"});
    EXPECT_THAT(k.message(), AllOf(HasSubstr("in block 7 writes"), HasSubstr("in block 0 writes")));
}

TEST(WorkItems, SharedMemoryIsReusedOnlyAfterABarrier) {
    Sketch k = backwards(64, 3, true);
    const BufferRef out = k.tensor("out", i32, {192});
    const BufferRef tile = k.shared("tile", i32, 64);
    const Statement write = put(2, at(tile, k.tid), k.bid);
    const Statement read = put(4, at(out, (k.bid * 64) + k.tid), get(at(tile, integer(63) - k.tid)));
    EXPECT_EQ(k.run({each_work_item({write, k.sync(), read, k.sync()})}), Faults{});
    EXPECT_EQ(k.values(out), tabulate(192, [](int index) { return index / 64; }));
    EXPECT_THAT(k.run({each_work_item({write, k.sync(), read})}), testing::SizeIs(1));
}

// Each block of a pair loads half of a tile for both, for every work item.
struct Pair {
    Sketch k = backwards(64, 6, true);
    BufferRef in = k.counting("in", i32, {192});
    BufferRef out = k.tensor("out", i32, {384});
    BufferRef tile = k.shared("tile", i32, 64);
    BufferRef full = k.barriers("full");
    BufferRef empty = k.barriers("empty");
    int map = k.tensor_map(in, {32});
    Statement meet = line(2, thread::ClusterBarrier{});

    Pair() {
        k.kernel.cluster_size = 2;
        k.kernel.cluster_rank = make_index("rank", 2);
    }

    Faults run(const Statement& first, bool frees_peer, const Statement& last) {
        const Expr rank = use(k.kernel.cluster_rank);
        const Expr pair = use(k.kernel.tile_order->tile) / 2;
        const Expr leads = equal(k.tid, 0);
        const thread::TensorCopy copy{map, {(pair * 64) + (rank * 32)}, at(tile, rank * 32), at(full), true};
        return k.run(
            {when(leads,
                  {line(1, thread::MbarrierInit{at(full), 1}), line(1, thread::MbarrierInit{at(empty), 2})}),
             first,
             each_work_item({when(leads, {line(3, thread::MbarrierWait{at(empty), pair + 1}),
                                          line(4, thread::MbarrierArrive{at(full), 256}), line(5, copy)}),
                             line(6, thread::MbarrierWait{at(full), pair}),
                             put(7, at(out, (k.bid * 64) + k.tid), get(at(tile, k.tid))),
                             line(7, thread::ProxyFence{}), k.sync(),
                             when(less(k.tid, 2),
                                  {line(8, thread::MbarrierArrive{.barrier = at(empty),
                                                                  .peer = frees_peer ? k.tid : rank})})}),
             last});
    }
};

TEST(Clusters, AMulticastLandsInEveryBlock) {
    Pair pair;
    EXPECT_EQ(pair.run(pair.meet, true, pair.meet), Faults{});
    EXPECT_EQ(pair.k.values(pair.out),
              tabulate(384, [](int index) { return ((2 - (index / 128)) * 64) + (index % 64) + 1; }));
}

TEST(Clusters, ASampleRunsItsWholeCluster) {
    Pair pair;
    pair.k.options.blocks = {{4}};
    EXPECT_EQ(pair.run(pair.meet, true, pair.meet), Faults{});
    EXPECT_EQ(pair.k.result.blocks_run, 1);
    EXPECT_EQ(pair.k.values(pair.out),
              tabulate(384, [](int index) { return index < 256 ? 0 : (index % 64) + 1; }));
}

TEST(Clusters, APeerMustBeReadyAndStillThere) {
    Pair pair;
    EXPECT_THAT(pair.run(pair.k.sync(), true, pair.meet), Contains("race@5")) << "before the peer's init";
    EXPECT_THAT(pair.run(pair.meet, false, pair.meet), Contains("race@5"))
        << "over what the peer still reads";
    EXPECT_EQ(pair.run(pair.meet, true, nothing()), Faults{"race@8"});
    EXPECT_THAT(pair.k.message(), HasSubstr("can end before"));
    EXPECT_EQ(pair.run(pair.meet, true, when(equal(use(pair.k.kernel.cluster_rank), 0), {pair.meet})),
              Faults{"deadlock@2"});
}

TEST(RegisterBudgets, OneGrowsOnlyByWhatOthersGiveUp) {
    Sketch k(384);
    const auto budgets = [&](int producer) {
        return when(less(k.tid, 256), {line(2, RegisterBudget{240, true})},
                    {line(3, RegisterBudget{producer, false})});
    };
    EXPECT_EQ(k.run({budgets(24)}), Faults{});
    EXPECT_EQ(k.run({budgets(40)}), Faults{"deadlock@2"});
    EXPECT_THAT(k.message(), HasSubstr("each thread has 168"));
}

TEST(HostCalls, LinesComeBlockByBlockUntilAnAssertionFails) {
    Sketch k(2, 3);
    const Statement print = line(2, Print{{"at ", ": ", ""}, {k.bid, cast(k.tid, DType::float16)}});
    EXPECT_EQ(k.run({print, line(3, Assert{less(k.bid + k.tid, 2), "too far"})}), Faults{"assertion@3"});
    EXPECT_EQ(k.message(), "This assertion fails in thread 1 in block 1: too far");
    EXPECT_THAT(k.result.printed, ElementsAre("at 0: 0", "at 0: 1", "at 1: 0", "at 1: 1"));
    EXPECT_EQ(k.run({line(4, ForeignCall{"helper"})}), Faults{"unsupported@4"});
}

TEST(Arithmetic, AMultiplyAddRoundsOnceAndAFlushedPowerHasNoSubnormals) {
    Sketch k(2);
    const BufferRef out = k.tensor("out", DType::float32, {4});
    const Expr side = cast(k.tid + 4097, DType::float32);
    const Expr product = operation(Op::multiply, {side, side});
    EXPECT_EQ(
        k.run({put(1, at(out, k.tid),
                   operation(Op::multiply_add, {side, side, operation(Op::negate, {product})})),
               put(2, at(out, k.tid + 2), operation(Op::flushed_exp2, {cast(k.tid - 127, DType::float32)}))}),
        Faults{});
    EXPECT_THAT(k.values(out), ElementsAre(1, 0, 0, 0x1p-126));
}

}  // namespace
}  // namespace warpglass::sketches
