// Findings, their fixes, the path's marks and the timeline, on the kernels that the GPU benchmark also tries.
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/estimate/path_marks.h"
#include "core/estimate/trace_events.h"
#include "core/support/source_edits.h"
#include "core/tune/cures.h"

namespace warpglass::estimate {
namespace {

using testing::HasSubstr;

std::string slow_kernels() {
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/benchmarks/kernels/slow.py").rdbuf();
    return text.str();
}

CompileOptions product(const Settings& changes) {
    CompileOptions options{.kernel = "product", .settings = changes};
    options.settings.insert({{"M", "4096"},
                             {"N", "4096"},
                             {"K", "4096"},
                             {"bm", "128"},
                             {"bn", "256"},
                             {"bk", "64"},
                             {"threads", "256"},
                             {"stages", "4"}});
    return options;
}

Estimate estimated(const std::string& text, const CompileOptions& options, Detail detail = Detail::findings) {
    const Report report = compile(text, options);
    Estimate found = estimate(report, usual_gpu(report.arch), detail);
    tune::add_cures(found, report, options);
    return found;
}

TEST(Advice, EachCauseIsFoundAndHasAFixThatGivesWhatItSays) {
    const std::vector<std::pair<Cause, CompileOptions>> cases{
        {Cause::idle_multiprocessors, {.kernel = "idle_multiprocessors"}},
        {Cause::partial_wave, product({{"M", "1920"}, {"N", "2304"}})},
        {Cause::sectors, {.kernel = "sectors"}},
        {Cause::bank_conflicts, {.kernel = "bank_conflicts"}},
        {Cause::narrow_accesses, {.kernel = "narrow_accesses"}},
        {Cause::spills, product({{"K", "1024"}, {"bk", "32"}, {"threads", "128"}, {"stages", "3"}})},
        {Cause::latency, product({{"M", "1024"}, {"N", "2048"}, {"bn", "128"}, {"stages", "2"}})},
        {Cause::conversion, {.kernel = "conversion"}},
        {Cause::saturated_unit,
         product({{"K", "1024"}, {"bm", "64"}, {"bn", "16"}, {"threads", "128"}, {"stages", "3"}})}};
    for (auto [cause, options] : cases) {
        SCOPED_TRACE(name_of(cause));
        const Estimate found = estimated(slow_kernels(), options);
        EXPECT_TRUE(std::ranges::is_sorted(found.findings, std::greater(), &Finding::seconds));
        const auto finding = std::ranges::find(found.findings, cause, &Finding::cause);
        ASSERT_NE(finding, found.findings.end());
        ASSERT_FALSE(finding->cures.empty());
        const Cure& cure = finding->cures.front();
        for (const auto& [name, value] : cure.fix.set) {
            options.settings[name] = value;
        }
        EXPECT_DOUBLE_EQ(estimated(with_edits(slow_kernels(), cure.fix.edits), options, Detail::time).seconds,
                         cure.seconds);
        EXPECT_LT(cure.seconds, found.seconds);
    }
}

TEST(Advice, AKernelNearItsFloorGetsNone) {
    Report report = compile(slow_kernels(), product({}));
    EXPECT_TRUE(tune::add_advice(report, product({})).value_or(Estimate{}).findings.empty());
    EXPECT_TRUE(report.diagnostics.empty());
    EXPECT_TRUE(std::ranges::all_of(report.path, is_at_its_best));
}

TEST(Advice, NoFixChangesWhatABlockSums) {
    const std::string source = R"(import tilelang.language as T
def centred(width=65536):
    @T.prim_func
    def main(X: T.Tensor((1 << 18,), "float32"), Y: T.Tensor((1 << 18,), "float32")):
        with T.Kernel((1 << 18) // width, threads=1024) as block:
            held, total = T.alloc_fragment((width,), "float32"), T.alloc_fragment((1,), "float32")
            T.copy(X[block * width], held)
            T.reduce_sum(held, total, dim=0)
            for i in T.Parallel(width):
                Y[block * width + i] = T.tanh(held[i] - total[0])
    return main
)";
    const Estimate found = estimated(source, {});
    ASSERT_EQ(found.findings.at(0).cause, Cause::idle_multiprocessors);
    EXPECT_TRUE(found.findings[0].cures.empty());
}

TEST(Advice, NoFixDropsTermsOfASum) {
    const std::string source = R"(import tilelang.language as T
def smooth(taps=64):
    @T.prim_func
    def main(X: T.Tensor((65536,), "float32"), Y: T.Tensor((65536,), "float32")):
        with T.Kernel(4, threads=128) as block:
            weights = T.alloc_shared((taps,), "float32")
            T.fill(weights, 0.5)
            for i in T.Parallel(16384):
                for tap in T.serial(taps):
                    Y[block * 16384 + i] += X[block * 16384 + i + tap] * weights[tap]
    return main
)";
    const Estimate found = estimated(source, {});
    ASSERT_EQ(found.findings.at(0).cause, Cause::idle_multiprocessors);
    EXPECT_TRUE(found.findings[0].cures.empty());
}

TEST(Advice, EveryTargetCountsTheSameMultiplies) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a, Arch::sm_100a}) {
        CompileOptions options = product({{"bn", "128"}});
        options.arch = arch;
        EXPECT_NEAR(
            estimated(slow_kernels(), options, Detail::time).float16_flops / (2.0 * 4096 * 4096 * 4096), 1,
            1e-6)
            << name_of(arch);
    }
}

TEST(Advice, AWasteOnALineWithNoStepReachesThePath) {
    const CompileOptions options{.kernel = "bank_conflicts"};
    Report report = compile(slow_kernels(), options);
    tune::add_advice(report, options);
    EXPECT_THAT(render(report.path.at(0).shortfalls.at(0)), HasSubstr("conflict 32 ways"));
    EXPECT_THAT(render(report.diagnostics.at(0).fixes.at(0).title),
                HasSubstr("Pad each row of `table` by 1"));
}

TEST(Timeline, TheTensorCoresWorkForAsLongAsTheMultipliesTake) {
    const Estimate found =
        estimated(slow_kernels(), product({{"M", "128"}, {"N", "33792"}}), Detail::timeline);
    const auto lane = std::ranges::find(found.timeline.lanes, say("tensor cores"), &Lane::name);
    ASSERT_NE(lane, found.timeline.lanes.end());
    double cycles = 0;
    for (const Stretch& stretch : lane->stretches) {
        cycles += stretch.end - stretch.start;
    }
    EXPECT_NEAR(cycles, 128.0 * 256 * 4096 / 2048, 64);
    // The estimate skips most iterations, and the timeline none.
    EXPECT_NEAR(found.timeline.cycles() / found.timeline.hertz / found.seconds, 1, 0.08);
    const auto events = nlohmann::json::parse(
        trace_events({{say("predicted"), &found.timeline}}, slow_kernels()))["traceEvents"];
    EXPECT_TRUE(std::ranges::any_of(events, [](const nlohmann::json& event) {
        return event["ph"] == "X" && event["args"]["source"] == "T.gemm(a, b, acc, transpose_B=True)";
    }));
}

TEST(Timeline, AOneStageLoopWaitsForEachLoad) {
    const Estimate found =
        estimated(slow_kernels(), product({{"M", "128"}, {"N", "33792"}, {"stages", "1"}}), Detail::timeline);
    EXPECT_GE(std::ranges::count_if(found.timeline.lanes.at(0).stretches,
                                    [&](const Stretch& each) {
                                        return each.activity == Activity::memory &&
                                               each.end - each.start > found.gpu->latencies.memory;
                                    }),
              64);
}

}  // namespace
}  // namespace warpglass::estimate
