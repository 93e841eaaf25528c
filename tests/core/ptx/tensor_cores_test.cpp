// Where tcgen05.mma finds its operands and leaves its sums (PTX manual, "Data Path Layout Organization").
#include <gmock/gmock.h>

#include "tests/core/ptx/kernel.h"

namespace warpglass::ptx {
namespace {

// `tile` is 64 rows of 16 bytes, and each byte has its row's number, plus 64 in the second block. %d0
// describes it, with the same chunk for both halves of the depth. Each thread gives column 3 of its lane.
Kernel multiplying(const std::string& multiply, int blocks = 1) {
    const std::string group = ".cta_group::" + std::to_string(blocks);
    return {
        .body =
            R"(shr.u32 %r2, %t, 2; mad.lo.u32 %r2, %b, 64, %r2; mul.lo.u32 %r2, %r2, 0x01010101; add.u32 %r3, %r2, 0x20202020;
        st.shared.b32 [%own], %r2; st.shared.b32 [%own+512], %r3; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [bar], 1;
        setp.lt.u32 %p2, %t, 32; @%p2 tcgen05.alloc.sync.aligned.shared::cta.b32)" +
            group + R"( [bar+8], 32;
        fence.proxy.async; barrier.cluster.arrive; barrier.cluster.wait; ld.shared.b32 %r1, [bar+8];
        mov.u32 %r2, tile; shr.u32 %r2, %r2, 4; mov.b64 %d0, {%r2, 0x4008}; setp.eq.and.u32 %p0, %b, 0, %p0;
        @%p0 tcgen05.mma)" +
            group + multiply + R"(;
        @%p0 tcgen05.commit.mbarrier::arrive::one.shared::cluster.multicast::cluster.b64)" +
            group + " [bar], " + std::to_string((2 * blocks) - 1) + R"(;
        wait: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra wait; shr.u32 %r4, %t, 5; mad.lo.u32 %r4, %r4, 0x200000, %r1;
        tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r0}, [%r4+3]; tcgen05.wait::ld.sync.aligned; st.global.b32 [%mine], %r0;
        bar.sync 0; @%p2 tcgen05.dealloc.sync.aligned.b32)" +
            group + " %r1, 32;",
        .threads = 128,
        .grid = {blocks, 1, 1},
        .cluster = {blocks, 1, 1}};
}

TEST(PtxTensorCores, StationaryMultiplyFoldsItsColumns) {
    expect_gives(multiplying(".ws.kind::i8 [%r1], %d0, %d0, 0x02100020, 0, 0"),
                 each_thread(128, [](uint32_t lane) { return 32 * (lane % 32) * ((lane / 32 * 16) + 3); }));
    expect_gives(multiplying(".ws.kind::i8 [%r1], %d0, %d0, 0x04100020, 0"),
                 each_thread(128, [](uint32_t lane) { return 32 * (lane % 64) * ((lane / 64 * 32) + 3); }));
    EXPECT_EQ(multiplying(".ws.kind::i8 [%r1], %d0, %d0, 0x04100020, 0, 0x100000000").run().faults,
              Faults{"unsupported@6"});
}

TEST(PtxTensorCores, BaseOffsetMeansNothingWithoutASwizzle) {
    const Kernel kernel = multiplying(".ws.kind::i8 [%r1], %d0, %d0, 0x04100020, 0");
    expect_gives(kernel.with("0x4008", "0x84008"),
                 each_thread(128, [](uint32_t lane) { return 32 * (lane % 64) * ((lane / 64 * 32) + 3); }));
    EXPECT_EQ(kernel.with("0x4008", "0xc0084008").run().faults, Faults{"unsupported@6"});
}

TEST(PtxTensorCores, PairWith64RowsEachFoldsThem) {
    expect_gives(multiplying(".kind::i8 [%r1], %d0, %d0, 0x08080020, 0", 2),
                 each_thread(256, [](uint32_t thread) {
                     return 32 * ((thread % 64) + (thread / 128 * 64)) * ((thread & 64) + 3);
                 }));
}

// With no stride, row r has the codes r % 8 and 0 in turns. The second half of each chunk is spoilt.
TEST(PtxTensorCores, Fp4IsPackedAtTheStartOfItsChunk) {
    const Kernel kernel =
        multiplying(".kind::f8f6f4 [%r1], %d0, %d0, 0x08021690, 0")
            .with("0x4008", "0x4000")
            .with("st.shared.b32 [%own], %r2;",
                  "and.b32 %r5, %t, 2; mad.lo.u32 %r2, %r5, 0x20202020, %r2; st.shared.b32 [%own], %r2;");
    expect_gives(kernel, each_thread(128, [](uint32_t lane) {
                     constexpr std::array<float, 8> values{0, 0.5, 1, 1.5, 2, 3, 4, 6};
                     return std::bit_cast<uint32_t>(16 * values.at(lane % 8) * 1.5F);
                 }));
}

}  // namespace
}  // namespace warpglass::ptx
