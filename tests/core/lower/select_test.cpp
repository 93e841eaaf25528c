#include "core/lower/layouts/passes.h"
#include "core/lower/select/passes.h"
#include "tests/core/lower/lowered.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

std::string program(const std::string& body) {
    return R"(
    A: global float16[64, 64]
    Odd: global float16[64, 66]
    Wide: global float32[64, 64]
    with kernel(1, 1, 1, threads=128) as (_, _, _):
        a: shared float16[64, 64]
        f: fragment float32[64, 64]
        g: fragment float32[64, 64]
        top: fragment float32[64]
        )" +
           body;
}

TEST(Select, AGemmTakesTheBestFamilyThatItsTargetHas) {
    const auto chosen = [](Arch arch) { return Lowered(program("gemm(a, a.T, f)"), arch).laid_out().body(); };
    EXPECT_THAT(chosen(Arch::sm_80), HasSubstr("by 4 x mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"));
    EXPECT_THAT(
        chosen(Arch::sm_90a),
        HasSubstr("by 4 x wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 on threads 0 to 127 as 1 x 1"));
    EXPECT_THAT(chosen(Arch::sm_100a), HasSubstr("by 4 x tcgen05.mma"));
}

TEST(Select, APolicyThatCannotBeFollowedIsTold) {
    const auto said = [](const std::string& gemm, Arch arch, const std::string& threads) {
        std::string text = program(gemm);
        text.replace(text.find("128"), 3, threads);
        return Lowered(text, arch).after({choose_fragment_holders, select_multiplies}).said();
    };
    const std::string by_rows = "gemm(a, a.T, f, policy=full_row)";
    EXPECT_THAT(said(by_rows, Arch::sm_90a, "256"),
                says("`FullRow` is not followed: 64 rows do not divide among 2 warpgroups that take 64"));
    EXPECT_THAT(said(by_rows, Arch::sm_80, "256"),
                says("8 warps that take 16 at a time, so 2 of them share"));
    EXPECT_THAT(said("gemm(a, a.T, f, policy=full_column)", Arch::sm_80, "512"),
                says("`FullCol` is not followed: 64 columns do not divide among 16 warps that take 8"));
    EXPECT_THAT(said(by_rows, Arch::sm_80, "128"), testing::Not(says("not followed")));
    EXPECT_THAT(said("gemm(a, a.T, f)", Arch::sm_80, "256"), testing::Not(says("not followed")));
}

TEST(Select, ALoadTakesTmaThenCpAsyncThenTheThreads) {
    Lowered lowered(program(R"(copy(A, a)
        copy(Odd[0 :+ 64, 0 :+ 64], a)
        copy(Wide, a))"));
    EXPECT_EQ(
        lowered.after({choose_fragment_holders, select_multiplies, assign_layouts, select_copies}).body(), R"(
    copy(A, a) by TMA in boxes of 64 x 64
    copy(Odd[0 :+ 64, 0 :+ 64], a) by cp.async in pieces of 4
    copy(Wide, a))");
    EXPECT_THAT(lowered.said(), testing::AllOf(says("a row of `Odd` has 66"), says("it cannot convert")));
}

TEST(Select, AFragmentThatIsUpdatedAtomicallyLeavesTheRegisters) {
    Lowered lowered(program(R"(fill(g, float32(0))
        for i, j in parallel(64, 64):
            atomic_add(f[i, 0], g[i, j]))"));
    lowered.after({choose_fragment_holders});
    EXPECT_FALSE(lowered.storage("f").holders);
    EXPECT_EQ(lowered.storage("g").holders, (ThreadRange{0, 128}));
}

TEST(Layouts, AnAccumulatorsLayoutSpreadsToWhatMeetsIt) {
    const Lowered lowered = Lowered(program(R"(gemm(a, a.T, f)
        copy(f, g))"))
                                .laid_out();
    // PTX manual, "Matrix fragments for wgmma.mma_async": thread 5 starts at row 1, column 2.
    EXPECT_EQ(element_at(lowered.storage("g").registers.value(), {5, 0}), 64 + 2);
    EXPECT_EQ(lowered.storage("a").memory.value().swizzle_bytes(), 128);
}

TEST(Layouts, AFragmentInOtherThreadsPassesThroughSharedMemory) {
    EXPECT_EQ(Lowered(program(R"(gemm(a, a.T, f)
        gemm(a, a.T, g)
        for i, j in parallel(64, 64):
            g[i, j] = f[j, i])"))
                  .laid_out()
                  .outline(),
              R"(
    gemm(a, a.T, f)
    gemm(a, a.T, g)
    in sequence:
        new f_exchange: shared float32[64, 64]
        convert_layout(f, f_exchange)
        for i, j in parallel(64, 64):
            g[i, j] = f_exchange[j, i])");
}

TEST(Layouts, AReductionAcrossWarpsGetsAnExchange) {
    EXPECT_EQ(Lowered(program(R"(gemm(a, a.T, f)
        reduce_max(f, top, axis=0))"))
                  .laid_out()
                  .outline(),
              R"(
    gemm(a, a.T, f)
    in sequence:
        new top_partial: fragment float32[1, 64]
        new top_partial_exchange: shared float32[256]
        reduce_max(f, top_partial, axis=0, exchange=top_partial_exchange)
        for i in parallel(64):
            top[i] = top_partial[0, i])");
}

TEST(Layouts, OnlyALoopThatIndexesRegistersIsUnrolled) {
    EXPECT_EQ(Lowered(program(R"(for row in range(0, 64):
            fill(f[row, 0 :+ 64], float32(0))
        for row in range(0, 64):
            fill(a[row, 0 :+ 64], float16(0)))"))
                  .laid_out()
                  .outline(),
              R"(
    for row in unroll(0, 64):
        fill(f[row, 0 :+ 64], float32(0))
    for row in range(0, 64):
        fill(a[row, 0 :+ 64], float16(0)))");
}

}  // namespace
}  // namespace warpglass
