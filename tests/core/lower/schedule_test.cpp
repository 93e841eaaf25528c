#include "core/lower/schedule/passes.h"
#include "core/lower/sync/passes.h"
#include "tests/core/lower/lowered.h"

namespace warpglass {
namespace {

using testing::HasSubstr;
using testing::Not;

Lowered with_roles(const std::string& text, Arch arch = Arch::sm_90a, Rules rules = {}) {
    return Lowered(text, arch, rules)
        .laid_out()
        .after({assign_stages, partition_warps, schedule_tiles, open_rings});
}

TEST(Stages, ALoadIsIssuedAheadUnlessTheLoopNeedsItInPlace) {
    Lowered lowered =
        Lowered(gemm_program("1, 1, 1", 3, "B[0, 0] = float16(0)")).laid_out().after({assign_stages});
    EXPECT_THAT(lowered.outline(),
                testing::AllOf(HasSubstr("@lag(-2) copy(A["), Not(HasSubstr(") copy(B["))));
    EXPECT_EQ(lowered.storage("a").stages, 3);
    EXPECT_EQ(lowered.storage("b").stages, 1);
    EXPECT_THAT(lowered.said(), says("not issued ahead of its iteration: the loop also writes `B`"));
}

TEST(WarpPartition, TheProducerTakesTheLoadsAndTheirLoop) {
    EXPECT_EQ(Lowered(gemm_program()).laid_out().after({assign_stages, partition_warps}).outline(), R"(
    producer with registers=40:
        for k in range(0, 4):
            acquire(a_ring)
            start_load(A[y * 128 :+ 128, k * 64 :+ 64], a, a_ring)
            start_load(B[x * 128 :+ 128, k * 64 :+ 64], b, a_ring)
    consumer with registers=232:
        for k in range(0, 4) with stages=4:
            acquire(a_ring)
            gemm(a, b.T, acc)
            release(a_ring)
        copy(acc, C[y * 128 :+ 128, x * 128 :+ 128]))");
}

TEST(WarpPartition, AKernelThatOrdersItsOwnWorkIsLeftAloneAndToldSo) {
    const Lowered lowered = with_roles(gemm_program("1, 1, 1", 4, "proxy_fence()"));
    EXPECT_EQ(tile::roles_of(lowered.kernel()), nullptr);
    EXPECT_THAT(lowered.said(), says("No producer warpgroup is added: the kernel has roles, barriers"));
}

TEST(Schedule, EveryTargetWithTmaGetsAProducerPersistentBlocksAndTmaStores) {
    for (const Target& target : all_targets()) {
        std::string text = gemm_program("64, 64, 1", 2);
        text.replace(text.find("threads=256"), 11, "threads=128");
        Lowered lowered = with_roles(text, target.arch).after({schedule_loops, plan_epilogue});
        EXPECT_EQ(tile::roles_of(lowered.kernel()) != nullptr, target.has_tma) << target.name;
        EXPECT_EQ(lowered.kernel().is_persistent(), target.has_tma) << target.name;
        EXPECT_EQ(tile::any_statement(lowered.kernel().body, is_one_of<tile::AsyncStore>), target.has_tma)
            << target.name;
    }
}

TEST(TileScheduler, OneWaveIsNeitherPersistentNorPaired) {
    const Lowered lowered = with_roles(gemm_program("4, 4, 1"));
    EXPECT_FALSE(lowered.kernel().is_persistent());
    EXPECT_EQ(lowered.kernel().cluster_size, 1);
}

TEST(TileScheduler, NeighboursInManyWavesEachLoadHalfOfWhatBothNeed) {
    const Lowered lowered = with_roles(gemm_program("64, 64, 1"));
    EXPECT_TRUE(lowered.kernel().is_persistent());
    EXPECT_THAT(lowered.outline(), HasSubstr("start_load(A[y * 128 + cluster_rank * 64 :+ 64, k * 64 :+ 64], "
                                             "a[cluster_rank * 64 :+ 64, 0 :+ 64], a_ring, multicast)"));
    EXPECT_EQ(lowered.kernel().rings.at(0).empty->arrive_counts, std::vector(4, 2 * 256 / 32));
}

TEST(Rings, LoadsThatFollowOneAnotherShareAWait) {
    EXPECT_THAT(with_roles(gemm_program("1, 1, 1", 0), Arch::sm_80).outline(), testing::StartsWith(R"(
    for k in range(0, 4):
        in sequence:
            start_load(A[y * 128 :+ 128, k * 64 :+ 64], a, a_ring)
            start_load(B[x * 128 :+ 128, k * 64 :+ 64], b, a_ring)
            commit_loads(a_ring)
            wait_for_loads(a_ring, stage=0, round=0)
)"));
}

TEST(Expansion, LoadsThatAreIssuedAheadGetAPrologueAndAGuardedRefill) {
    EXPECT_THAT(with_roles(gemm_program("1, 1, 1", 3), Arch::sm_80).after({expand_loops}).outline(),
                testing::StartsWith(R"(
    for stage in unroll(0, 2):
        k_ahead: int32 = stage
        start_load(A[y * 128 :+ 128, k_ahead * 64 :+ 64], a, a_ring, stage=stage)
        start_load(B[x * 128 :+ 128, k_ahead * 64 :+ 64], b, a_ring, stage=stage)
        commit_loads(a_ring)
    for k in range(0, 4) with stages=3:
        trip: int32 = k
        stage: int32 = trip % 3
        wait_for_loads(a_ring, stage=stage, round=trip // 3)
        if k + 2 < 4:
            k_ahead: int32 = k + 2
            start_load(A[y * 128 :+ 128, k_ahead * 64 :+ 64], a, a_ring, stage=(trip + 2) % 3)
            start_load(B[x * 128 :+ 128, k_ahead * 64 :+ 64], b, a_ring, stage=(trip + 2) % 3)
        commit_loads(a_ring)
        in sequence:)"));
}

TEST(Expansion, ACarriedMultiplyReleasesItsStageOneIterationLate) {
    EXPECT_THAT(with_roles(gemm_program()).after({schedule_loops, expand_loops}).outline(), HasSubstr(R"(
            for k in range(0, 4) with stages=4:
                acquire(a_ring)
                start_gemm(a, b.T, acc)
                wait_for_gemms(pending=1)
                if 0 < k:
                    release(a_ring, earlier=1)
            wait_for_gemms(pending=0, frees=(acc))
            release(a_ring))"));
}

TEST(Expansion, ADeferredStatementComputesItsNamesAgain) {
    EXPECT_EQ(Lowered(R"(
    n: int32
    with kernel(1, 1, 1, threads=32) as (_, _, _):
        s: shared int32[2]
        for k in range(0, n, 2):
            twice: int32 = k * 2
            @lag(1) s[1] = twice
            s[0] = twice)")
                  .after({expand_loops})
                  .body(),
              R"(
    if 0 < n:
        for k in unroll(0, 1):
            twice: int32 = k * 2
            s[0] = twice
        for k in range(2, n, 2):
            k_behind: int32 = k - 2
            twice_behind: int32 = k_behind * 2
            twice: int32 = k * 2
            s[1] = twice_behind
            s[0] = twice
        k_last: int32 = (n - 1) // 2 * 2
        twice_last: int32 = k_last * 2
        s[1] = twice_last)");
}

TEST(Epilogue, WithAProducerAnAccumulatorLeavesInSlicesByTma) {
    EXPECT_THAT(with_roles(gemm_program()).after({plan_epilogue}).outline(), testing::EndsWith(R"(
            in sequence, with its own barriers:
                new acc_slices: shared float16[2, 128, 64]
                new acc_slice: fragment float16[128, 64]
                convert_layout(acc[0 :+ 128, 0 :+ 64], acc_slice)
                start_store(acc_slice, C[y * 128 :+ 128, x * 128 :+ 64], through=acc_slices[0], bands=2)
                new acc_slice: fragment float16[128, 64]
                convert_layout(acc[0 :+ 128, 64 :+ 64], acc_slice)
                start_store(acc_slice, C[y * 128 :+ 128, x * 128 + 64 :+ 64], through=acc_slices[1], bands=2)
                wait_for_stores(pending=0))"));
}

TEST(Epilogue, AStoreBeforeTheLoopDoesNotCountOnStagesThatAreAlreadyLoading) {
    std::string text = gemm_program("1, 1, 1", 7);
    text.insert(text.find("for k"), "copy(acc, Early)\n        ");
    text.insert(text.find("with kernel"), "Early: global float32[128, 128]\n    ");
    Lowered lowered = with_roles(text).after({plan_epilogue, expand_loops, allocate_shared_memory});
    EXPECT_THAT(lowered.outline(),
                testing::AllOf(HasSubstr("copy(acc, Early)"), HasSubstr("start_store(acc_slice, C[")));
    EXPECT_NO_THROW(check_shared_size(lowered.kernel(), lowered.context()));
}

TEST(Epilogue, WithoutOneItLeavesInWholeRowsThroughTheFreeStages) {
    EXPECT_THAT(with_roles(gemm_program(), Arch::sm_80).after({plan_epilogue}).outline(),
                testing::EndsWith(R"(
    in sequence:
        new acc_rows: shared float16[128, 128]
        copy(acc, acc_rows)
        copy(acc_rows, C[y * 128 :+ 128, x * 128 :+ 128]))"));
}

}  // namespace
}  // namespace warpglass
