#include "core/ir/tile_text.h"
#include "core/lower/normalize/passes.h"
#include "core/lower/normalize/variants.h"
#include "tests/core/lower/lowered.h"

namespace warpglass {
namespace {

std::string program(const std::string& body, const std::string& options = "") {
    return R"(
    A: global float32[256, 64]
    with kernel(1, 1, 1, threads=128)" +
           options + R"() as (_, _, _):
        s: shared float32[64, 64]
        f: fragment float32[64, 64]
        own: local float32[1]
        )" +
           body;
}

TEST(Normalize, AnAccessThatIsCertainToOverrunIsRefused) {
    EXPECT_THROW(Lowered(program("s[64, 0] = float32(1)")).after({check_overruns}), UserError);
    EXPECT_NO_THROW(Lowered(program("s[int32(A[0, 0]), 0] = float32(1)")).after({check_overruns}));
}

TEST(Normalize, ALoopThatOnlyLoadsABoxBecomesACopy) {
    EXPECT_EQ(Lowered(program(R"(for k in range(0, 4) with stages=2:
            for i, j in parallel(64, 64):
                s[i, j] = A[k * 64 + i, j])"))
                  .after({recognise_copies})
                  .body(),
              R"(
    for k in range(0, 4) with stages=2:
        copy(A[k * 64 :+ 64, 0 :+ 64], s))");
}

TEST(Normalize, AGuardSinksOntoStatementsThatPassDataBetweenThreads) {
    const Lowered lowered = Lowered(program(R"(if thread < 64:
            s[0, thread] = float32(1)
            own[0] = s[0, 63 - thread])"))
                                .after({sink_guards});
    EXPECT_EQ(lowered.body(), R"(
    guard: bool = thread < 64
    if guard:
        s[0, thread] = float32(1)
    if guard:
        own[0] = s[0, 63 - thread])");
}

TEST(Normalize, AStatementReadsBeforeAnyThreadWrites) {
    EXPECT_EQ(Lowered(program("s[0, thread % 64] = s[0, 63 - thread % 64]"))
                  .after({separate_reads_from_writes})
                  .body(),
              R"(
    s_before: float32 = s[0, 63 - thread % 64]
    s[0, thread % 64] = s_before)");
}

TEST(Normalize, OnlyASumThatALoopComesBackToIsFused) {
    const std::string text = program(R"(for k in range(0, 64):
            own[0] = own[0] + A[0, k] * A[1, k]
            s[0, k] = s[0, k] + A[0, k] * A[1, k])");
    EXPECT_EQ(Lowered(text).after({fuse_sums}).body(), R"(
    for k in range(0, 64):
        own[0] = multiply_add(A[0, k], A[1, k], own[0])
        s[0, k] = s[0, k] + A[0, k] * A[1, k])");
    EXPECT_EQ(Lowered(text, Arch::sm_90a, {.quick_maths = false}).after({fuse_sums}).body(),
              Lowered(text).body());
}

TEST(Normalize, AnExponentIsQuickOnlyWhereTheFileAsks) {
    const std::string body = R"(for i, j in parallel(64, 64):
            f[i, j] = exp2(f[i, j] * float32(2) + s[i, j]))";
    EXPECT_THAT(Lowered(program(body, ", fast_math=True")).after({quicken_exponents}).body(),
                testing::EndsWith("flushed_exp2(multiply_add(f[i, j], float32(2), s[i, j]))"));
    EXPECT_EQ(Lowered(program(body)).after({quicken_exponents}).body(), Lowered(program(body)).body());
}

TEST(Normalize, AMaskIsSkippedWhereItsWorstCornerPasses) {
    EXPECT_EQ(Lowered(program(R"(for k in range(0, 4):
            gemm(s, s.T, f)
            for i, j in parallel(64, 64):
                f[i, j] = select(k * 64 + j < 200, f[i, j], float32(0)))"))
                  .after({drop_masks})
                  .body(),
              R"(
    for k in range(0, 4):
        gemm(s, s.T, f)
        if k * 64 + 63 < 200:
            for i, j in parallel(64, 64):
                f[i, j] = f[i, j]
        else:
            for i, j in parallel(64, 64):
                f[i, j] = select(k * 64 + j < 200, f[i, j], float32(0)))");
}

TEST(Normalize, AViewOfAFragmentGetsRegistersOfItsOwn) {
    const Lowered lowered = Lowered(program(R"(flat: fragment float32[4096] view of f
        fill(f, float32(1))
        copy(flat[0 :+ 64], A[0, 0 :+ 64]))"))
                                .after({separate_fragment_views});
    EXPECT_EQ(lowered.kernel().buffers.back()->alias_of, nullptr);
    EXPECT_THAT(lowered.body(),
                testing::ContainsRegex(R"(fill\(f.*flat\[i\] = f\[i // 64, i % 64\].*copy\(flat)"));
}

TEST(Normalize, RegisterBudgetsThatWouldHangAreDropped) {
    Lowered lowered(program("raise_registers(232)"));
    EXPECT_THAT(lowered.after({review_register_budgets}).said(), says("The register budgets are not used"));
    EXPECT_TRUE(lowered.kernel().body.empty());
}

TEST(Normalize, ASizeThatBindsAtLaunchGivesAnAlignedVariantAndAGeneralOne) {
    const std::vector<LaunchVariant> variants = make_variants(tile::parse_program(R"(program test:
    A: global float16[64, K]
    K: int32
    with kernel(1, 1, 1, threads=128) as (_, _, _):
        a: shared float16[64, 64]
        copy(A[0 :+ 64, 0 :+ 64], a))"),
                                                              target_of(Arch::sm_80));
    ASSERT_EQ(variants.size(), 2U);
    EXPECT_EQ(to_text(variants[0].guard), "K % 8 == 0");
    EXPECT_EQ(variants[1].name, "general");
}

}  // namespace
}  // namespace warpglass
