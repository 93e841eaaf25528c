// The passes that change only the speed: each acts where it should, and none changes a value.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "core/lower/rule_names.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

Subject benchmark(const std::string& file, Settings settings) {
    return {read_project_file("tests/benchmarks/kernels/" + file), {.settings = std::move(settings)}};
}

// More tiles than fit the GPU at once, and ragged on every side.
Subject many_tiles() {
    return benchmark("gemm.py", {{"M", "1500"}, {"N", "3000"}, {"K", "136"}});
}

Subject attention(Settings settings) {
    settings.insert({{"batch", "1"}, {"heads", "2"}, {"length", "384"}, {"width", "64"}});
    return benchmark("attention.py", std::move(settings));
}

std::vector<std::string> rules_in(const Report& report) {
    std::vector<std::string> rules;
    for (const PathStep& step : report.path) {
        rules.insert(rules.end(), step.rules.begin(), step.rules.end());
    }
    return rules;
}

const thread::Kernel& kernel_of(const Report& report) {
    return report.plan.value().launches.front().variants.front().kernel;
}

TEST(SpeedRules, APlainGemmGetsEveryStepAndAssembles) {
    const Report report = many_tiles().compiled();
    EXPECT_THAT(rules_in(report), IsSupersetOf({"producer", "persistent", "tile-order", "multicast",
                                                "tensor-store", "overlap", "early-launch"}));
    EXPECT_EQ(kernel_of(report).threads, 384);
    EXPECT_EQ(kernel_of(report).cluster_size, 2);
    EXPECT_THAT(instructions_of(report, "copy"), Contains(HasSubstr("stmatrix")));
    if (has_nvrtc()) {
        EXPECT_TRUE(assembles(report));
    }
}

TEST(SpeedRules, EachCanBeSwitchedOffAndTheResultStays) {
    for (const Subject& whole : {many_tiles(), attention({{"causal", "True"}})}) {
        const Report with_all = whole.compiled();
        EXPECT_TRUE(whole.agrees_on_some_blocks());
        for (const RuleName& rule : rule_names) {
            if (!rule.changes_only_speed || std::ranges::count(rules_in(with_all), rule.name) == 0) {
                continue;
            }
            Subject subject = whole;
            subject.options.rules.*rule.is_on = false;
            const Report report = subject.compiled();
            EXPECT_THAT(rules_in(report), Not(Contains(rule.name)));
            EXPECT_NE(report.cuda.text, with_all.cuda.text) << rule.name;
            EXPECT_TRUE(subject.agrees_on_some_blocks()) << rule.name;
        }
    }
}

TEST(SpeedRules, AttentionOverlapsItsSoftmaxAndDropsItsMask) {
    EXPECT_THAT(rules_in(attention({{"causal", "True"}}).compiled()),
                IsSupersetOf({"producer", "overlap", "mask-dropping", "quick-maths"}));
    for (const char* causal : {"False", "True"}) {
        for (const char* length : {"40", "128", "300"}) {
            for (const char* stages : {"1", "2"}) {
                EXPECT_TRUE(
                    attention({{"causal", causal}, {"length", length}, {"stages", stages}, {"block_N", "64"}})
                        .agrees())
                    << causal << length << stages;
            }
        }
    }
}

TEST(SpeedRules, AMaskThatHidesOneColumnStays) {
    const Subject subject = Subject::from("feeds.py", "last_column_masked", Arch::sm_90a);
    EXPECT_THAT(rules_in(subject.compiled()), Contains("mask-dropping"));
    EXPECT_TRUE(subject.gives({{"A", integers({64, 32}, 1, 1, 1)}}, "Seen", Values(64, 127 * 32)));
}

TEST(SpeedRules, PersistentBlocksOfUnequalLengthKeepTheirPhases) {
    const Subject subject = attention(
        {{"causal", "True"}, {"heads", "132"}, {"length", "640"}, {"block_N", "128"}, {"stages", "3"}});
    ASSERT_THAT(rules_in(subject.compiled()), Contains("persistent"));
    EXPECT_TRUE(subject.agrees_on_some_blocks());
}

TEST(SpeedRules, TheProducerFollowsCountsReadFromDataDownToZero) {
    const Tensor a = integers({int64_t{5} * 64, 256}, 1);
    const Tensor b = integers({64, 256}, 2);
    const Values left = values_of(a);
    const Values right = values_of(b);
    const Values steps{0, 4, 1, 0, 3};
    Values expected(size_t{5} * 64 * 64);
    for (size_t at = 0; at < expected.size(); ++at) {
        for (size_t k = 0; k < 64 * static_cast<size_t>(steps[at / 4096]); ++k) {
            expected[at] += left[(at / 64 * 256) + k] * right[(at % 64 * 256) + k];
        }
    }
    for (const char* stages : {"1", "2", "3"}) {
        const Subject subject =
            Subject::from("feeds.py", "uneven", Arch::sm_90a, {{"rows", "5"}, {"stages", stages}});
        EXPECT_THAT(rules_in(subject.compiled()), Contains("producer"));
        EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}, {"Steps", tensor_of({5}, steps)}}, "C", expected));
    }
}

TEST(SpeedRules, ALoadThatDependsOnTheKernelsWritesGetsNoProducerAndSaysWhy) {
    const Subject subject = Subject::from("feeds.py", "reads_its_own_writes", Arch::sm_90a);
    const Report report = subject.compiled();
    EXPECT_EQ(kernel_of(report).threads, 128);
    EXPECT_THAT(render(report.path.front().details.at(0)), HasSubstr("No producer warpgroup"));
    EXPECT_TRUE(subject.agrees());
}

TEST(SpeedRules, APersistentBlockWaitsInEachTurnForALoadOfItsOwn) {
    const Subject subject =
        Subject::from("feeds.py", "layered", Arch::sm_90a, {{"bias", "True"}, {"in_place", "True"}});
    ASSERT_THAT(rules_in(subject.compiled()), Contains("persistent"));
    EXPECT_TRUE(subject.agrees_on_some_blocks());
}

TEST(SpeedRules, ALoadThatNothingReadsKeepsItsOwnMemory) {
    EXPECT_TRUE(
        Subject::from("feeds.py", "layered", Arch::sm_90a, {{"M", "64"}, {"N", "128"}, {"unread", "True"}})
            .agrees());
}

TEST(SpeedRules, ARowMaskedByAFiniteValueKeepsItsWeights) {
    EXPECT_EQ(values_of(Subject::from("feeds.py", "finite_mask", Arch::sm_90a).run().tensors.at(1)),
              Values(64, 1));
}

TEST(SpeedRules, ALoopBecomesACopyOnlyIfItsStagesFit) {
    EXPECT_TRUE(Subject::from("feeds.py", "wide_box", Arch::sm_90a).agrees());
    EXPECT_THAT(Subject::from("feeds.py", "wide_box", Arch::sm_90a, {{"stages", "2"}}).compiled().cuda.text,
                HasSubstr("cp.async.bulk.tensor"));
}

TEST(SpeedRules, EveryScheduleTakesEachBlockOnce) {
    for (const auto& [rows, panel] : {std::pair{"1216", "0"}, {"2048", "0"}, {"1216", "4"}, {"64", "10"}}) {
        const Report report =
            Subject::from("feeds.py", "layered", Arch::sm_90a, {{"M", rows}, {"N", "1344"}, {"panel", panel}})
                .compiled();
        const TileOrder& order = kernel_of(report).tile_order.value();
        std::vector<int> taken(as_integer(order.tiles).value());
        for (size_t turn = 0; turn < taken.size(); ++turn) {
            const auto index = [&](size_t axis) {
                return evaluate(order.indices.at(axis),
                                [&](const Variable&) { return std::optional<Bits>(turn); })
                    .value();
            };
            ASSERT_LT(index(0), 21U);
            ++taken.at((index(1) * 21) + index(0));
        }
        EXPECT_THAT(taken, testing::Each(1)) << rows << " " << panel;
    }
}

TEST(SpeedRules, RandomMixturesAgreeWithTheReference) {
    std::mt19937 random(6);
    const auto one_of = [&](std::vector<std::string> values) { return values[random() % values.size()]; };
    for (int trial = 0; trial < 24; ++trial) {
        Settings settings{{"M", one_of({"64", "200", "2048"})},
                          {"N", one_of({"72", "2560"})},
                          {"K", one_of({"64", "200", "448"})},
                          {"stages", one_of({"1", "2", "3"})},
                          {"threads", one_of({"128", "256"})},
                          {"tile_M", one_of({"64", "128"})},
                          {"passes", one_of({"1", "2"})},
                          {"panel", one_of({"0", "0", "4", "3"})},
                          {"out", one_of({"'float16'", "'float32'"})}};
        for (const char* feature : {"skip", "bias", "scaled", "through_shared"}) {
            settings[feature] = one_of({"False", "False", "True"});
        }
        EXPECT_TRUE(Subject::from("feeds.py", "layered", Arch::sm_90a, settings).agrees_on_some_blocks())
            << testing::PrintToString(settings);
    }
}

}  // namespace
}  // namespace warpglass
