// The reference and its verdicts, on programs from the front end. Targets are modelled here, so nothing of
// lowering is involved until the last tests, of whole runs.
#include "core/sim/reference/reference.h"

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <numeric>
#include <set>
#include <sstream>

#include "core/run/plain_gemm.h"
#include "core/run/run.h"
#include "core/sim/inputs.h"
#include "core/sim/reference/coverage.h"

namespace warpglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string source() {
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/core/run/kernels/judged.py").rdbuf();
    return text.str();
}

int line_of(const std::string& marker) {
    const std::string text = source();
    return 1 + static_cast<int>(
                   std::count(text.begin(), text.begin() + static_cast<int64_t>(text.find(marker)), '\n'));
}

std::vector<double> values_of(const Tensor& tensor) {
    std::vector<double> values(element_count(tensor.shape));
    for (int64_t index = 0; index < std::ssize(values); ++index) {
        values[index] = value_of(tensor, index);
    }
    return values;
}

void set(Tensor& tensor, int64_t index, double value) {
    store_element(tensor.bytes.data(), tensor.dtype, index, from_double(value, tensor.dtype));
}

// A kernel of the file, with seeded inputs.
struct Case {
    tile::Program program;
    std::vector<Tensor> tensors;

    explicit Case(const std::string& kernel, const Settings& settings = {}) {
        const FrontEndResult front = run_front_end(source(), {.kernel = kernel, .settings = settings});
        if (!front.program) {
            throw UserError(front.diagnostics.at(0));
        }
        program = *front.program;
        const std::vector<InputUse> uses = find_input_uses(program, {});
        for (size_t index = 0; index < uses.size(); ++index) {
            const Buffer& tensor = *program.tensors[index];
            tensors.push_back(seeded_tensor(tensor.name, tensor.dtype, static_shape(tensor), uses[index], 1));
        }
    }

    Reference reference(const ReferenceOptions& options = {}) const {
        return {program, {}, tensors, options};
    }

    Coverage coverage(int64_t blocks) const {
        return choose_coverage(program, {}, tensors, {.blocks = blocks});
    }

    std::vector<Tensor> results() const {
        std::vector<Tensor> results = tensors;
        const Reference run = reference();
        EXPECT_FALSE(run.fault()) << render(run.fault()->message);
        run.copy_results(results);
        return results;
    }

    Diagnostic fault() const { return reference().fault().value_or(Diagnostic{}); }
};

// A matrix unit that aligns each instruction's terms to the largest, and cuts them after `kept_bits`.
struct MatrixUnit {
    int depth = 16;
    int kept_bits = 23;
    DType accumulator = DType::float32;
    int skipped_step = -1;

    double dot(const double* a, const double* b, int length) const {
        double sum = 0;
        for (int first = 0; first < length; first += depth) {
            double largest = std::fabs(sum);
            for (int k = first; k < first + depth; ++k) {
                largest = std::max(largest, std::fabs(a[k] * b[k]));
            }
            if (first / depth == skipped_step || largest == 0) {
                continue;
            }
            const double grain = std::ldexp(1.0, std::ilogb(largest) - kept_bits);
            sum = std::trunc(sum / grain);
            for (int k = first; k < first + depth; ++k) {
                sum += std::trunc(a[k] * b[k] / grain);
            }
            sum = to_double(from_double(sum * grain, accumulator), accumulator);
        }
        return sum;
    }

    std::vector<Tensor> multiply(std::vector<Tensor> tensors) const {
        const std::vector<double> a = values_of(tensors[0]);
        const std::vector<double> b = values_of(tensors[1]);
        const auto length = static_cast<int>(tensors[0].shape[1]);
        for (int64_t index = 0; index < element_count(tensors[2].shape); ++index) {
            const auto [row, column] = std::div(index, tensors[2].shape[1]);
            set(tensors[2], index, dot(&a[row * length], &b[column * length], length));
        }
        return tensors;
    }
};

TEST(Bounds, PassTruncatingUnitsAndFailOneDroppedStepIn4096) {
    const std::vector<std::pair<Settings, MatrixUnit>> cases{
        {{}, {}},
        {{{"out", "float16"}}, {}},
        {{{"dtype", "bfloat16"}, {"out", "bfloat16"}}, {.depth = 8}},
        {{{"accum", "float16"}, {"out", "float16"}}, {.accumulator = DType::float16}},
        {{{"dtype", "float8_e4m3"}}, {.depth = 32, .kept_bits = 13}}};
    for (auto [settings, unit] : cases) {
        settings.insert({{"M", "16"}, {"N", "32"}, {"K", "4096"}});
        const Case gemm("gemm", settings);
        const Reference reference = gemm.reference();
        SCOPED_TRACE(testing::PrintToString(settings));
        EXPECT_LE(reference.judge(unit.multiply(gemm.tensors)).verdict, Verdict::within_tolerance);
        unit.skipped_step = 77;
        const Judgement dropped = reference.judge(unit.multiply(gemm.tensors));
        ASSERT_EQ(dropped.verdict, Verdict::mismatch);
        EXPECT_EQ(dropped.diagnostics.at(0).span.line, line_of("# the result"));
    }
}

TEST(Bounds, HoldWhereEveryTruncationErrsTheSameWay) {
    for (const auto& [dtype, unit] :
         {std::pair("float16", MatrixUnit{}), std::pair("float8_e4m3", MatrixUnit{32, 13})}) {
        Case gemm("gemm", {{"M", "8"}, {"N", "8"}, {"K", "4096"}, {"dtype", dtype}});
        for (int64_t index = 0; index < 8 * 4096; ++index) {
            set(gemm.tensors[0], index, std::fabs(value_of(gemm.tensors[0], index)));
            set(gemm.tensors[1], index, std::fabs(value_of(gemm.tensors[1], index)));
        }
        EXPECT_EQ(gemm.reference().judge(unit.multiply(gemm.tensors)).verdict, Verdict::within_tolerance)
            << dtype;
    }
}

// Online softmax in float32, with fused and approximate steps.
std::vector<Tensor> attend(std::vector<Tensor> tensors, int skipped_step) {
    const std::vector<double> q = values_of(tensors[0]);
    const std::vector<double> k = values_of(tensors[1]);
    const std::vector<double> v = values_of(tensors[2]);
    const auto rough_exp2 = [](float x) { return std::nextafter(std::exp2(x), 2.0F); };
    for (int64_t row = 0; row < 16; ++row) {
        std::array<float, 64> out{};
        float top = -INFINITY;
        float total = 0;
        for (int64_t step = 0; step < tensors[1].shape[0] / 64; ++step) {
            std::array<float, 64> scores{};
            for (int64_t key = 0; key < 64; ++key) {
                scores[key] =
                    static_cast<float>(MatrixUnit{}.dot(&q[row * 64], &k[((step * 64) + key) * 64], 64));
            }
            const float old_top = std::exchange(top, std::max(top, std::ranges::max(scores)));
            const float decay = rough_exp2((old_top - top) * 0.125F);
            total *= decay;
            std::ranges::for_each(out, [&](float& value) { value *= decay; });
            for (int64_t key = 0; key < 64; ++key) {
                const float weight = rough_exp2(std::fma(scores[key], 0.125F, -top * 0.125F));
                const float narrow = to_float(from_double(weight, DType::float16), DType::float16);
                total += weight;
                for (int64_t column = 0; column < 64 && step != skipped_step; ++column) {
                    out[column] += narrow * static_cast<float>(v[(((step * 64) + key) * 64) + column]);
                }
            }
        }
        for (int64_t column = 0; column < 64; ++column) {
            set(tensors[3], (row * 64) + column, out[column] / total);
        }
    }
    return tensors;
}

TEST(Bounds, PassAttentionAndFailItWithoutOneTileOfValues) {
    const Case attention("attention");
    const Reference reference = attention.reference();
    EXPECT_LE(reference.judge(attend(attention.tensors, -1)).verdict, Verdict::within_tolerance);
    const Judgement dropped = reference.judge(attend(attention.tensors, 5));
    EXPECT_GT(dropped.tensors.at(0).wrong, 512);
}

TEST(Bounds, AllowAFusedProductAndNothingElse) {
    const Case kernel("product_and_sum");
    const Reference reference = kernel.reference();
    std::vector<Tensor> results = kernel.results();
    EXPECT_EQ(reference.judge(results).verdict, Verdict::exact);
    for (int index = 0; index < 256; ++index) {
        set(results[3], index,
            (value_of(results[0], index) * value_of(results[1], index)) + value_of(results[2], index));
    }
    EXPECT_EQ(reference.judge(results).verdict, Verdict::within_tolerance);
    results[4].bytes[0] ^= 1;
    const Judgement off_by_an_ulp = reference.judge(results);
    ASSERT_EQ(off_by_an_ulp.verdict, Verdict::mismatch);
    EXPECT_THAT(render(off_by_an_ulp.diagnostics.at(0).message), HasSubstr("`Plain[0]`"));
}

TEST(Bounds, AllowAnyOrderOfASumAndNoLostTerm) {
    const Case kernel("sum_and_scan");
    std::vector<Tensor> results = kernel.tensors;
    for (int row = 0; row < 2; ++row) {
        float sum = 0;
        for (int index = (row * 500) + 499; index >= row * 500; --index) {
            sum += static_cast<float>(value_of(results[0], index));
            set(results[2], index, sum);
        }
        set(results[1], row, sum);
    }
    EXPECT_EQ(kernel.reference().judge(results).verdict, Verdict::within_tolerance);
    set(results[1], 0, value_of(results[1], 0) - 0.05);
    EXPECT_EQ(kernel.reference().judge(results).verdict, Verdict::mismatch);
}

TEST(Bounds, AreEstimatedForAnIterationAndThenCannotConvict) {
    const Case newton("square_roots");
    std::vector<Tensor> results = newton.tensors;
    for (int index = 0; index < 64; ++index) {
        const float square = 1 + std::fabs(static_cast<float>(value_of(results[0], index)));
        float root = 1;
        for (int step = 0; step < 60; ++step) {
            root -= std::fma(root, root, -square) / (2 * root);
        }
        set(results[1], index, root);
    }
    const Judgement estimated = newton.reference().judge(results);
    EXPECT_EQ(estimated.verdict, Verdict::within_tolerance);
    EXPECT_THAT(render(estimated.reason), HasSubstr("estimated"));
    const int64_t element = estimated.tensors.at(0).largest_error_at;
    set(results[1], element, value_of(results[1], element) + 1e-4);
    EXPECT_EQ(newton.reference().judge(results).verdict, Verdict::unjudged);
}

TEST(Verdicts, ABranchThatCouldGoEitherWayExcusesOnlyItsOwnElement) {
    Case kernel("threshold");
    set(kernel.tensors[0], 0, std::log(2.0));
    const Reference reference = kernel.reference();
    std::vector<Tensor> results = kernel.results();
    set(results[1], 0, 1 - value_of(results[1], 0));
    const Judgement close_call = reference.judge(results);
    EXPECT_EQ(close_call.verdict, Verdict::unjudged);
    EXPECT_THAT(render(close_call.reason), HasSubstr("line " + std::to_string(line_of("# a close call"))));
    set(results[1], 1, 1 - value_of(results[1], 1));
    EXPECT_EQ(reference.judge(results).verdict, Verdict::mismatch);
}

TEST(Verdicts, WhatDependsOnTheLayoutIsNotJudged) {
    const Case kernel("sums_by_thread");
    std::vector<Tensor> results = kernel.results();
    set(results[1], 0, value_of(results[1], 0) + 1);
    const Judgement judgement = kernel.reference().judge(results);
    EXPECT_EQ(judgement.verdict, Verdict::unjudged);
    EXPECT_THAT(render(judgement.reason), HasSubstr("which thread runs which iteration"));
}

TEST(Verdicts, TicketsMayComeInAnyOrderButMustAllBeCounted) {
    const Case kernel("tickets");
    std::vector<Tensor> results = kernel.results();
    set(results[1], 0, 63);
    set(results[1], 63, 0);
    EXPECT_EQ(kernel.reference().judge(results).verdict, Verdict::order_dependent);
    set(results[0], 0, 63);
    EXPECT_EQ(kernel.reference().judge(results).verdict, Verdict::mismatch);
}

TEST(Reference, MultipliesIntegersOfARaggedProblemExactly) {
    const Case gemm(
        "gemm",
        {{"M", "70"}, {"N", "9"}, {"K", "96"}, {"dtype", "int8"}, {"accum", "int32"}, {"out", "int32"}});
    const MatrixUnit exact{.kept_bits = 40, .accumulator = DType::float64};
    EXPECT_EQ(gemm.results()[2].bytes, exact.multiply(gemm.tensors)[2].bytes);
}

TEST(Reference, ExpandsSparseOperandsByTheirMetadata) {
    const std::vector<Tensor> results = Case("sparse").results();
    for (int index = 0; index < 16 * 8; ++index) {
        const auto [row, column] = std::div(index, 8);
        double sum = 0;
        for (int group = 0; group < 8; ++group) {
            const auto nibble =
                static_cast<int>(load_element(results[1].bytes.data(), DType::uint4, (row * 8) + group));
            ASSERT_LT(nibble % 4, nibble / 4);
            sum += value_of(results[0], (row * 16) + (2 * group)) *
                   value_of(results[2], (((4 * group) + (nibble % 4)) * 8) + column);
            sum += value_of(results[0], (row * 16) + (2 * group) + 1) *
                   value_of(results[2], (((4 * group) + (nibble / 4)) * 8) + column);
        }
        ASSERT_NEAR(value_of(results[3], index), sum, 1e-5);
    }
}

TEST(Reference, ThreadsLeaveALoopEachAtItsOwnTime) {
    const Tensor out = Case("threads_diverge").results()[0];
    for (int thread = 0; thread < 64; ++thread) {
        const int steps = std::min(thread ^ 1, 40);
        ASSERT_EQ(value_of(out, thread), steps * (steps - 1) / 2) << thread;
    }
}

TEST(Reference, RolesTakeTurnsAndAMissingArrivalIsADeadlock) {
    const std::vector<Tensor> results = Case("handshake", {{"loads", "4"}, {"waits", "4"}}).results();
    EXPECT_EQ(results[1].bytes, results[0].bytes);
    const Diagnostic fault = Case("handshake", {{"loads", "3"}, {"waits", "4"}}).fault();
    EXPECT_EQ(fault.code, Code::deadlock);
    EXPECT_EQ(fault.span.line, line_of("# the consumer waits"));
    EXPECT_THAT(render(fault.message), testing::AllOf(HasSubstr("128 to 255"), HasSubstr("`loaded`"),
                                                      HasSubstr("phase 3 has 0 of 128")));
}

TEST(Reference, BranchesThatWaitRunBesideEachOther) {
    const std::vector<Tensor> results = Case("branches_as_roles").results();
    EXPECT_EQ(results[1].bytes, results[0].bytes);
}

TEST(Reference, AViewSeesTheSameBits) {
    const std::vector<Tensor> results = Case("halves").results();
    EXPECT_EQ(results[1].bytes, results[0].bytes);
}

TEST(Reference, AnUndefinedValueIsAFaultOnlyWhereItIsUsed) {
    EXPECT_EQ(value_of(Case("half_written", {{"used", "32"}}).results()[0], 31), 6);
    const Diagnostic fault = Case("half_written", {{"used", "33"}}).fault();
    EXPECT_EQ(fault.code, Code::uninitialized);
    EXPECT_EQ(fault.span.line, line_of("# the first read"));
    EXPECT_THAT(render(fault.message), HasSubstr("`staged[32]`"));
}

TEST(Reference, NamesAnOverrunAndAnEndlessLoop) {
    const Diagnostic overrun = Case("half_written", {{"used", "0"}, {"shift", "1"}}).fault();
    EXPECT_EQ(overrun.code, Code::out_of_bounds);
    EXPECT_THAT(render(overrun.message), HasSubstr("`staged[64]`"));
    const Diagnostic endless = Case("endless").fault();
    EXPECT_EQ(endless.code, Code::timeout);
    EXPECT_EQ(endless.span.line, line_of("# never odd"));
}

TEST(Sampling, TakesTheFirstLastAndRaggedBlocksAndJudgesOnlyThose) {
    const Case gemm("gemm", {{"M", "200"}, {"N", "300"}});
    const Coverage coverage = gemm.coverage(5);
    const Reference reference = gemm.reference({.sample = coverage.sample});
    EXPECT_THAT(coverage.sample.value(), testing::IsSupersetOf({0, 4, 15, 19}));
    EXPECT_EQ(coverage.survey.value().flops, 2.0 * 256 * 320 * 64);
    std::vector<Tensor> results = gemm.results();
    const Judgement judgement = reference.judge(results);
    EXPECT_EQ(judgement.verdict, Verdict::exact);
    EXPECT_LT(judgement.tensors.at(0).judged, 5 * 64 * 64);
    set(results[2], (200 * 300) - 1, 1e3);
    EXPECT_EQ(reference.judge(results).verdict, Verdict::mismatch);
}

TEST(Verdicts, APartialSumThatOverflowsIsNoMismatch) {
    for (const auto& [size, overflows] : {std::pair{80.0, true}, {8.0, false}}) {
        Case kernel("half_sums");
        for (int64_t index = 0; index < 512; ++index) {
            set(kernel.tensors[0], index, index % 32 < 16 ? size : -size);
            set(kernel.tensors[1], index, size);
        }
        std::vector<Tensor> results = kernel.results();
        set(results[2], 0, std::numeric_limits<double>::infinity());
        EXPECT_EQ(kernel.reference().judge(results).verdict == Verdict::mismatch, !overflows);
    }
}

TEST(Sampling, IsRefusedWhereBlocksShareAnElement) {
    const Case split("gemm", {{"M", "128"}, {"K", "128"}, {"parts", "2"}});
    EXPECT_FALSE(split.coverage(2).sample);
    EXPECT_THAT(render(split.coverage(2).why_no_sample.value()), HasSubstr("`C`"));
    EXPECT_EQ(split.reference().judge(MatrixUnit{}.multiply(split.tensors)).verdict,
              Verdict::within_tolerance);

    Case scatter("indirect");
    EXPECT_TRUE(scatter.coverage(2).sample);
    set(scatter.tensors[2], 40, value_of(scatter.tensors[2], 70));
    EXPECT_FALSE(scatter.coverage(2).sample);
}

TEST(Inputs, SuitTheirUses) {
    const Case kernel("indirect");
    const auto distinct = [&](size_t tensor) {
        const std::vector<double> values = values_of(kernel.tensors[tensor]);
        return std::set(values.begin(), values.end());
    };
    EXPECT_GT(*distinct(0).begin(), 0);
    EXPECT_THAT(distinct(1), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT_EQ(distinct(2).size(), 128U);
    EXPECT_EQ(*distinct(2).rbegin(), 127);
    EXPECT_THAT(distinct(3), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    EXPECT_THAT(distinct(4), ElementsAre(0));
}

TEST(Inputs, KeepWithinWhatTheKernelAsserts) {
    const std::vector<double> values = values_of(Case("asserted").tensors[0]);
    EXPECT_THAT(std::set(values.begin(), values.end()), ElementsAre(0, 1, 2, 3, 4));
}

TEST(Inputs, FloatsAreStandardNormalAndFollowTheSeed) {
    const auto make = [](const char* name, uint64_t seed) {
        return values_of(seeded_tensor(name, DType::float32, {40000}, {.is_read = true}, seed));
    };
    const std::vector<double> values = make("A", 0);
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / 40000, 0, 0.02);
    EXPECT_NEAR(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / 40000, 1, 0.03);
    EXPECT_TRUE(values == make("A", 0) && values != make("A", 1) && values != make("B", 0));
}

std::optional<PlainGemm> plain_gemm_of(const Case& kernel) {
    std::vector<Shape> shapes;
    for (const Tensor& tensor : kernel.tensors) {
        shapes.push_back(tensor.shape);
    }
    return find_plain_gemm(kernel.program, shapes, kernel.reference().flops());
}

TEST(PlainGemm, IsRecognisedByItsStructure) {
    const PlainGemm plain = plain_gemm_of(Case("gemm", {{"M", "100"}, {"K", "32"}})).value();
    EXPECT_THAT((std::array{plain.m, plain.n, plain.k}), ElementsAre(100, 64, 32));
    EXPECT_TRUE(plain.transpose_b && !plain.transpose_a && plain.same_result);
    EXPECT_FALSE(plain_gemm_of(Case("gemm", {{"relu", "True"}})).value().same_result);
    EXPECT_FALSE(plain_gemm_of(Case("attention", {{"length", "64"}})));
    const PlainGemm sparse = plain_gemm_of(Case("sparse")).value();
    EXPECT_TRUE(sparse.sparse_a && !sparse.same_result);
}

TEST(Run, FollowsTheRecipesInAComment) {
    const auto run_with = [](const std::string& recipe) {
        const std::string text = "# warpglass: length=4 A=" + recipe + "\n" + source();
        return run_kernel(compile(text, {.kernel = "doubling"}), {.on = Place::reference});
    };
    const auto values = [&](const std::string& recipe) { return values_of(run_with(recipe).tensors.at(0)); };
    EXPECT_THAT(values("[7, -1]"), ElementsAre(7, -1, 7, -1, 7));
    EXPECT_THAT(values("range(length)"), ElementsAre(0, 1, 2, 3, 0));
    EXPECT_THAT(values("range(9, 0, -4)"), ElementsAre(9, 5, 1, 9, 5));
    EXPECT_THAT(values("permutation(5)"), testing::UnorderedElementsAre(0, 1, 2, 3, 4));
    EXPECT_THAT(values("randint(3, 5)"), testing::Each(testing::AnyOf(3, 4)));
    for (const char* wrong :
         {"range(0)", "range(1, 5, 0)", "[]", "permutation(width)", "randint(1", "uniform(1)"}) {
        const Diagnostic refusal = run_with(wrong).diagnostics.at(0);
        EXPECT_TRUE(refusal.code == Code::syntax && refusal.span.line == 1) << wrong;
    }
}

TEST(Run, TakesSizesFromTheInputsAndRefusesOnesThatDoNotFit) {
    const Report report = compile(source(), {.kernel = "doubling"});
    const auto refusal = [&](std::map<std::string, Tensor> inputs) {
        return run_kernel(report, {.on = Place::sim, .inputs = std::move(inputs)}).diagnostics.at(0).code;
    };
    Tensor input = zeros(DType::float64, {41});
    set(input, 40, 21);
    const RunReport run =
        run_kernel(report, {.on = Place::sim, .inputs = {{"A", input}}, .record_writers = true});
    ASSERT_EQ(run.judgement.verdict, Verdict::exact);
    EXPECT_EQ(value_of(run.tensors[1], 39), 42);
    EXPECT_EQ(run.writers[1][39].block, 1);
    EXPECT_EQ(refusal({}), Code::missing_parameter);
    EXPECT_EQ(refusal({{"Z", input}}), Code::usage);
    EXPECT_EQ(refusal({{"A", input}, {"B", input}}), Code::usage);
}

}  // namespace
}  // namespace warpglass
