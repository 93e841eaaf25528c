// However little memory the history of the tensors has, the same races are found.
#include <gmock/gmock.h>

#include "tests/core/sim/machine/sketch.h"

namespace warpglass::sketches {
namespace {

constexpr DType i32 = DType::int32;

class TensorHistory : public testing::TestWithParam<std::tuple<int, int64_t>> {
protected:
    void SetUp() override { std::tie(k.options.workers, k.options.history_bytes) = GetParam(); }

    Sketch k{64, 16};
    const BufferRef out = k.tensor("out", i32, {16, 4, 64});
    const Var row = make_index("row", 4);
    const Address own = at(out, (k.bid * 256) + (use(row) * 64) + k.tid);
    const Statement count = loop(row, integer(4), {put(1, own, get(own) + 1)});
};

TEST_P(TensorHistory, ClearsAThreadThatComesBackToItsOwnElements) {
    EXPECT_EQ(k.run({count, count, count}), Faults{});
    EXPECT_THAT(k.values(out), testing::Each(3));
}

TEST_P(TensorHistory, FindsARaceWithinABlockLongAfterTheFirstAccess) {
    const Statement neighbour =
        when(operation(Op::equal, {k.bid + k.tid, integer(78)}), {put(2, at(out, 15 * 256), integer(9))});
    EXPECT_EQ(k.run({count, neighbour}), Faults{"race@2"});
    EXPECT_THAT(k.message(), testing::HasSubstr("`out[15, 0, 0]`"));
    EXPECT_EQ(k.run({count, k.sync(), neighbour}), Faults{});
}

TEST_P(TensorHistory, FindsOneRaceBehindManyStoresOfTheSameValue) {
    const Statement all = loop(row, integer(4), {put(1, at(out, (use(row) * 1024) + k.tid), integer(5))});
    EXPECT_EQ(k.run({all}), Faults{});
    const Statement other =
        when(operation(Op::equal, {k.bid + k.tid, integer(78)}), {put(2, at(out, 3072 + 63), integer(6))});
    EXPECT_EQ(k.run({all, other}), Faults{"race@2"});
    EXPECT_THAT(k.message(), testing::HasSubstr("`out[12, 0, 63]`"));
}

INSTANTIATE_TEST_SUITE_P(Budgets, TensorHistory,
                         testing::Combine(testing::Values(1, 3), testing::Values(0, int64_t{1} << 20)));

}  // namespace
}  // namespace warpglass::sketches
