#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "core/device/child_process.h"
#include "core/formula/error_pattern.h"
#include "core/formula/expectation.h"
#include "core/formula/likely_formula.h"
#include "core/formula/sizes.h"
#include "core/formula/tolerance.h"

namespace warpglass::formula {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* path = WARPGLASS_SOURCE_DIR "/tests/core/formula/kernels/meant.py";

std::string source() {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

class Against : public testing::Test {
protected:
    void SetUp() override {
        for (const char* python : {"python3", "/usr/bin/python3"}) {
            if (run_program({"env", python, "-c", "import numpy"}, "", 60).status == 0) {
                python_ = python;
                return;
            }
        }
        GTEST_SKIP() << "Python has no NumPy";
    }

    RunReport run(const std::string& kernel, const Settings& settings, const std::string& function,
                  const std::vector<std::string>& via = {}) const {
        const Report report =
            compile(source(), {.kernel = kernel, .settings = settings, .arch = Arch::sm_80});
        const Expectation expectation{.formula = Formula{path, source(), function, python_}};
        RunOptions options{.on = Place::sim};
        prepare(report, expectation, options);
        RunReport result = run_kernel(report, options);
        options.via = via;
        check(report, options, expectation, result);
        return result;
    }

    static std::string error_of(const RunReport& result) {
        const auto found = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
        return found == result.diagnostics.end()
                   ? ""
                   : std::string(name_of(found->code)) + ": " + render(found->message);
    }

private:
    std::string python_;
};

TEST_F(Against, TheKernelsOwnRoundingsAreAllowed) {
    const RunReport result = run("attend", {}, "ref_program");
    EXPECT_EQ(error_of(result), "");
    EXPECT_EQ(result.expected.value().verdict, Verdict::within_tolerance);
}

TEST_F(Against, OneDroppedKeyIn4096Fails) {
    for (const char* key : {"0", "2049", "4095"}) {
        EXPECT_THAT(error_of(run("attend", {{"dropped", key}}, "ref_program")),
                    HasSubstr("unexpected: `O` differs from `ref_program`"));
    }
}

TEST_F(Against, AFormulasOwnNoiseIsNotBlamedOnTheKernel) {
    EXPECT_EQ(error_of(run("attend", {}, "in_halves")), "");
    EXPECT_THAT(error_of(run("attend", {{"dropped", "7"}}, "in_halves")), HasSubstr("unexpected"));
}

TEST_F(Against, ItRunsThroughALauncherAndMayPrint) {
    EXPECT_EQ(
        error_of(run("shifted", {{"N", "128"}}, "shift", {"sh", "-c", R"(echo welcome; exec "$@")", "sh"})),
        "");
}

TEST_F(Against, TheErrorNamesTheFirstElementAndThePattern) {
    EXPECT_THAT(error_of(run("shifted", {}, "shift")),
                testing::AllOf(HasSubstr("`B[960]`"), HasSubstr("960 to 999, the last 40"),
                               HasSubstr("never written")));
}

TEST_F(Against, AFormulaThatRaisesIsUsageWithItsLine) {
    EXPECT_THAT(error_of(run("shifted", {}, "raises")),
                testing::AllOf(HasSubstr("usage"), HasSubstr("return A.nothing")));
    EXPECT_THAT(error_of(run("shifted", {}, "absent")), HasSubstr("no such function"));
}

TEST_F(Against, ShrinkingFindsTheFirstSizeThatFails) {
    const CompileOptions options{.kernel = "shifted"};
    const Diagnostic failure = run("shifted", {}, "shift").diagnostics.back();
    const Trial trial = [&](const Settings& sizes) { return run("shifted", sizes, "shift").diagnostics; };
    EXPECT_EQ(shrink(compile(source(), options), options, failure, trial), (Settings{{"N", "65"}}));
}

TEST(Sizes, TheAwkwardOnesLieAroundTheTile) {
    const CompileOptions options{.kernel = "shifted"};
    std::vector<std::string> sizes;
    for (const Settings& one : awkward_sizes(compile(source(), options), options)) {
        sizes.push_back(one.at("N"));
    }
    EXPECT_THAT(sizes, ElementsAre("0", "1", "63", "65"));
}

TEST(LikelyFormula, IsFoundByItsNameOrItsUse) {
    EXPECT_EQ(likely_formula(source()), "ref_program");
    EXPECT_EQ(likely_formula("def f(a): pass\ndef g(a): pass\np.assert_allclose(g)\n"), "g");
    EXPECT_EQ(likely_formula("def refine(a): pass\n"), std::nullopt);
}

using Entry = std::function<double(int row, int column)>;

Tensor matrix(const Entry& entry, DType dtype = DType::float32) {
    Tensor tensor = zeros(dtype, {48, 48});
    for (int at = 0; at < 48 * 48; ++at) {
        store_element(tensor.bytes.data(), dtype, at, from_double(entry(at / 48, at % 48), dtype));
    }
    return tensor;
}

double right(int row, int column) {
    return 2 + std::sin((row * row * 48) + (column * column * 3) + column);
}

std::string pattern_of(const Entry& wrong, const Entry& wanted = right, DType dtype = DType::float32) {
    const RunReport run{.tensors = {matrix(wrong, dtype)}};
    return render(describe_pattern(run, compare(run.tensors[0], matrix(wanted, dtype), {})));
}

TEST(Pattern, SaysHowTheValuesAreWrong) {
    EXPECT_THAT(pattern_of([](int i, int j) { return right(j, i); }), HasSubstr("axes are transposed"));
    EXPECT_THAT(pattern_of([](int i, int j) { return right(i, j) / 2; }), HasSubstr("0.5 times"));
    EXPECT_THAT(pattern_of([](int i, int j) { return right(i, j) + 3; }), HasSubstr("off by 3"));
    EXPECT_THAT(pattern_of([](int i, int j) { return right(i + 1, j); }), HasSubstr("1 rows further"));
    EXPECT_THAT(pattern_of([](int i, int j) { return right(i, j ^ 1); }), HasSubstr("changed places"));
}

TEST(Pattern, SaysWhereTheyLie) {
    const auto where = [](bool (*is_wrong)(int, int)) {
        return pattern_of([&](int i, int j) { return is_wrong(i, j) ? 0 : right(i, j); });
    };
    EXPECT_THAT(where([](int i, int) { return i >= 43; }), HasSubstr("in rows 43 to 47, the last 5."));
    EXPECT_THAT(where([](int i, int j) { return i / 16 == 1 && j < 16; }),
                HasSubstr("in rows 16 to 31, and in columns 0 to 15."));
    EXPECT_THAT(where([](int, int j) { return j % 8 == 7; }), HasSubstr("columns 7 of every 8"));
    EXPECT_THAT(where([](int i, int j) { return i >= 40 || j >= 45; }),
                HasSubstr("the last 8 rows and the last 3 columns"));
    EXPECT_THAT(pattern_of([](int i, int j) { return (i + j) % 16; },
                           [](int i, int j) { return ((i + j) % 16) + 32; }, DType::uint8),
                HasSubstr("every second nibble is wrong: the high"));
}

TEST_F(Against, OnlyANearTieMayQuantiseTheOtherWay) {
    EXPECT_EQ(error_of(run("quantised", {}, "quantise_in_halves")), "");
    EXPECT_THAT(error_of(run("quantised", {{"raised", "9"}}, "quantise_in_halves")), HasSubstr("unexpected"));
}

TEST(Tolerance, RoundValuesGetNoCoarserOne) {
    EXPECT_EQ(compare(matrix([](int, int) { return 1020; }), matrix([](int, int) { return 1024; }), {}).wrong,
              48 * 48);
}

TEST(Tolerance, AGivenOneIsAbsoluteAndRelativeAndNaNIsNeverNear) {
    const Tensor off = matrix([](int i, int j) { return i + j == 0 ? NAN : right(i, j) * 1.01; });
    EXPECT_EQ(compare(off, matrix(right), {.tolerance = 0.01}).wrong, 1);
    EXPECT_EQ(compare(off, matrix(right), {.tolerance = 0.001}).wrong, 48 * 48);
}

}  // namespace
}  // namespace warpglass::formula
