// tcgen05 and tensor memory on sm_100a, on the simulator and through NVRTC.
#include <gmock/gmock.h>

#include "core/inspect/buffer_facts.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using std::to_string;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Subject kernel_named(const std::string& name, Settings settings) {
    return Subject::from("tensor_memory.py", name, Arch::sm_100a, std::move(settings));
}

Subject plain_gemm(Settings settings) {
    settings.insert({{"M", "192"}, {"N", "96"}, {"K", "128"}, {"block_N", "96"}});
    return Subject::from("gemm.py", "gemm", Arch::sm_100a, std::move(settings));
}

Values plus_one(Values values, double factor = 1) {
    for (double& value : values) {
        value = (value + 1) * factor;
    }
    return values;
}

TEST(Tcgen05, APlainGemmSelectsItForEachKind) {
    const Inputs inputs{{"A", integers({192, 128}, 1)}, {"B", integers({96, 128}, 2)}};
    for (const auto& [dtype, accum, rows, opcode] :
         {std::array{"'bfloat16'", "'float32'", "128", "f16/m128n96k16.f32.bf16.bf16"},
          {"'float32'", "'float32'", "64", "tf32/m64n96k8.f32.tf32.tf32"},
          {"'float8_e4m3'", "'float32'", "192", "f8f6f4/m64n96k32.f32.e4m3.e4m3"},
          {"'int8'", "'int32'", "256", "i8/m128n96k32.s32.s8.s8"}}) {
        const Subject subject =
            plain_gemm({{"dtype", dtype}, {"accum", accum}, {"block_M", rows}, {"threads", "256"}});
        EXPECT_THAT(instructions_of(subject.compiled(), "gemm"),
                    ElementsAre(std::string("tcgen05.mma.cta_group::1.kind::") + opcode));
        EXPECT_TRUE(subject.gives(inputs, "C", product(inputs.at("A"), inputs.at("B")))) << dtype;
    }
}

TEST(Tcgen05, IsPassedOverWithItsReason) {
    for (const auto& [settings, reason] : std::vector<std::pair<Settings, std::string>>{
             {{{"block_M", "32"}}, "M must be a multiple of 64, and `block_M` is 32"},
             {{{"threads", "64"}}, "only a whole warpgroup"},
             {{{"accum", "'float16'"}}, "no row of it for float16 by float16 into float16"},
             {{{"block_M", "192"}, {"block_N", "256"}, {"threads", "512"}},
              "768 columns of tensor memory"}}) {
        const Report report = plain_gemm(settings).compiled();
        EXPECT_THAT(all_messages(report.diagnostics),
                    AllOf(HasSubstr("not the faster tcgen05.mma"), HasSubstr(reason)));
        EXPECT_THAT(instructions_of(report, "gemm"), ElementsAre(StartsWith("mma.sync")));
    }
}

TEST(Tcgen05, TakesItsAFromTensorMemory) {
    for (const auto& [rows, threads, dtype, accum] : {std::tuple{128, 128, "'float16'", "'float32'"},
                                                      {64, 256, "'bfloat16'", "'float32'"},
                                                      {192, 128, "'int8'", "'int32'"},
                                                      {256, 384, "'float32'", "'float32'"}}) {
        const Inputs inputs{{"A", integers({rows, 64}, 1)}, {"B", integers({48, 64}, 2)}};
        const Subject subject = kernel_named(
            "held",
            {{"M", to_string(rows)}, {"threads", to_string(threads)}, {"dtype", dtype}, {"accum", accum}});
        EXPECT_THAT(subject.compiled().cuda.text, HasSubstr("_tensor_a("));
        EXPECT_TRUE(subject.gives(inputs, "C", plus_one(product(inputs.at("A"), inputs.at("B"))))) << rows;
    }
}

TEST(Tcgen05, AFragmentGoesFromOneGemmToTheNextInItsOwnThreads) {
    for (const char* rows : {"64", "128"}) {
        const Subject subject = kernel_named("chained", {{"M", rows}});
        const Report report = subject.compiled();
        EXPECT_THAT(instructions_of(report, "gemm"), Contains(StartsWith("tcgen05.mma")).Times(2));
        EXPECT_EQ(all_messages(report.diagnostics), "");
        EXPECT_TRUE(
            subject.agrees({{"A", integers({std::stoi(rows), 32}, 1)}, {"B", integers({32, 32}, 2)}}));
    }
}

TEST(Tcgen05, RolesHandAccumulatorsOnByBarriers) {
    const Inputs inputs{{"A", integers({384, 96}, 1)}, {"B", integers({32, 96}, 2)}};
    EXPECT_TRUE(kernel_named("roles", {}).gives(inputs, "C", product(inputs.at("A"), inputs.at("B"))));
    EXPECT_THAT(all_messages(kernel_named("roles", {{"frees", "False"}}).simulate(inputs).diagnostics),
                AllOf(HasSubstr("error race"), HasSubstr("column 0 of `sums`")));
}

TEST(Tcgen05, TheStagesOfRolesAreFreeOnceTheyHaveEnded) {
    const Subject echoing = kernel_named("roles", {{"echoes", "True"}});
    const thread::Kernel kernel = echoing.compiled().plan.value().launches[0].variants[0].kernel;
    EXPECT_LT(kernel.shared_bytes, 21 << 10) << "20 KiB of stages, and 16 KiB after them";
    EXPECT_TRUE(echoing.agrees());
}

TEST(Tcgen05, ItsResultIsNotReadBeforeTheWait) {
    EXPECT_THAT(all_messages(kernel_named("held", {{"M", "128"}, {"waits", "False"}}).simulate().diagnostics),
                AllOf(HasSubstr("error race"), HasSubstr("column 0 of `sums`")));
}

TEST(TensorMemory, ATileThatIsUsedByElementsBecomesAFragment) {
    const Inputs inputs{{"A", integers({64, 64}, 1)}, {"B", integers({48, 64}, 2)}};
    const Subject subject = kernel_named("held", {{"M", "64"}, {"doubles", "True"}});
    EXPECT_THAT(all_messages(subject.compiled().diagnostics), HasSubstr("`sums` is kept as a fragment"));
    EXPECT_TRUE(subject.gives(inputs, "C", plus_one(product(inputs.at("A"), inputs.at("B")), 2)));
}

TEST(TensorMemory, IsDrawnByLaneAndColumn) {
    const BufferView view = view_buffer(kernel_named("held", {{"M", "192"}}).compiled(), "a");
    EXPECT_EQ(render(describe(view)), "float16[192 × 64], 96 columns of tensor memory, in 64 lanes");
    const int64_t element = element_of(view, {64 + 17, 5}).value();
    EXPECT_EQ(render(place_of(view, element)), "column 34, bits 16–31");
    EXPECT_THAT(render(holders_of(view, element, 0)), StartsWith("lane 33"));
}

TEST(TensorMemory, ItsCodeAssembles) {
    if (!has_nvrtc()) {
        GTEST_SKIP() << "needs NVRTC";
    }
    EXPECT_TRUE(assembles(kernel_named("roles", {}).compiled()));
    EXPECT_TRUE(assembles(kernel_named("chained", {{"M", "64"}}).compiled()));
}

}  // namespace
}  // namespace warpglass
