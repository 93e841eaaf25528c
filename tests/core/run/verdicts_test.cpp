// A clean verdict claims only what was checked: each thing that a run warns of, and similar cases that are
// fine.
#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "core/run/run.h"
#include "core/run/run_memory.h"

namespace warpglass {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

std::string source() {
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/core/run/kernels/verdicts.py").rdbuf();
    return text.str();
}

int line_of(const std::string& marker) {
    const std::string text = source();
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.find(marker)), '\n'));
}

Report compiled(const std::string& kernel, const Settings& settings = {}, const std::string& comment = "") {
    return compile(source() + comment, {.kernel = kernel, .settings = settings});
}

RunReport run(const std::string& kernel, const Settings& settings = {}, RunOptions options = {}) {
    const Report report = compiled(kernel, settings);
    EXPECT_TRUE(report.ok()) << render(report.diagnostics.at(0).message);
    options.on = options.on.value_or(Place::sim);
    return run_kernel(report, std::move(options));
}

// "warning unwritten" for each but the notes.
Texts findings(const RunReport& run) {
    Texts found;
    for (const Diagnostic& one : run.diagnostics) {
        if (one.severity != Severity::note) {
            found.push_back(std::string(name_of(one.severity)) + " " + std::string(name_of(one.code)));
        }
    }
    return found;
}

std::string first_message(const RunReport& run) {
    return render(run.diagnostics.at(0).message);
}

// The values are repeated until it is full.
Tensor tensor_of(const Shape& shape, const std::vector<double>& values, DType dtype = DType::float64) {
    Tensor tensor = zeros(dtype, shape);
    for (int64_t index = 0; index < element_count(shape); ++index) {
        store_element(tensor.bytes.data(), dtype, index, from_double(values[index % values.size()], dtype));
    }
    return tensor;
}

const RunOptions on_a_sample{.most_arithmetic = 1};

TEST(EveryBlock, IsJudgedByDefault) {
    const RunReport whole = run("one_bad_block", {{"fault", "none"}});
    EXPECT_TRUE(whole.is_clean());
    EXPECT_EQ(whole.judgement.blocks_judged, 24);
}

TEST(EveryBlock, RunsWhereOnlyASampleIsJudged) {
    const RunReport sampled = run("one_bad_block", {{"fault", "none"}}, on_a_sample);
    EXPECT_THAT(findings(sampled), ElementsAre("warning partial"));
    EXPECT_LE(sampled.judgement.verdict, Verdict::within_tolerance);
    EXPECT_THAT((std::array{sampled.blocks_run, sampled.blocks_computed, sampled.judgement.blocks_judged}),
                ElementsAre(24, 4, 4));
    EXPECT_FALSE(sampled.is_clean());
    EXPECT_TRUE(
        run("one_bad_block", {{"fault", "none"}}, {.all_blocks = true, .most_arithmetic = 1}).is_clean());
    EXPECT_EQ(run("one_bad_block", {{"fault", "none"}}, {.needs_results = true, .most_arithmetic = 1})
                  .blocks_computed,
              24);
}

TEST(EveryBlock, ShowsItsFaultOutsideTheSample) {
    const std::map<std::string, Texts> faults{{"race", {"error race"}},
                                              {"race_of_products", {"error race"}},
                                              {"overrun", {"error out-of-bounds"}},
                                              {"never_cleared", {"error uninitialized"}},
                                              {"assertion", {"error assertion"}},
                                              {"deadlock", {"error deadlock"}},
                                              {"skipped", {"warning unwritten", "warning partial"}},
                                              {"wrapped_index", {"warning overflow", "warning partial"}}};
    for (const auto& [fault, expected] : faults) {
        EXPECT_EQ(findings(run("one_bad_block", {{"fault", fault}}, on_a_sample)), expected) << fault;
    }
}

TEST(EveryBlock, DoesAMultiplyThatDecidesAnAddress) {
    EXPECT_THAT(findings(run("product_as_index", {}, on_a_sample)), ElementsAre("error out-of-bounds"));
    const RunReport right = run("product_as_index", {{"bad", "-1"}}, on_a_sample);
    EXPECT_TRUE(right.ok());
    EXPECT_EQ(right.blocks_computed, 24);
}

TEST(EveryBlock, IsLeftOutOnlyWhereThatIsAskedFor) {
    const RunReport sample = run("one_bad_block", {{"fault", "none"}}, {.blocks = 3});
    EXPECT_THAT(findings(sample), IsEmpty());
    EXPECT_EQ(sample.blocks_run, 3);
    for (const int64_t blocks : {3, 11}) {
        const RunReport first = run("counting", {}, {.blocks = blocks});
        EXPECT_THAT(findings(first), IsEmpty());
        EXPECT_EQ(first.blocks_run, blocks);
        EXPECT_EQ(first.judgement.verdict, Verdict::exact);
        EXPECT_EQ(value_of(first.tensors[0], 0), 32 * std::min<int64_t>(blocks, 8));
    }
}

TEST(FirstResult, ComesForALongRunOnly) {
    std::vector<RunReport> firsts;
    const RunOptions options{.most_arithmetic = 1,
                             .first_result = [&](RunReport first) { firsts.push_back(std::move(first)); }};
    run("one_bad_block", {{"fault", "none"}}, options);
    EXPECT_THAT(firsts, IsEmpty());
    const RunReport whole =
        run("one_bad_block", {{"fault", "assertion"}, {"blocks", "2400"}, {"bad", "2399"}}, options);
    ASSERT_EQ(firsts.size(), 1U);
    EXPECT_TRUE(firsts[0].provisional && firsts[0].ok() && !firsts[0].is_clean());
    EXPECT_LE(firsts[0].judgement.verdict, Verdict::within_tolerance);
    EXPECT_THAT(findings(whole), ElementsAre("error assertion"));
}

TEST(Unwritten, IsCountedOnTheSimulatorAndTheReference) {
    for (const Place place : {Place::sim, Place::reference}) {
        const RunReport short_grid = run("stores", {{"how", "short_grid"}, {"start", "0"}}, {.on = place});
        EXPECT_THAT(findings(short_grid), ElementsAre("warning unwritten"));
        EXPECT_THAT(first_message(short_grid), AllOf(HasSubstr(" 8 of the 200 "), HasSubstr("`B[192]`")));
    }
    for (const char* how : {"both_arms", "read_back"}) {
        EXPECT_THAT(first_message(run("stores", {{"how", how}, {"start", "0"}})),
                    HasSubstr(" 8 of the 200 "));
    }
    EXPECT_THAT(first_message(run("stores", {{"how", "outside"}, {"start", "0"}})),
                HasSubstr("None of the 200"));
    EXPECT_THAT(first_message(run("padded_rows", {{"columns", "5"}})),
                AllOf(HasSubstr(" 4 of the 24 "), HasSubstr("`B[0, 5]`")));
    EXPECT_TRUE(run("padded_rows", {{"columns", "6"}}).is_clean());
}

TEST(Unwritten, SparesWhatIsPartlyWrittenByDesign) {
    for (const char* how : {"in_place", "atomic", "filter", "append"}) {
        EXPECT_THAT(findings(run("stores", {{"how", how}, {"start", "5"}})), IsEmpty()) << how;
    }
    for (const auto& [how, comment] : {std::pair("scatter", "# warpglass: Where=permutation(200)\n"),
                                       std::pair("short_grid", "# warpglass: B=[0]\n")}) {
        EXPECT_TRUE(
            run_kernel(compiled("stores", {{"how", how}, {"start", "0"}}, comment), {.on = Place::sim})
                .is_clean())
            << how;
    }
}

TEST(Unwritten, AResultThatIsOnlyUpdatedStartsAsZerosWithAWarning) {
    EXPECT_EQ(compiled("adds_to_its_result").diagnostics.at(0).code, Code::portability);
    EXPECT_EQ(value_of(run("adds_to_its_result").tensors.at(1), 5), 5);
}

TEST(Unwritten, TellsAForgottenResultFromAnUnusedInput) {
    const RunReport forgetful = run("forgets_one");
    EXPECT_THAT(findings(forgetful), ElementsAre("warning unwritten"));
    EXPECT_THAT(first_message(forgetful), HasSubstr("7 elements of `Sums`"));
    EXPECT_TRUE(run("declares_its_result").is_clean());
}

TEST(Unwritten, ScratchCountsOnlyWhereAResultComesFromIt) {
    EXPECT_TRUE(run("through_scratch", {{"written", "40"}, {"read", "40"}}).is_clean());
    EXPECT_THAT(first_message(run("through_scratch", {{"written", "40"}, {"read", "41"}})),
                HasSubstr("24 of the 64 elements of `Parts`"));
}

RunReport run_on(const std::string& kernel, const Settings& settings, const std::vector<double>& values,
                 Place place = Place::sim) {
    return run(kernel, settings, {.on = place, .inputs = {{"A", tensor_of({64}, values)}}});
}

TEST(NotANumber, IsReportedAtTheLineThatFirstMadeIt) {
    for (const Place place : {Place::sim, Place::reference}) {
        for (const auto& [how, count] : {std::pair("kept", " 16 "), std::pair("spread", " 64 ")}) {
            const RunReport made = run_on("nans", {{"how", how}, {"dtype", "bfloat16"}}, {1, 2, 0, 3}, place);
            EXPECT_THAT(findings(made), ElementsAre("warning not-a-number")) << how;
            EXPECT_EQ(made.diagnostics.at(0).span.line, line_of("# zero by zero"));
            EXPECT_THAT(first_message(made), HasSubstr(count));
        }
    }
    EXPECT_THAT(findings(run_on("nans", {{"how", "kept"}, {"dtype", "int8"}}, {1, 2, 0, 3})),
                ElementsAre("warning not-a-number"));
    EXPECT_EQ(run_on("nans", {{"how", "sum"}}, {0}).diagnostics.at(0).span.line, line_of("# the sum"));
    const RunReport product =
        run("infinite_product", {}, {.inputs = {{"A", tensor_of({64, 32}, {INFINITY})}}});
    EXPECT_EQ(product.diagnostics.at(0).span.line, line_of("# infinity by zero"));
    const RunReport later = run("through_scratch", {{"written", "64"}, {"read", "33"}, {"value", "-1.0"}});
    EXPECT_EQ(later.diagnostics.at(0).span.line, line_of("# a part"));
}

TEST(NotANumber, IsNotReportedIfGivenMeantOrMaskedOut) {
    EXPECT_TRUE(run_on("nans", {{"how", "spread"}}, {1, NAN}).is_clean());
    EXPECT_TRUE(run("infinite_product", {}, {.inputs = {{"A", tensor_of({64, 32}, {NAN})}}}).is_clean());
    for (const char* how : {"masked", "maximum", "replaced"}) {
        EXPECT_TRUE(run_on("nans", {{"how", how}}, {1, 0}).is_clean()) << how;
    }
    EXPECT_TRUE(run("through_scratch", {{"written", "64"}, {"read", "32"}, {"value", "-1.0"}}).is_clean());
    EXPECT_TRUE(run("masked_softmax").is_clean());
}

TEST(Overflow, IsReportedWhereItReachesATensorOrAnIndex) {
    for (const auto& [how, marker] :
         {std::pair("product", "# the square"), std::pair("index", "# the square"),
          std::pair("sum", "# all of them"), std::pair("atomic", "# one by one")}) {
        for (const Place place : {Place::sim, Place::reference}) {
            const RunReport wrapped = run_on("wraps", {{"how", how}, {"out", "int32"}}, {100'000'000}, place);
            EXPECT_THAT(findings(wrapped), ElementsAre("warning overflow")) << how;
            EXPECT_EQ(wrapped.diagnostics.at(0).span.line, line_of(marker)) << how;
        }
        EXPECT_TRUE(run_on("wraps", {{"how", how}}, {46340}).is_clean()) << how;
    }
    EXPECT_THAT(findings(run_on("wraps", {{"how", "product"}, {"dtype", "int64"}}, {4e9})),
                ElementsAre("warning overflow"));
}

TEST(Overflow, IsNotReportedWhereWrappingIsMeantOrUnused) {
    for (const char* how : {"widened", "hash", "shift", "cast", "masked"}) {
        EXPECT_TRUE(run_on("wraps", {{"how", how}}, {100'000'000}).is_clean()) << how;
    }
    EXPECT_TRUE(run_on("wraps", {{"how", "product"}, {"dtype", "uint32"}}, {100'000'000}).is_clean());
}

TEST(RepeatedIndices, AreTriedUntilTheFileSaysThatThereAreNone) {
    for (const char* how : {"add", "store", "low_rows", "high_rows"}) {
        const RunReport tried = run("by_index", {{"how", how}});
        ASSERT_THAT(findings(tried), ElementsAre("warning race")) << how;
        EXPECT_EQ(tried.judgement.verdict, Verdict::exact);
        EXPECT_THAT(first_message(tried), HasSubstr("`# warpglass: Ids=permutation(100)`"));
        const std::string comment = tried.diagnostics[0].fixes.at(0).edits.at(0).text;
        EXPECT_TRUE(run_kernel(compiled("by_index", {{"how", how}}, comment), {.on = Place::sim}).is_clean());
    }
    EXPECT_TRUE(run("by_index", {{"how", "atomic"}}).is_clean());
    EXPECT_TRUE(run("by_index", {{"how", "flag"}}).is_clean());
    EXPECT_THAT(
        findings(run("by_index", {{"how", "add"}}, {.inputs = {{"Ids", tensor_of({16}, {1, 2, 3})}}})),
        ElementsAre("error race"));
}

TEST(Unjudged, IsAWarningButNotForAValueThatEveryThreadShares) {
    EXPECT_TRUE(run("weighted", {{"by_thread", "False"}}).is_clean());
    const RunReport own = run("weighted", {{"by_thread", "True"}});
    EXPECT_EQ(own.judgement.verdict, Verdict::unjudged);
    EXPECT_THAT(findings(own), ElementsAre("warning partial"));
    EXPECT_THAT(findings(run("weighted", {{"by_thread", "True"}}, {.on = Place::reference})), IsEmpty());
}

TEST(GivenValues, AreRoundedAndNeverChangedByMore) {
    const auto outcome = [](const char* dtype, double value) {
        const RunReport copied = run("copy", {{"dtype", dtype}},
                                     {.on = Place::reference, .inputs = {{"A", tensor_of({4}, {1, value})}}});
        return copied.ok() ? render(to_argument(value_of(copied.tensors[1], 1))) : first_message(copied);
    };
    const std::vector<std::tuple<const char*, double, double>> held{
        {"int8", -128, -128},   {"uint4", 15, 15},         {"float16", 65519, 65504},
        {"float16", 1e-9, 0},   {"float8_e4m3", 460, 448}, {"float8_e5m2", -INFINITY, -INFINITY},
        {"bfloat16", 1.001, 1}, {"float8_e4m3", NAN, NAN}, {"int64", -0x1p63, -0x1p63}};
    for (const auto& [dtype, value, expected] : held) {
        EXPECT_EQ(outcome(dtype, value), render(to_argument(expected))) << dtype;
    }
    const std::vector<std::pair<const char*, double>> refused{{"int8", 128},
                                                              {"uint8", -1},
                                                              {"int32", 0.5},
                                                              {"int32", NAN},
                                                              {"int64", 0x1p63},
                                                              {"int4", 8},
                                                              {"bool", 2},
                                                              {"float16", 65520},
                                                              {"float32", 1e39},
                                                              {"float8_e4m3", 480},
                                                              {"float8_e4m3", INFINITY},
                                                              {"float4_e2m1fn", NAN},
                                                              {"float8_e8m0fnu", 0},
                                                              {"float8_e8m0fnu", -2}};
    for (const auto& [dtype, value] : refused) {
        EXPECT_THAT(outcome(dtype, value), AllOf(HasSubstr("`A[1]`"), HasSubstr("cannot hold")))
            << dtype << value;
    }
    EXPECT_THAT(
        findings(run("copy", {{"dtype", "uint64"}}, {.inputs = {{"A", tensor_of({4}, {-1}, DType::int64)}}})),
        ElementsAre("error usage"));
    EXPECT_THAT(findings(run_kernel(compiled("copy", {{"dtype", "int8"}}, "# warpglass: A=[200]\n"),
                                    {.on = Place::sim})),
                ElementsAre("error usage"));
}

TEST(Memory, ARunThatCannotFitIsRefusedWithWhatItWouldTake) {
    const Report report = compiled("counting");
    const RunMemory memory = memory_of_run(*report.program, {{1}, {int64_t{1} << 40}}, {});
    EXPECT_EQ(memory.tensor_bytes, (int64_t{4} << 40) + 4);
    EXPECT_THAT(memory.peak_bytes / 4, AllOf(testing::Gt(int64_t{3} << 40), testing::Lt(int64_t{4} << 40)));
    EXPECT_THAT(
        [&] { require_room(memory); },
        testing::ThrowsMessage<UserError>(HasSubstr(std::to_string(memory.peak_bytes >> 20) + " MiB")));
}

}  // namespace
}  // namespace warpglass
