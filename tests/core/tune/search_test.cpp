// All of a search that needs no GPU. tests/cli/tune_test.cpp has the rest.
#include <gmock/gmock.h>

#include <cmath>

#include "core/sim/reference/reference.h"
#include "core/tune/compiled_candidate.h"
#include "core/tune/order.h"
#include "core/tune/tuning.h"

namespace warpglass::tune {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The names mislead on purpose.
std::string gemm(const std::string& decorator = "") {
    return "import tilelang\nimport tilelang.language as T\n" + decorator + R"(
def product(block_M=256, tile=512, p=64, q=128, r=32, warps=4, s=2, scale=3, dtype="float16"):
    @T.prim_func
    def main(A: T.Tensor((block_M, tile), dtype), B: T.Tensor((512, tile), dtype), C: T.Tensor((block_M, 512), "float32")):
        with T.Kernel(T.ceildiv(block_M, p), T.ceildiv(512, q), threads=32 * warps) as (x, y):
            a = T.alloc_shared((p, r), dtype)
            b = T.alloc_shared((q, r), dtype)
            c = T.alloc_fragment((p, q), "float32")
            T.fill(c, scale)
            for k in T.Pipelined(T.ceildiv(tile, r), num_stages=s):
                T.copy(A[x * p, k * r], a)
                T.copy(B[y * q, k * r], b)
                T.gemm(a, b, c, transpose_B=True)
            T.copy(c, C[x * p, y * q])
    return main
product()
)";
}

// Its blocks leave out the rows that `tile` does not divide.
constexpr const char* doubling = R"(import tilelang.language as T
def double(n=96, tile=32, factor=2):
    @T.prim_func
    def main(A: T.Tensor((n,), "float32"), B: T.Tensor((n,), "float32")):
        with T.Kernel(n // tile, threads=32) as x:
            for i in T.Parallel(tile):
                B[x * tile + i] = A[x * tile + i] * factor
    return main
)";

std::string summary(const Space& space, const std::string& name) {
    const Knob& knob = *std::ranges::find(space.knobs, name, &Knob::name);
    return std::string(name_of(knob.role)) + ": " + join(knob.values, " ");
}

std::string refusal(const std::string& source, const SpaceOptions& options) {
    try {
        plan_space(source, {}, options);
    } catch (const UserError& error) {
        return error.what();
    }
    return "none";
}

TEST(Space, RolesComeFromUseAndNotFromNames) {
    const Space space = plan_space(gemm(), {}, {});
    EXPECT_EQ(summary(space, "block_M"), "size: 256");
    EXPECT_EQ(summary(space, "tile"), "size: 512");
    EXPECT_EQ(summary(space, "q"), "gemm-tile: 64 128 192 256");
    EXPECT_EQ(summary(space, "r"), "gemm-depth: 32 64 128");
    EXPECT_EQ(summary(space, "warps"), "threads: 4 8");
    EXPECT_EQ(summary(space, "s"), "stages: 1 2 3 4 5");
    EXPECT_EQ(summary(space, "scale"), "other: 3");
    EXPECT_EQ(settings_text(space, space.settings_at(space.start())), "p=64 q=128 r=32 warps=4 s=2");
    EXPECT_EQ(summary(plan_space(gemm(), {.settings = {{"dtype", "float8_e4m3"}}}, {}), "r"),
              "gemm-depth: 32 64 128 256");
}

TEST(Space, TheUserGivesAndFixesValues) {
    const Space space =
        plan_space(gemm(), {.settings = {{"r", "64"}, {"block_M", "1024"}}},
                   {.given = {{"p", {"256", "128"}}, {"scale", {"3", "4"}}}, .settings_are_fixed = true});
    EXPECT_EQ(settings_text(space, space.settings_at(space.start())), "p=256 q=128 r=64 warps=4 s=2 scale=3");
    EXPECT_EQ(space.size(), 2 * 4 * 2 * 5 * 2);
    EXPECT_THAT(refusal(gemm(), {.given = {{"tile", {"64", "128"}}}}), HasSubstr("size of the problem"));
    EXPECT_THAT(refusal(gemm(), {.given = {{"wraps", {"1", "2"}}}}), HasSubstr("no parameter `wraps`"));
    EXPECT_EQ(refusal(gemm(), {.given = {{"s", {"99", "3"}}}}), "none");
    EXPECT_THAT(split_values("1, (2, 3) 'a b'"), ElementsAre("1", "(2, 3)", "'a b'"));
}

TEST(Space, TheFilesConfigurationsAreItsOnlyRows) {
    const std::string source = gemm(
        "@tilelang.autotune(configs=[dict(p=p, scale=s) for p in (64, 128) for s in range(p // 2, p // 2 + "
        "50)])\n@tilelang.jit");
    const Space space = plan_space(source, {}, {});
    EXPECT_EQ(space.size(), 100);
    EXPECT_EQ(settings_text(space, space.settings_at(space.at(99))), "p=128 scale=113");
    EXPECT_EQ(plan_space(source, {}, {.given = {{"scale", {"2"}}, {"r", {"32", "64"}}}}).size(), 4);
    EXPECT_EQ(summary(plan_space(source, {}, {.use_configurations = false}), "r"), "gemm-depth: 32 64 128");
}

TEST(Order, ComesToEachPointOnceAndCorrectsAModelThatIsWrongOfOneKnob) {
    const Space space = plan_space(gemm(), {}, {});
    const Point best = space.at(space.size() - 7);
    const auto seconds_at = [&](const Point& point, size_t ignored) {
        double seconds = 1;
        for (size_t knob = 0; knob < best.size(); ++knob) {
            seconds *= knob == ignored ? 1
                                       : 1 + (0.1 * std::abs(static_cast<double>(point[knob]) -
                                                             static_cast<double>(best[knob])));
        }
        return seconds;
    };
    const size_t widest =
        std::ranges::max_element(space.knobs, {}, [](const Knob& knob) { return knob.values.size(); }) -
        space.knobs.begin();
    std::map<Point, double> expected;
    for (size_t index = 0; index < space.size(); ++index) {
        expected[space.at(index)] = seconds_at(space.at(index), widest);
    }
    Order order(space, expected);
    std::vector<Point> taken;
    while (const std::optional<Point> point = order.next()) {
        order.record(*point, seconds_at(*point, best.size()));
        taken.push_back(*point);
    }
    EXPECT_EQ(taken.front(), space.start());
    EXPECT_EQ(std::set(taken.begin(), taken.end()).size(), space.size());
    EXPECT_LT(std::ranges::find(taken, best) - taken.begin(), 10);
}

TEST(Tuning, RanksWithNoGpu) {
    const Tuning found = tune_kernel(
        gemm(),
        {.space =
             {.given = {{"s", {"1", "3"}}, {"p", {"64"}}, {"q", {"128"}}, {"r", {"32"}}, {"warps", {"4"}}}},
         .only_ranks = true});
    const std::vector<size_t> ranking = found.ranking();
    ASSERT_EQ(ranking.size(), 2);
    EXPECT_EQ(found.candidates[ranking[0]].values.at("s"), "3");
    EXPECT_FALSE(found.winner);
}

TEST(CompiledCandidate, IsPrunedBySharedMemoryAndByRegisters) {
    ResultChecker checker({});
    const auto reason = [&](const Settings& values) {
        SpaceOptions options;
        for (const auto& [name, value] :
             Settings{{"p", "64"}, {"q", "128"}, {"r", "32"}, {"warps", "4"}, {"s", "2"}}) {
            options.given[name] = {value, values.contains(name) ? values.at(name) : value};
        }
        const Space space = plan_space(gemm(), {}, options);
        const CompiledCandidate compiled =
            compile_candidate(gemm(), {}, space, space.at(space.size() - 1), checker);
        return compiled.pruned ? render(compiled.pruned->message) : "admitted";
    };
    EXPECT_THAT(reason({{"p", "128"}, {"r", "128"}, {"s", "4"}}), HasSubstr("shared memory"));
    EXPECT_THAT(reason({{"p", "128"}, {"q", "256"}}), HasSubstr("`c` alone takes 256"));
    EXPECT_EQ(reason({{"p", "128"}, {"q", "256"}, {"warps", "8"}}), "admitted");
}

TEST(ResultChecker, AResultMustBeRightAndTheSameJob) {
    ResultChecker checker({});
    uint64_t digest = 0;
    const auto check = [&](const Settings& settings, float nudge) {
        const Report report = compile(doubling, {.settings = settings});
        const std::shared_ptr<const Posed> posed = checker.pose(report);
        std::vector<Tensor> tensors = posed->problem.tensors;
        Reference(*report.program, {}, tensors, {}).copy_results(tensors);
        store_element(tensors[1].bytes.data(), DType::float32, 5,
                      from_double(value_of(tensors[1], 5) + nudge, DType::float32));
        const Finding finding = checker.check(report, *posed, {.digest = ++digest, .written = {tensors[1]}});
        return std::string(finding.fault ? name_of(finding.fault->code) : name_of(finding.verdict));
    };
    EXPECT_EQ(check({}, 1), "mismatch");
    EXPECT_EQ(check({}, 0), "exact");
    EXPECT_EQ(check({{"tile", "16"}}, 0), "exact");
    EXPECT_EQ(check({{"tile", "16"}}, 1e-4F), "mismatch");
    // Each of these agrees with its own reference.
    EXPECT_EQ(check({{"tile", "64"}}, 0), "evaluation");
    EXPECT_EQ(check({{"factor", "3"}}, 0), "evaluation");
    EXPECT_EQ(checker.known_digests().size(), 6);
}

}  // namespace
}  // namespace warpglass::tune
