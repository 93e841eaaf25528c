// Divergence, barriers, asynchronous work and atomics: right kernels give their values, and each fault its
// line.
#include <gmock/gmock.h>

#include "tests/core/ptx/kernel.h"

namespace warpglass::ptx {
namespace {

using testing::HasSubstr;

TEST(PtxPaths, MeetAgainAfterALoopThatIsWrittenOutOfOrder) {
    expect_gives({R"(mov.b32 %r0, 0; bra loop;
        done: activemask.b32 %r1; add.u32 %r0, %r0, %r1; st.global.b32 [%mine], %r0; ret;
        loop: add.u32 %r0, %r0, 1; setp.gt.u32 %p0, %r0, %t; @%p0 bra done; bra loop;)"},
                 each_thread(32, [](uint32_t thread) { return thread; }));
}

TEST(PtxPaths, TakeTurnsAtALockWithinAWarp) {
    const Kernel kernel{
        R"(spin: atom.acquire.gpu.global.cas.b32 %r0, [%out+4], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra spin;
        ld.global.b32 %r1, [%out]; add.u32 %r1, %r1, %t; st.global.b32 [%out], %r1;
        st.release.gpu.global.b32 [%out+4], 0;)"};
    expect_gives(kernel, each_thread(1, [](uint32_t) { return 496; }));
    EXPECT_EQ(kernel.with("st.release", "st.relaxed").run().faults, Faults{"race@2"});
}

TEST(PtxPaths, MeetAtTwoWarpBarriersButNotAtTwoAlignedOnes) {
    const Kernel kernel{R"(st.shared.b32 [%own], %t; setp.lt.u32 %p0, %t, 16; @%p0 bra low;
        bar.warp.sync -1; ld.shared.b32 %r0, [%own+-64]; bra end;
        low: bar.warp.sync -1; ld.shared.b32 %r0, [%own+64];
        end: st.global.b32 [%mine], %r0;)"};
    const Numbers swapped = each_thread(32, [](uint32_t thread) { return thread ^ 16; });
    expect_gives(kernel, swapped);
    expect_gives(kernel.with("bar.warp.sync -1", "barrier.sync 0").with("bar.warp.sync -1", "barrier.sync 0"),
                 swapped);
    EXPECT_EQ(
        kernel.with("bar.warp.sync -1", "bar.sync 0").with("bar.warp.sync -1", "bar.sync 0").run().faults,
        Faults{"deadlock@2"});
}

TEST(PtxPaths, ABulkStoreClearsItsBytesAndCanRace) {
    const Kernel kernel{R"(st.shared.b32 [%own], 7; bar.sync 0; setp.eq.u32 %p0, %t, 0; mov.b64 %d0, 64;
        @%p0 st.bulk.weak.shared::cta [tile+8], %d0, 0; bar.sync 1;
        ld.shared.b32 %r0, [%own]; st.global.b32 [%mine], %r0;)"};
    expect_gives(kernel, each_thread(32, [](uint32_t thread) { return thread >= 2 && thread < 18 ? 0 : 7; }));
    EXPECT_EQ(kernel.with("bar.sync 1;", "").run().faults, Faults{"race@3"});
}

TEST(PtxPaths, AShuffleNeedsItsLanesInItsMaskAndAtOneStatement) {
    const Kernel kernel{R"(setp.lt.u32 %p0, %t, 16; @%p0 bra low;
        shfl.sync.idx.b32 %r0, %t, 19, 31, 0xffff0000; bra end;
        low: shfl.sync.idx.b32 %r0, %t, 3, 31, 0xffff;
        end: st.global.b32 [%mine], %r0;)"};
    expect_gives(kernel, each_thread(32, [](uint32_t thread) { return thread < 16 ? 3 : 19; }));
    EXPECT_THAT(kernel.with("0xffff;", "0xfff;").run().message, HasSubstr("undefined for thread 12"));
    EXPECT_EQ(kernel.with("0xffff0000", "-1").with("0xffff;", "-1;").run().faults, Faults{"unsupported@2"});
}

TEST(PtxPaths, BranchByIndexAndCall) {
    expect_gives({.body = R"(and.b32 %r1, %t, 1; list: .branchtargets even, odd; brx.idx %r1, list;
        odd: { .param .b32 x; .param .b32 y; st.param.b32 [x], %t; call (y), twice, (x); ld.param.b32 %r0, [y]; } bra end;
        even: mov.b32 %r0, 1;
        end: st.global.b32 [%mine], %r0;)",
                  .declarations = ".func (.param .b32 y) twice(.param .b32 x) { .reg .b32 v; ld.param.b32 v, "
                                  "[x]; add.u32 v, v, v; st.param.b32 [y], v; ret; }"},
                 each_thread(32, [](uint32_t thread) { return thread % 2 == 1 ? 2 * thread : 1; }));
}

TEST(PtxPaths, EndlessLoopTimesOut) {
    EXPECT_EQ(Kernel{"\nagain: bra again;"}.run(1000).faults, Faults{"timeout@2"});
}

TEST(PtxBarriers, DoNotWaitForThreadsThatHaveExited) {
    const Kernel kernel{.body = R"(st.shared.b32 [%own], %t; setp.ge.u32 %p0, %t, 20; @%p0 ret;
        bar.sync 0;
        ld.shared.b32 %r0, [%own+80]; st.global.b32 [%mine], %r0;)",
                        .threads = 64};
    expect_gives(kernel, each_thread(20, [](uint32_t thread) { return thread + 20; }));
    EXPECT_THAT(kernel.with("bar.sync 0;", "").run().message, HasSubstr("race on byte 80 of `tile`"));
    EXPECT_EQ(kernel.with("bar.sync 0;", "bar.sync 1, 96;").run().faults, Faults{"deadlock@2"});
}

TEST(PtxAddresses, AreCheckedAgainstTheirOwnVariable) {
    EXPECT_THAT(Kernel{"ld.shared.b32 %r0, [tile+1024];"}.run().message,
                HasSubstr("`tile` has 1024 bytes, but thread 0 reads bytes 1024 to 1027"));
    EXPECT_THAT(Kernel{"st.global.b32 [%mine+-4], 1;"}.run().message,
                HasSubstr("`Out` has 256 elements, but thread 0 writes element -1"));
    EXPECT_THAT(Kernel{"ld.global.b64 %d0, [%mine];"}.run().message,
                HasSubstr("multiple of 8 bytes, but that of thread 1"));
    EXPECT_THAT(Kernel{"mov.b64 %d0, 0; ld.b32 %r0, [%d0];"}.run().message,
                HasSubstr("0x0, which thread 0 uses, is in no tensor"));
}

TEST(PtxAddresses, ReadBeforeATensorsFirstWriteStillRaces) {
    const Kernel kernel{
        .body = "setp.eq.u32 %p0, %b, 0; @%p0 ld.global.b32 %r0, [%out];\n@!%p0 st.global.b32 [%out], 1;",
        .grid = {2, 1, 1}};
    EXPECT_EQ(kernel.run().faults, Faults{"race@2"});
}

TEST(PtxAddresses, BitwiseAtomicTouchesOnlyTheBytesThatItChanges) {
    const Kernel kernel{
        .body =
            "setp.eq.u32 %p0, %t, 0; @%p0 st.global.b8 [%out], 1;\n@!%p0 red.global.or.b32 [%out], 0x200;",
        .threads = 2};
    expect_gives(kernel, each_thread(1, [](uint32_t) { return 0x201; }));
    EXPECT_EQ(kernel.with("0x200", "0x202").run().faults, Faults{"race@2"});
}

TEST(PtxFences, OrderBlocksOnlyInPairsAndAtTheirScope) {
    const Kernel kernel{.body = R"(st.global.b32 [%mine], 7;
        fence.acq_rel.gpu; atom.global.add.u32 %r0, [%out+64], 1; membar.gl;
        setp.eq.u32 %p0, %r0, 1; @%p0 ld.global.b32 %r1, [%out];)",
                        .threads = 1,
                        .grid = {2, 1, 1}};
    EXPECT_EQ(kernel.run().faults, Faults{});
    EXPECT_EQ(kernel.with("fence.acq_rel.gpu;", "").run().faults, Faults{"race@3"});
    EXPECT_EQ(kernel.with("membar.gl;", "").run().faults, Faults{"race@3"});
    EXPECT_EQ(kernel.with("acq_rel.gpu", "acq_rel.cta").run().faults, Faults{"race@3"});
    EXPECT_EQ(kernel.with("membar.gl", "membar.cta").run().faults, Faults{"race@3"});
}

TEST(PtxCopies, FillWhatTheyDoNotReadWithZeros) {
    const Kernel kernel{R"(setp.eq.u32 %p0, %t, 0; @%p0 cp.async.cg.shared.global [tile], [%in+1008], 16, 8;
        cp.async.wait_all; bar.sync 0;
        setp.lt.u32 %p0, %t, 4; @%p0 ld.shared.b32 %r0, [%own]; @%p0 st.global.b32 [%mine], %r0;)"};
    expect_gives(kernel, each_thread(2, [](uint32_t thread) { return 252 + thread; }));
    EXPECT_EQ(kernel.with("cp.async.wait_all;", "").run().faults, Faults{"race@3"});
}

// The lanes that wait come first, so the one that loads must be let past them.
const Kernel tensor_load{
    R"(setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [bar], 1; bar.sync 0; @%p0 bra load;
    wait: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra wait;
    ld.shared.b32 %r0, [%own+128]; st.global.b32 [%mine], %r0; ret;
    load: mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;
    cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%map, {0, 3}], [bar];
    again: mbarrier.test_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra again; st.global.b32 [%mine], 128;)"};

TEST(PtxCopies, CompleteOnAnMbarrier) {
    const Numbers row = each_thread(32, [](uint32_t thread) { return 128 + thread; });
    expect_gives(tensor_load, row);
    expect_gives(tensor_load.with("bulk.tensor.2d", "bulk").with("[%map, {0, 3}]", "[%in+384], 256"), row);
    const Outcome starved = tensor_load.with("[bar], 256", "[bar], 512").run();
    EXPECT_THAT(starved.message, HasSubstr("`bar[0]` holds"));
    EXPECT_THAT(starved.message, HasSubstr("expects 256 more bytes"));
    EXPECT_EQ(tensor_load.with("[%map,", "[%in,").run().faults, Faults{"uninitialized@5"});
}

TEST(PtxCopies, SmallOnesCompleteOnAnMbarrierToo) {
    const Kernel kernel{
        R"(setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [bar], 32; bar.sync 0; mad.wide.u32 %d0, %t, 4, %in;
        cp.async.ca.shared.global [%own], [%d0], 4; cp.async.mbarrier.arrive.shared.b64 [bar]; mbarrier.arrive.shared.b64 %d1, [bar];
        wait: mbarrier.try_wait.shared.b64 %p1, [bar], %d1; @!%p1 bra wait; ld.shared.b32 %r0, [tile+28]; st.global.b32 [%mine], %r0;)"};
    expect_gives(kernel, each_thread(32, [](uint32_t) { return 7; }));
    EXPECT_EQ(kernel.with("cp.async.mbarrier.arrive.shared.b64 [bar];", "").run().faults, Faults{"race@3"});
}

TEST(PtxCopies, TestOfAnMbarrierMayFail) {
    expect_gives(
        {R"(mbarrier.init.shared.b64 [bar], 32; bar.sync 0; mbarrier.test_wait.parity.shared.b64 %p0, [bar], 0;
        mbarrier.arrive.shared.b64 %d0, [bar]; mbarrier.test_wait.shared.b64 %p1, [bar], %d0;
        selp.b32 %r0, 10, 20, %p0; selp.b32 %r1, 1, 2, %p1; add.u32 %r0, %r0, %r1; st.global.b32 [%mine], %r0;)"},
        each_thread(32, [](uint32_t) { return 21; }));
}

TEST(PtxCopies, NeedAProxyFenceOnEitherSideOfTheBarrier) {
    const Kernel kernel{
        R"(st.shared.b32 [%own], %t; fence.proxy.async; bar.sync 0; setp.ne.u32 %p0, %t, 0; @%p0 ret;
        cp.reduce.async.bulk.global.shared::cta.bulk_group.max.u32 [%out], [tile], 128;
        cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;)"};
    const Numbers threads = each_thread(32, [](uint32_t thread) { return thread; });
    expect_gives(kernel, threads);
    expect_gives(kernel.with("fence.proxy.async; bar.sync 0;", "bar.sync 0; fence.proxy.async;"), threads);
    expect_gives(kernel.with("cp.async.bulk.wait_group.read 0;", ""), threads);
    EXPECT_EQ(kernel.with("fence.proxy.async;", "").run().faults, Faults{"race@2"});
}

TEST(PtxClusters, ShareMemoryUntilTheirLastBarrier) {
    const Kernel kernel{
        .body =
            R"(mov.u32 %r1, %ctaid.y; st.shared.b32 [%own], %r1; barrier.cluster.arrive; barrier.cluster.wait;
        mov.u32 %r2, %cluster_ctarank; xor.b32 %r2, %r2, 1; mapa.shared::cluster.u32 %r3, %own, %r2; ld.shared::cluster.b32 %r0, [%r3];
        barrier.cluster.arrive.release; mad.wide.u32 %mine, %r1, 256, %mine; st.global.b32 [%mine], %r0; barrier.cluster.wait.acquire;)",
        .grid = {2, 4, 1},
        .cluster = {1, 2, 1}};
    expect_gives(kernel, each_thread(256, [](uint32_t word) { return (word / 64) ^ 1; }));
    EXPECT_THAT(kernel.with("barrier.cluster.wait.acquire;", "").run().message, HasSubstr("can end before"));
}

// B is all ones, and so is A, in registers.
TEST(PtxMultiplies, WgmmaIsUsedAfterItsWait) {
    const Kernel kernel{
        .body = R"(mov.b32 %r9, 0x3c003c00; st.shared.b32 [%own], %r9; fence.proxy.async; bar.sync 0;
        mov.u32 %r8, tile; shr.u32 %r8, %r8, 4; or.b32 %r8, %r8, 0x80000; mov.b64 %d0, {%r8, 8}; wgmma.fence.sync.aligned;
        wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r0, %r1, %r2, %r3}, {%r9, %r9, %r9, %r9}, %d0, 0, 1, -1, 0;
        wgmma.commit_group.sync.aligned; mov.b32 %r4, %r3; wgmma.wait_group.sync.aligned 0;
        st.global.b32 [%mine], %r4; st.shared.b32 [%own], 0;)",
        .threads = 128};
    expect_gives(kernel, each_thread(128, [](uint32_t) { return 0xc1800000; }));
    EXPECT_THAT(kernel.with("aligned 0;", "aligned 1;").run().message,
                HasSubstr("The result of the wgmma of line 3 is used"));
    EXPECT_EQ(kernel.with("wgmma.fence.sync.aligned;", "").run().faults, Faults{"race@3"});
}

TEST(PtxMultiplies, TensorMemoryKeepsWhatIsStored) {
    const Kernel kernel{
        R"(tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [tile], 32; ld.shared.b32 %r1, [tile];
        tcgen05.st.sync.aligned.16x32bx2.x1.b32 [%r1], 4, {%t}; tcgen05.wait::st.sync.aligned;
        tcgen05.ld.sync.aligned.16x32bx2.x1.b32 {%r0}, [%r1+4], 0; tcgen05.wait::ld.sync.aligned; st.global.b32 [%mine], %r0;
        tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r1, 32;)"};
    expect_gives(kernel, each_thread(32, [](uint32_t thread) { return thread | 16; }));
    EXPECT_EQ(kernel.with("[%r1+4]", "[%r1+32]").run().faults, Faults{"out-of-bounds@3"});
    EXPECT_THAT(kernel.with("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r1, 32;", "").run().message,
                HasSubstr("without releasing"));
}

// A and B are ones in e2m1, and the two scales along the depth are 2 and 1/2: 32 * 2 * 2 + 32 / 2 / 2 is 136.
TEST(PtxMultiplies, PairOfBlocksMultipliesWithScales) {
    const Kernel kernel{.body = R"(setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [bar], 1;
        tcgen05.alloc.cta_group::2.sync.aligned.shared::cta.b32 [bar+8], 32; ld.shared.b32 %r1, [bar+8];
        st.shared.b32 [%own], 0x22222222; st.shared.b32 [%own+128], 0x7e80; fence.proxy.async; barrier.cluster.arrive; barrier.cluster.wait;
        mov.u32 %r2, tile; shr.u32 %r2, %r2, 4; mov.b64 %d0, {%r2, 0x4000}; add.u64 %d1, %d0, 8; setp.eq.and.u32 %p0, %b, 0, %p0;
        @%p0 tcgen05.cp.cta_group::2.32x128b.warpx4 [%r1+16], %d1;
        @%p0 tcgen05.mma.cta_group::2.kind::mxf4.block_scale [%r1], %d0, %d0, 0x10840480, [%r1+16], [%r1+16], 0;
        @%p0 tcgen05.commit.cta_group::2.mbarrier::arrive::one.shared::cluster.multicast::cluster.b64 [bar], 3;
        wait: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra wait;
        tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r0}, [%r1+15]; tcgen05.wait::ld.sync.aligned; st.global.b32 [%mine], %r0;
        tcgen05.dealloc.cta_group::2.sync.aligned.b32 %r1, 32;)",
                        .grid = {2, 1, 1},
                        .cluster = {2, 1, 1}};
    expect_gives(kernel, each_thread(64, [](uint32_t) { return 0x43080000; }));
    EXPECT_THAT(kernel.with("[bar], 3", "[bar], 1").run().faults, testing::Contains("deadlock@8"));
}

TEST(PtxCalls, PrintAndAssert) {
    const Kernel kernel{
        .body = R"(.local .align 8 .b8 list[16]; st.local.b32 [list], %t; st.local.f64 [list+8], 0.5;
        { .param .b64 a; .param .b64 b; .param .b32 n; cvta.global.u64 %d0, text; cvta.local.u64 %d1, list;
          st.param.b64 [a], %d0; st.param.b64 [b], %d1; call (n), vprintf, (a, b); })",
        .threads = 2,
        .declarations =
            ".global .b8 text[] = {37, 100, 32, 37, 46, 50, 102, 10, 0};"
            ".extern .func (.param .b32 n) vprintf(.param .b64 a, .param .b64 b);"};
    EXPECT_THAT(kernel.run().printed, testing::ElementsAre("0 0.50", "1 0.50"));
    EXPECT_EQ(Kernel{"setp.eq.u32 %p0, %t, 3;\n@%p0 trap;"}.run().faults, Faults{"assertion@2"});
}

TEST(PtxTensorMemory, TwoWarpgroupsMayStoreTheSameValues) {
    const Kernel kernel{
        .body =
            R"(setp.lt.u32 %p0, %t, 32; @%p0 tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [tile], 32;
        bar.sync 0; ld.shared.b32 %r1, [tile]; and.b32 %r2, %t, 96; mad.lo.u32 %r3, %r2, 65536, %r1; and.b32 %r4, %t, 127;
        tcgen05.st.sync.aligned.32x32b.x1.b32 [%r3], {%r4}; tcgen05.wait::st.sync.aligned; bar.sync 0;
        tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r0}, [%r3]; tcgen05.wait::ld.sync.aligned; st.global.b32 [%mine], %r0;
        bar.sync 0; @%p0 tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r1, 32;)",
        .threads = 256};
    expect_gives(kernel, each_thread(256, [](uint32_t thread) { return thread % 128; }));
    EXPECT_EQ(kernel.with("{%r4}", "{%t}").run().faults, Faults{"race@3"});
}

}  // namespace
}  // namespace warpglass::ptx
