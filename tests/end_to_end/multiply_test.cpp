// Dense, sparse and block-scaled multiplies, against values computed here.
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <random>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using std::to_string;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

Tensor transposed(const Tensor& matrix) {
    const Values values = values_of(matrix);
    const int64_t rows = matrix.shape[0];
    Values turned(values.size());
    for (int64_t at = 0; at < std::ssize(values); ++at) {
        turned[at] = values[at % rows * matrix.shape[1] + at / rows];
    }
    return tensor_of({matrix.shape[1], rows}, turned);
}

testing::AssertionResult multiplies(Arch arch, std::array<int64_t, 3> size, Settings tiling) {
    const auto [m, n, k] = size;
    const Tensor a = integers({m, k}, 1);
    const Tensor b = integers({n, k}, 2);
    const Inputs inputs{{"A", tiling.contains("trans_A") ? transposed(a) : a},
                        {"B", tiling.contains("trans_B") ? transposed(b) : b}};
    tiling.insert({{"M", to_string(m)}, {"N", to_string(n)}, {"K", to_string(k)}});
    return Subject::from("gemm.py", "gemm", arch, tiling).gives(inputs, "C", product(a, b));
}

class OnEachTarget : public testing::TestWithParam<Target> {};
INSTANTIATE_TEST_SUITE_P(Targets, OnEachTarget, testing::ValuesIn(all_targets().begin(), all_targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

TEST_P(OnEachTarget, AllFourTransposesAreRightAtRaggedEdges) {
    for (Settings tiling : std::vector<Settings>{{},
                                                 {{"trans_A", "True"}},
                                                 {{"trans_B", "False"}},
                                                 {{"trans_A", "True"}, {"trans_B", "False"}}}) {
        tiling.insert({{"block_M", "64"}, {"block_N", "64"}, {"block_K", "32"}});
        EXPECT_TRUE(multiplies(GetParam().arch, {72, 88, 104}, tiling));
        EXPECT_TRUE(multiplies(GetParam().arch, {67, 9, 35}, tiling));
    }
}

TEST_P(OnEachTarget, APipelineIsRightForEveryTripCount) {
    for (int64_t trips = 1; trips <= 9; ++trips) {
        EXPECT_TRUE(multiplies(GetParam().arch, {64, 16, 32 * trips},
                               {{"block_M", "64"}, {"block_N", "16"}, {"block_K", "32"}, {"stages", "4"}}))
            << trips;
    }
}

TEST_P(OnEachTarget, ATileNeedNotDivideAmongItsWarps) {
    for (const auto& [m, n, threads] : {std::array{16, 104, 384}, {48, 40, 96}, {192, 96, 384}, {5, 3, 40}}) {
        EXPECT_TRUE(multiplies(GetParam().arch, {m, n, 64},
                               {{"block_M", to_string(m)},
                                {"block_N", to_string(n)},
                                {"block_K", "32"},
                                {"threads", to_string(threads)}}))
            << m;
    }
}

TEST_P(OnEachTarget, AnEmptyDepthGivesBetaTimesC) {
    for (const auto& [m, n, k] :
         {std::array<int64_t, 3>{130, 60, 0}, {130, 60, 128}, {20, 33, 50}, {0, 128, 128}, {128, 0, 128}}) {
        const Inputs inputs{
            {"A", integers({m, k}, 1)}, {"B", integers({n, k}, 2)}, {"C", integers({m, n}, 3)}};
        Values expected = product(inputs.at("A"), inputs.at("B"));
        for (int64_t at = 0; at < m * n; ++at) {
            expected[at] = 1.25 * expected[at] - 0.5 * value_of(inputs.at("C"), at);
        }
        const Subject subject{read_project_file("resources/examples/empty_k.py"),
                              {.settings = {{"M", to_string(m)}, {"N", to_string(n)}, {"K", to_string(k)}},
                               .arch = GetParam().arch}};
        EXPECT_TRUE(subject.gives(inputs, "D", expected)) << m << " x " << n << " x " << k;
    }
}

TEST(Gemm, ThePathNamesTheBestInstructionsOfEachTarget) {
    const Settings sizes{{"M", "256"}, {"N", "256"}, {"K", "256"}};
    const Report hopper = Subject::from("gemm.py", "gemm", Arch::sm_90a, sizes).compiled();
    EXPECT_THAT(instructions_of(hopper, "gemm"),
                ElementsAre("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16"));
    EXPECT_THAT(instructions_of(hopper, "copy"),
                Contains(StartsWith("cp.async.bulk.tensor.2d.shared")).Times(2));
    EXPECT_EQ(all_messages(hopper.diagnostics), "");
    const Report ampere = Subject::from("gemm.py", "gemm", Arch::sm_80, sizes).compiled();
    EXPECT_THAT(instructions_of(ampere, "gemm"),
                ElementsAre("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"));
    EXPECT_THAT(instructions_of(ampere, "copy"), Contains("cp.async.cg.shared.global").Times(2));
    EXPECT_THAT(ampere.cuda.text, HasSubstr("ldmatrix.sync.aligned.m8n8.x4.shared.b16"));
    const Report blackwell = Subject::from("gemm.py", "gemm", Arch::sm_100a, sizes).compiled();
    EXPECT_THAT(instructions_of(blackwell, "gemm"),
                ElementsAre("tcgen05.mma.cta_group::1.kind::f16/m128n128k16.f32.f16.f16"));
}

// On a GPU, the float64 case is one that ptxas gets wrong without the emitter's guard.
TEST(Gemm, AnAccumulatorClearedUnderAConditionLosesOnlyTheEarlierSteps) {
    const Inputs ones{{"A", integers({64, 80}, 1, 1, 1)}, {"B", integers({64, 80}, 1, 1, 1)}};
    for (const auto& [dtype, accum] : {std::pair{"'float64'", "'float64'"},
                                       {"'float16'", "'float32'"},
                                       {"'float32'", "'float32'"},
                                       {"'int8'", "'int32'"}}) {
        EXPECT_TRUE(
            Subject::from("one_tile.py", "cleared_midway", Arch::sm_90a, {{"dtype", dtype}, {"accum", accum}})
                .gives(ones, "C", Values(size_t{64} * 64, 64)))
            << dtype;
    }
}

TEST(Gemm, TuringRefusesBfloat16AndNamesTheFirstTargetThatHasIt) {
    const Report report = Subject::from("gemm.py", "gemm", Arch::sm_75,
                                        {{"M", "64"}, {"N", "64"}, {"K", "64"}, {"dtype", "'bfloat16'"}})
                              .compiled();
    EXPECT_THAT(all_messages(report.diagnostics),
                AllOf(StartsWith("28: error dtype"), HasSubstr("first target that has one is sm_80")));
}

TEST(Gemm, ADynamicDepthIsNeverFoldedAndPicksItsVariantAtLaunch) {
    const auto at_depth = [](int k) {
        return Subject{read_project_file("resources/examples/empty_k.py"),
                       {.settings = {{"M", "64"}, {"N", "64"}, {"K", to_string(k)}}}};
    };
    EXPECT_EQ(at_depth(0).compiled().cuda.text, at_depth(128).compiled().cuda.text);
    EXPECT_THAT(at_depth(128).simulate().variants, ElementsAre("aligned"));
    EXPECT_THAT(at_depth(100).simulate().variants, ElementsAre("general"));
    EXPECT_THAT(at_depth(0).simulate().variants, ElementsAre("general"));
}

TEST(Gemm, OneBlockSurvivesEmptyGroups) {
    for (const Arch arch : {Arch::sm_89, Arch::sm_90a, Arch::sm_120a}) {
        const Subject subject =
            Subject::from("scaled_gemm.py", "grouped_gemm", arch, {{"groups", "4"}, {"deepest", "384"}});
        EXPECT_TRUE(subject.agrees({{"Depths", tensor_of({4}, {128, 0, 384, 0})}}));
    }
}

TEST(Gemm, AHandshakeEndsOrNamesItsDeadlock) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a, Arch::sm_120a}) {
        const Inputs inputs{{"A", integers({64, 192}, 1)}, {"B", integers({64, 192}, 2)}};
        EXPECT_TRUE(Subject::from("handshake.py", "handshake", arch)
                        .gives(inputs, "C", product(inputs.at("A"), inputs.at("B"))));
        const RunReport hung = Subject::from("handshake.py", "handshake", arch, {{"K", "0"}}).run();
        EXPECT_THAT(all_messages(hung.diagnostics),
                    AllOf(StartsWith("26: error deadlock"), HasSubstr("loaded")));
    }
}

struct Depth {
    DType dtype;
    int k;
    int atom;
};

Subject one_tile(const Depth& depth) {
    return Subject::from("one_tile.py", "one_tile", Arch::sm_89,
                         {{"M", "16"},
                          {"N", "16"},
                          {"K", to_string(depth.k)},
                          {"dtype", in_quotes(depth.dtype)},
                          {"accum", is_float(depth.dtype) ? "'float32'" : "'int32'"}});
}

TEST(Depth, ShallowerInstructionsCoverKExactly) {
    for (const Depth& depth : {Depth{DType::int8, 16, 32},
                               {DType::float8_e4m3, 16, 32},
                               {DType::float16, 8, 16},
                               {DType::bfloat16, 24, 16},
                               {DType::int4, 96, 64},
                               {DType::float32, 12, 8}}) {
        const Inputs inputs{{"A", integers({16, depth.k}, 1)}, {"B", integers({16, depth.k}, 2)}};
        EXPECT_TRUE(one_tile(depth).gives(inputs, "C", product(inputs.at("A"), inputs.at("B"))));
        EXPECT_THAT(all_messages(one_tile(depth).compiled().diagnostics),
                    AllOf(StartsWith("16: warning sub-atom"), HasSubstr("takes " + to_string(depth.atom))));
    }
}

TEST(Depth, WhatNoInstructionCoversIsRefusedAndDrawn) {
    const Report report = one_tile({DType::int8, 40, 32}).compiled();
    EXPECT_THAT(all_messages(report.diagnostics),
                StartsWith("16: error gemm-k: `K` is 40, but one int8 multiply takes 32"));
    ASSERT_EQ(report.path.size(), 1U);
    EXPECT_EQ(report.path[0].tiling->left_over_k, 8);
    EXPECT_THAT(report.path[0].instructions, IsEmpty());
}

// The metadata of a sparse matrix, and the dense one that it stands for.
std::pair<Tensor, Tensor> spread_out(const Tensor& kept, int group, DType e_dtype) {
    const int64_t rows = kept.shape[0];
    const int64_t groups = kept.shape[1] * 2 / group;
    Tensor metadata = zeros(e_dtype, {rows, groups * 4 / storage_bits(e_dtype)});
    Values dense(rows * groups * group);
    std::mt19937 random(7);
    for (int64_t at = 0; at < rows * groups; ++at) {
        const unsigned first = group == 2 ? random() % 2 * 2 : random() % 3;
        const unsigned second = group == 2 ? first + 1 : first + 1 + random() % (3 - first);
        store_element(metadata.bytes.data(), DType::uint4, at, first | second << 2);
        dense[at * group + first * group / 4] = value_of(kept, at * group / 2);
        dense[at * group + second * group / 4] = value_of(kept, at * group / 2 + group / 2 - 1);
    }
    return {metadata, tensor_of({rows, groups * group}, dense)};
}

TEST(Sparse, EachDtypeWorksWithEachWidthOfMetadata) {
    for (const Arch arch : {Arch::sm_89, Arch::sm_90a}) {
        for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32, DType::int8, DType::uint8,
                                  DType::float8_e4m3, DType::float8_e5m2}) {
            for (const DType e_dtype : {DType::uint8, DType::int16, DType::int32}) {
                const Tensor kept = integers({64, 64}, 1, 0, dtype == DType::uint8 ? 255 : 3);
                const Tensor b = integers({16, 128}, 2, 0, 3);
                const auto [metadata, dense] = spread_out(kept, dtype == DType::float32 ? 2 : 4, e_dtype);
                const Subject subject = Subject::from("any_multiply.py", "sparse", arch,
                                                      {{"a_dtype", in_quotes(dtype)},
                                                       {"b_dtype", in_quotes(dtype)},
                                                       {"accum", is_float(dtype) ? "'float32'" : "'int32'"},
                                                       {"e_dtype", in_quotes(e_dtype)},
                                                       {"e_columns", to_string(metadata.shape[1])}});
                EXPECT_TRUE(subject.gives({{"A", kept}, {"E", metadata}, {"B", b}}, "C", product(dense, b)))
                    << name_of(dtype) << name_of(e_dtype);
                EXPECT_THAT(instructions_of(subject.compiled(), "gemm_sp"),
                            ElementsAre(StartsWith(arch == Arch::sm_90a ? "wgmma.mma_async.sp" : "mma.sp")));
            }
        }
    }
}

TEST(Sparse, Float4KeepsTwoOfFourLikeTheOtherDtypes) {
    const Tensor kept = integers({64, 64}, 1);
    const Tensor b = integers({16, 128}, 2);
    const auto [metadata, dense] = spread_out(kept, 4, DType::uint8);
    const std::string dtype = in_quotes(DType::float4_e2m1);
    const Subject subject = Subject::from("any_multiply.py", "sparse", Arch::sm_120a,
                                          {{"a_dtype", dtype}, {"b_dtype", dtype}, {"accum", "'float32'"}});
    EXPECT_TRUE(subject.gives({{"A", kept}, {"E", metadata}, {"B", b}}, "C", product(dense, b)));
}

// Powers of two that differ from block to block, and the matrix with them multiplied in.
std::pair<Tensor, Tensor> with_scales(const Tensor& matrix, int block, int seed) {
    const Shape shape{matrix.shape[0], matrix.shape[1] / block};
    Values scales = values_of(integers(shape, seed, -2, 2));
    std::transform(scales.begin(), scales.end(), scales.begin(),
                   [](double exponent) { return std::exp2(exponent); });
    Values scaled = values_of(matrix);
    for (size_t at = 0; at < scaled.size(); ++at) {
        scaled[at] *= scales[at / block];
    }
    return {tensor_of(shape, scales), tensor_of(matrix.shape, scaled)};
}

void expect_block_scaled(DType a_dtype, DType b_dtype, int block, int64_t k) {
    const Tensor a = integers({32, k}, 1);
    const Tensor b = integers({16, k}, 2);
    const Tensor c = integers({32, 16}, 3);
    const auto [scale_a, scaled_a] = with_scales(a, block, 4);
    const auto [scale_b, scaled_b] = with_scales(b, block, 5);
    Values expected = product(scaled_a, scaled_b);
    for (int64_t at = 0; at < std::ssize(expected); ++at) {
        expected[at] += 2 * value_of(c, at);
    }
    const Subject subject = Subject::from("any_multiply.py", "block_scaled", Arch::sm_120a,
                                          {{"a_dtype", in_quotes(a_dtype)},
                                           {"b_dtype", in_quotes(b_dtype)},
                                           {"block", to_string(block)},
                                           {"K", to_string(k)}});
    EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}, {"ScaleA", scale_a}, {"ScaleB", scale_b}, {"C", c}}, "D",
                              expected))
        << name_of(a_dtype) << " by " << name_of(b_dtype) << " at K = " << k;
    EXPECT_THAT(instructions_of(subject.compiled(), "mma_gemm_blockscaled"),
                AllOf(Not(IsEmpty()), Each(HasSubstr("block_scale"))));
}

TEST(BlockScaled, EveryFormatAndMixIsRightWhenEmptyAndWhenNot) {
    const std::array formats{DType::float8_e4m3, DType::float8_e5m2, DType::float6_e2m3, DType::float6_e3m2,
                             DType::float4_e2m1};
    for (const int64_t k : {0, 128}) {
        expect_block_scaled(DType::float4_e2m1, DType::float4_e2m1, 16, k);
        for (const DType a_dtype : formats) {
            for (const DType b_dtype : formats) {
                expect_block_scaled(a_dtype, b_dtype, 32, k);
            }
        }
    }
}

}  // namespace
}  // namespace warpglass
