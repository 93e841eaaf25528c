#include "core/estimate/estimate.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace warpglass::estimate {
namespace {

using testing::HasSubstr;

// The body starts on line 8.
Estimate estimate_of(const std::string& body, int blocks = 1 << 16, const std::string& lengths = "4",
                     const RunOptions& run = {}) {
    const std::string source =
        "import tilelang.language as T\n@T.prim_func\n"
        "def main(X: T.Tensor((1 << 28,), 'float32'), N: T.Tensor((" +
        lengths +
        ",), 'int32'), Y: T.Tensor((1 << 24,), 'float32')):\n"
        "    with T.Kernel(" +
        std::to_string(blocks) +
        ", threads=256) as block:\n"
        "        table = T.alloc_shared((8192,), 'float32'); T.annotate_layout({table: T.Layout((8192,), "
        "lambda i: i)})\n"
        "        thread = T.get_thread_binding(); at = block * 256 + thread\n"
        "        sum = T.alloc_var('float32', 0); link = T.alloc_var('int32', block)\n" +
        body + "\n        Y[at] = sum + link\n";
    const Report report = compile(source, {});
    EXPECT_TRUE(report.ok()) << render(report.diagnostics.at(0).message);
    return estimate(report, usual_gpu(report.arch), Detail::findings, run);
}

TEST(Estimate, ACopyIsAtTheFloorOfItsBytes) {
    const Estimate found = estimate_of("        sum = X[at] + X[at + (1 << 24)] + X[at + (2 << 24)]");
    EXPECT_EQ(found.limit, Limit::memory);
    EXPECT_DOUBLE_EQ(found.bytes, 4.0 * 4 * (1 << 24));
    EXPECT_GE(found.floor_seconds, found.bytes / found.gpu->read_bytes_a_second);
    EXPECT_GE(found.seconds, found.floor_seconds);
    EXPECT_FALSE(bottleneck_of(found));
}

TEST(Estimate, ASpacedReadIsBlamedForWhatItLeavesUnused) {
    const Estimate found = estimate_of("        sum = X[at * 16]");
    const Diagnostic note = bottleneck_of(found).value_or(Diagnostic{});
    EXPECT_EQ(note.span.line, 8);
    EXPECT_THAT(render(note.message), HasSubstr("uses 13% of the 32 sectors of `X`"));
}

TEST(Estimate, BankConflictsAreCounted) {
    const auto with_gap = [](const std::string& gap) {
        return estimate_of(
            "        T.fill(table, 1)\n        for k in T.serial(256):\n            sum += table[thread % 32 "
            "* " +
            gap + " + k]");
    };
    const Estimate found = with_gap("8");
    EXPECT_EQ(found.limit, Limit::shared_memory);
    EXPECT_EQ(found.lines.at(0).span.line, 10);
    EXPECT_THAT(render(found.lines.at(0).reason), HasSubstr("conflict 8 ways"));
    EXPECT_GT(found.seconds, 4 * with_gap("9").seconds);
}

TEST(Estimate, ALoadThatNeedsTheLastWaitsEachTime) {
    const Estimate found =
        estimate_of("        for k in T.serial(100):\n            link = N[link & 1023]", 132, "1024");
    EXPECT_EQ(found.limit, Limit::latency);
    EXPECT_THAT(render(found.lines.at(0).reason), HasSubstr("waits for memory 100 times"));
}

TEST(Estimate, FewBlocksAreBlamedOnTheLaunch) {
    const Estimate found = estimate_of("        for k in T.serial(4096):\n            sum = T.exp(sum)", 3);
    EXPECT_EQ(found.limit, Limit::parallelism);
    EXPECT_EQ(found.lines.at(0).span.line, 4);
}

TEST(Estimate, ALengthFromUnknownDataIsToldAndBlamesNoLine) {
    const Estimate found = estimate_of("        for k in T.serial(N[0]):\n            sum += X[at * 16 + k]",
                                       1 << 16, "1 << 20");
    EXPECT_THAT(render(caveats_of(found).at(0)), HasSubstr("line 8 cannot be told"));
    EXPECT_FALSE(bottleneck_of(found));
}

TEST(Estimate, ALengthFromDataTakesTheInputs) {
    const auto seconds_with = [](const std::string& loop, int length) {
        Tensor lengths = zeros(DType::int32, {4});
        store_element(lengths.bytes.data(), DType::int32, 2, length);
        return estimate_of(loop + "\n            sum = T.exp(sum)", 1 << 16, "4",
                           {.inputs = {{"N", lengths}}})
            .seconds;
    };
    EXPECT_NEAR(seconds_with("        for k in T.serial(N[2]):", 1000) /
                    seconds_with("        for k in T.serial(1000):", 0),
                1, 0.05);
    const std::string counting = "        link = 0\n        while link < N[2]:\n            link += 1";
    EXPECT_NEAR(seconds_with(counting, 900) / seconds_with(counting, 300), 3, 0.2);
}

TEST(Estimate, UnevenBlocksCountByTheirMean) {
    const auto seconds_with = [](const std::string& length) {
        return estimate_of("        for k in T.serial(" + length + "):\n            sum = T.exp(sum)")
            .seconds;
    };
    EXPECT_NEAR(seconds_with("block // 32") / seconds_with("1024"), 1, 0.1);
}

TEST(Estimate, ALongWhileLoopIsCountedWithoutBeingRun) {
    const double counted =
        estimate_of("        for k in T.serial(100000):\n            sum = T.exp(sum)").seconds;
    const std::string loop = "        link = 0\n        while link < 300000:\n            link += 3\n";
    // Its counter and its test are a few instructions more in each trip.
    EXPECT_NEAR(estimate_of(loop + "            sum = T.exp(sum)").seconds / counted, 1.25, 0.25);
}

TEST(Estimate, BlocksThatAConditionLeavesIdleCountForLittle) {
    const std::string work =
        "\n            for k in T.unroll(12):\n                sum = T.exp(sum) + X[at + (k << 16)]";
    const double all = estimate_of("        if block >= 0:" + work).seconds;
    // A quarter of the blocks work. The others still start, and store their sums.
    EXPECT_NEAR(estimate_of("        if block < 16384:" + work).seconds / all, 0.35, 0.1);
    EXPECT_EQ(
        estimate_of(
            "        if block < 2:\n            for k in T.serial(9999):\n                sum = T.exp(sum)",
            132)
            .limit,
        Limit::parallelism);
}

TEST(Estimate, BothWaysOfAConditionOnDataCount) {
    const std::string work = "\n            for k in T.serial(1000):\n                sum = T.exp(sum)";
    EXPECT_NEAR(estimate_of("        if X[at] > 9:\n            sum = 1\n        else:" + work).seconds /
                    estimate_of("        if X[at] < 9:" + work).seconds,
                1, 0.05);
}

TEST(Estimate, AGatherInAParallelLoopIsScattered) {
    const Estimate found = estimate_of(
        "        for i in T.Parallel(1024):\n            Y[block * 1024 + i] = X[N[block * 1024 + i]]",
        1 << 14, "1 << 24");
    EXPECT_EQ(found.findings.at(0).cause, Cause::sectors);
}

TEST(Estimate, ALongChainOfValuesKeepsItsStride) {
    std::string body = "        link = at";
    for (int step = 0; step < 100; ++step) {
        body += "\n        link = link + 1";
    }
    const Estimate found = estimate_of(body + "\n        sum = X[(link - 100) * 16]");
    EXPECT_THAT(render(found.lines.at(0).reason), HasSubstr("uses 13% of the 32 sectors"));
}

TEST(Gpus, EveryTargetHasOneThatRunsIt) {
    for (const Target& target : all_targets()) {
        EXPECT_TRUE(std::ranges::any_of(all_gpus(), [&](const Gpu& gpu) { return gpu.arch == target.arch; }))
            << target.name;
    }
    EXPECT_TRUE(can_run(usual_gpu(Arch::sm_90a), Arch::sm_80));
    EXPECT_FALSE(can_run(usual_gpu(Arch::sm_100a), Arch::sm_90a));
}

}  // namespace
}  // namespace warpglass::estimate
