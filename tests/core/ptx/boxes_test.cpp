// Tensor maps and bulk copies: which words of `In` land where (PTX manual, "Tensors").
#include <gmock/gmock.h>

#include "tests/core/ptx/kernel.h"

namespace warpglass::ptx {
namespace {

using testing::HasSubstr;

// Gives the first 64 words of `tile`, which start as 7.
Kernel loading(const std::string& map, const std::string& copy, int bytes) {
    return {
        .body = R"(st.shared.b32 [%own], 7; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [bar], 1;
        fence.proxy.async; bar.sync 0; @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], )" +
                std::to_string(bytes) +
                "; @%p0 cp.async.bulk.tensor.shared::cluster.global.mbarrier::complete_tx::bytes." + copy +
                R"(;
        wait: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra wait;
        ld.shared.b32 %r0, [%own]; st.global.b32 [%mine], %r0;)",
        .threads = 64,
        .map = map};
}

// Every so many words of it.
Numbers sample(const Kernel& kernel, int step, int count) {
    const Outcome outcome = kernel.run();
    EXPECT_EQ(outcome.message, "");
    Numbers words;
    for (int word = 0; word < step * count; word += step) {
        words.push_back(outcome.out.at(word));
    }
    return words;
}

TEST(PtxBoxes, FollowTheirOwnShapeStridesAndSteps) {
    const std::string copy = "2d [tile], [%map, {4, 1}], [bar]";
    EXPECT_EQ(sample(loading(R"("box": [2, 4], "shape": [3, 6], "strides": [64, 1])", copy, 32), 1, 9),
              (Numbers{68, 69, 0, 0, 132, 133, 0, 0, 7}));
    EXPECT_EQ(sample(loading(R"("box": [5, 4], "steps": [2, 1])", copy, 48), 4, 4),
              (Numbers{36, 100, 164, 7}));
    EXPECT_THAT(loading(R"("box": [2, 4], "shape": [5, 6], "strides": [64, 1])", copy, 32).run().message,
                HasSubstr("spans 262 elements, and the tensor has 256"));
}

TEST(PtxBoxes, FillWithNanRoundAndPad) {
    EXPECT_EQ(
        sample(loading(R"("box": [2, 4], "fill": "nan")", "2d [tile], [%map, {0, 7}], [bar]", 32), 4, 2),
        (Numbers{224, 0x7ff77ff7}));
    const Kernel rounding =
        loading(R"("box": [1, 4], "format": "tfloat32")", "2d [tile], [%map, {0, 0}], [bar]", 16);
    EXPECT_EQ(sample(rounding.with("fence.", "@%p0 st.global.v2.b32 [%in], {0x3f801001, 0x3f801000}; fence."),
                     1, 2),
              (Numbers{0x3f802000, 0x3f800000}));
    // Coordinates count values of 4 bits, and the barrier the bytes of the tensor.
    EXPECT_EQ(
        sample(loading(R"("box": [1, 16], "format": "padded_fp4")", "2d [tile], [%map, {128, 1}], [bar]", 64),
               1, 6),
        (Numbers{48, 49, 0, 0, 50, 51}));
}

TEST(PtxBoxes, SwizzleInAtomsOf32Bytes) {
    const std::string map = R"("box": [2, 32], "swizzle_bytes": 128, "swizzle_atom": "32B")";
    EXPECT_EQ(sample(loading(map, "2d [tile], [%map, {0, 0}], [bar]", 256), 8, 8),
              (Numbers{0, 8, 16, 24, 40, 32, 56, 48}));
}

TEST(PtxBoxes, GatherAndScatterFourRows) {
    const std::string copy = "2d.tile::gather4 [tile], [%map, {8, 5, 0, 99, 2}], [bar]";
    const Kernel gather = loading(R"("box": [1, 4])", copy, 64);
    EXPECT_EQ(sample(gather, 4, 5), (Numbers{168, 8, 0, 72, 7}));
    EXPECT_EQ(sample(gather.with("ld.shared.b32 %r0, [%own];", R"(
        @%p0 cp.async.bulk.tensor.2d.tile::scatter4.global.shared::cta.bulk_group [%map, {0, 1, 99, 99, 0}], [tile];
        cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; bar.sync 0; mad.wide.u32 %d0, %t, 4, %in; ld.global.b32 %r0, [%d0];)"),
                     32, 2),
              (Numbers{72, 168}));
    EXPECT_EQ(loading(R"("box": [2, 4])", copy, 64).run().faults, Faults{"shape@2"});
}

// From (h 1, w 3) in steps of 2: two pixels end the first image, and the second starts with a row of padding.
TEST(PtxBoxes, Im2colWalksThePixels) {
    const std::string map = R"("box": [8, 4], "shape": [2, 4, 8, 4],
                               "im2col": {"lower": [-1, -1], "upper": [-1, -1], "steps": [2, 2]})";
    EXPECT_EQ(sample(loading(map, "4d.im2col [tile], [%map, {0, 3, 1, 0}], [bar], {1, 0}", 128), 4, 9),
              (Numbers{48, 56, 0, 0, 0, 0, 160, 168, 7}));
    EXPECT_EQ(loading(map, "4d [tile], [%map, {0, 3, 1, 0}], [bar]", 128).run().faults, Faults{"shape@2"});
}

TEST(PtxBoxes, BulkCopyReachesAnotherBlock) {
    const Kernel kernel{
        .body =
            R"(st.shared.b32 [%own], %b; setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [bar], 1; fence.proxy.async;
        barrier.cluster.arrive; barrier.cluster.wait; xor.b32 %r1, %b, 1; mapa.shared::cluster.u32 %r2, tile, %r1; mapa.shared::cluster.u32 %r3, bar, %r1;
        @%p0 cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%r2+128], [tile], 128, [%r3];
        @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 128; wait: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra wait;
        ld.shared.b32 %r0, [%own+128]; st.global.b32 [%mine], %r0; barrier.cluster.arrive; barrier.cluster.wait;)",
        .grid = {2, 1, 1},
        .cluster = {2, 1, 1}};
    EXPECT_EQ(sample(kernel, 16, 4), (Numbers{1, 1, 0, 0}));
    EXPECT_EQ(kernel.with("fence.proxy.async;", "").run().faults, Faults{"race@3"});
}

TEST(PtxBoxes, StructHoldsScalarsAndPointers) {
    const std::string text = R"(.version 8.7 .entry k(.param .align 8 .b8 all[24]) { .reg .b32 v; .reg .b64 p;
        ld.param.b32 v, [all+4]; ld.param.b64 p, [all+16]; st.global.b32 [p], v; })";
    const auto launch = [](const std::string& at) {
        return parse_launch(
            R"({"grid": [1], "block": [1], "tensors": {"In": {"dtype": "uint32", "shape": [256]},
            "Out": {"dtype": "uint32", "shape": [256]}}, "arguments": [{"struct": {"bytes": 24, "fields":
            [{"at": 4, "float32": "-inf"}, {"tensor": "Out", "at": )" +
            at + "}]}}]}");
    };
    EXPECT_EQ(run_text(text, launch("16"), 1000).out[0], 0xff800000);
    EXPECT_THROW(launch("20"), UserError);
}

}  // namespace
}  // namespace warpglass::ptx
