#include <fmt/core.h>

#include "core/lower/schedule/passes.h"
#include "tests/core/lower/lowered.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

Lowered scheduled(const std::string& text) {
    return Lowered(text).laid_out().after({assign_stages, partition_warps, open_rings, schedule_loops});
}

// The first gemm is on line 14, and `between` on line 17.
std::string two_gemms(const std::string& between = "", const std::string& values = "v", int width = 64) {
    return fmt::format(R"(
    X: global float16[1024, 256]
    with kernel(1, 1, 1, threads=128) as (_, _, _):
        q: shared float16[64, {2}]
        k: shared float16[64, {2}]
        v: shared float16[64, {2}]
        s: fragment float32[64, 64]
        p: fragment float16[64, 64]
        out: fragment float32[64, {2}]
        spare: fragment float32[64, {2}]
        for i in range(0, 16) with stages=2:
            {3}
            copy(X[i * 64 :+ 64, 0 :+ {2}], k)
            gemm(q, k.T, s, clear=True)
            for r, c in parallel(64, 64):
                s[r, c] = exp2(s[r, c])
            {0}
            copy(s, p)
            gemm(p, {1}, out))",
                       between, values, width,
                       values == "v" ? fmt::format("copy(X[i * 64 :+ 64, 0 :+ {}], v)", width) : "");
}

TEST(LoopScheduler, ASecondGemmIsDeferredAndTheProducerLoadsForItLast) {
    const Lowered lowered = scheduled(two_gemms());
    EXPECT_THAT(lowered.outline(), HasSubstr(R"(
            acquire(k_ring)
            start_load(X[i * 64 :+ 64, 0 :+ 64], k, k_ring)
            acquire(v_ring)
            start_load(X[i * 64 :+ 64, 0 :+ 64], v, v_ring))"));
    EXPECT_THAT(lowered.outline(), testing::EndsWith(R"(
            acquire(k_ring)
            start_gemm(q, k.T, s, clear=True)
            @lag(1) acquire(v_ring)
            @lag(1) start_gemm(p, v, out)
            wait_for_gemms(pending=1, frees=(s))
            release(k_ring)
            for r, c in parallel(64, 64):
                s[r, c] = exp2(s[r, c])
            reacquire(v_ring)
            wait_for_gemms(pending=0, frees=(out, p))
            @lag(1) release(v_ring)
            copy(s, p))"));
    EXPECT_THAT(lowered.said(), says("It stays in flight during line 15."));
}

TEST(LoopScheduler, WhatStopsTheOverlapIsNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {two_gemms("", "k"),
         "It cannot be deferred to the next iteration: both iterations would hold a stage of `k`"},
        {two_gemms("", "k"), "The threads wait for it: line 15 needs `s`"},
        {two_gemms("sync_threads()"), "line 17 waits, prints or leaves the loop"},
        {two_gemms("if i == 3:\n                gemm(q, q.T, s)"), "line 17 has a gemm under a condition"},
        {two_gemms("for r, c in parallel(64, 192):\n                spare[r, c] = exp2(spare[r, c])", "v",
                   192),
         "registers a thread, and there are 255"},
        {gemm_program("1, 1, 1", 2), "with so few and small stages"},
        {gemm_program("1, 1, 1", 4, "fill(acc, float32(0))"), "line 13 needs `acc`"}};
    for (const auto& [text, reason] : cases) {
        const Lowered lowered = scheduled(text);
        EXPECT_THAT(lowered.said(), says(reason));
        EXPECT_THAT(lowered.outline(), testing::Not(HasSubstr("start_gemm"))) << reason;
    }
}

TEST(LoopScheduler, AGemmThatNeedsAValueOfItsOwnIterationIsNotDeferred) {
    std::string text = two_gemms("first: float16 = q[0, 0]\n            q[0, 0] = first");
    text.replace(text.rfind("out)"), 4, "out, clear=first < float16(0))");
    EXPECT_THAT(scheduled(text).said(), says("`first` would no longer have its value"));
}

TEST(LoopScheduler, WorkThatNeedsNoMultiplyRunsBesideIt) {
    EXPECT_THAT(
        scheduled(gemm_program("1, 1, 1", 4,
                               "for i, j in parallel(64, 64):\n                C[k * 64 + i, j] = a[i, j]"))
            .outline(),
        HasSubstr(R"(
            start_gemm(a, b.T, acc)
            for i, j in parallel(64, 64):
                C[k * 64 + i, j] = a[i, j]
            reacquire(b_ring)
            wait_for_gemms(pending=0, frees=(acc)))"));
}

TEST(LoopScheduler, ACounterBesideAGemmLeavesItInFlight) {
    EXPECT_THAT(scheduled(gemm_program("1, 1, 1", 4, "C[0, 0] = C[0, 0] + float16(1)")).outline(),
                HasSubstr("carrying multiplies"));
}

TEST(LoopScheduler, AWaitThatPassesAtOnceComesBeforeTheUseOfAnotherAccumulator) {
    EXPECT_THAT(
        scheduled(
            two_gemms("for r, c in parallel(64, 64):\n                out[r, c] = exp2(out[r, c])", "k"))
            .outline(),
        HasSubstr(R"(
            start_gemm(q, k.T, s, clear=True)
            wait_for_gemms(pending=1)
            for r, c in parallel(64, 64):
                out[r, c] = exp2(out[r, c]))"));
}

TEST(ScheduledIr, TouchingAnAccumulatorInFlightIsAnInternalError) {
    const auto program = [](const std::string& rest) {
        return R"(
    with kernel(1, 1, 1, threads=128) as (_, _, _):
        a: shared float16[64, 16]
        acc: fragment float32[64, 64]
        start_gemm(a, a.T, acc) by 1 x wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 on threads 0 to 127 as 1 x 1
        )" + rest;
    };
    EXPECT_NO_THROW(Lowered(program("wait_for_gemms(pending=0)\n        fill(acc, float32(0))")));
    EXPECT_THROW(Lowered(program("fill(acc, float32(0))\n        wait_for_gemms(pending=0)")), InternalError);
    EXPECT_THROW(Lowered(program("fill(a, float16(0))\n        wait_for_gemms(pending=0)")), InternalError);
    EXPECT_THROW(Lowered(program("wait_for_gemms(pending=1)")), InternalError);
}

}  // namespace
}  // namespace warpglass
