// No option is ignored, no kernel file is passed over, and a verdict is as honest from a GPU or a launcher.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/cli/lsp/analysis.h"
#include "app/cli/options.h"
#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "core/run/remote_run.h"
#include "core/types/npy.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view stand_in = WARPGLASS_FAKE_GPU;
const std::string kernels = WARPGLASS_SOURCE_DIR "/tests/core/run/kernels/verdicts.py";

// The stand-in's kernels write nothing, so this one gives zeros.
constexpr const char* many_products = R"(import tilelang.language as T
def zeros(blocks, bad=-1, racy=False):
    @T.prim_func
    def main(C: T.Tensor((blocks, 8), "float32")):
        with T.Kernel(blocks, threads=128) as bx:
            a = T.alloc_shared((64, 64), "float16")
            acc = T.alloc_fragment((64, 64), "float32")
            T.clear(a)
            if bx != bad:
                T.clear(acc)
            for step in T.serial(32 if blocks > 8 else 1):
                T.gemm(a, a, acc)
            for i, j in T.Parallel(64, 64):
                if i == 0 and j < 8:
                    C[bx, j] = acc[i, j]
            if racy:
                a[0, 0] = T.get_thread_binding()
    return main
)";

Json ask(const Words& words, int status, const Words& variables = {}) {
    Words all{"env", "WARPGLASS_NO_CACHE=1"};
    all.insert(all.end(), variables.begin(), variables.end());
    all.push_back(sibling_program("warpglass-cli").value());
    all.insert(all.end(), words.begin(), words.end());
    all.emplace_back("--json");
    const ProgramResult result = run_program(all, "", 120);
    EXPECT_EQ(result.status, status) << result.output << result.errors;
    return Json::parse(result.output);
}

Words codes_in(const Json& reply) {
    Words codes;
    for (const Json& found : reply["diagnostics"]) {
        if (found["severity"] != "note") {
            codes.push_back(found["code"]);
        }
    }
    return codes;
}

TEST(Options, AreRefusedWhereTheyWouldBeIgnored) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{"check", "k.py", "--arch", "sm_80", "--arch", "sm_90a"}, "`--arch` is given twice"},
        {{"run", "k.py", "--blocks", "all", "--blocks", "2"}, "`--blocks` is given twice"},
        {{"emit", "k.py", "-o", "a.cu", "--output", "b.cu"}, "`--output` is given twice"},
        {{"run", "k.py", "--in", "A=a.npy", "--in", "A=b.npy"}, "gives `A` two values"},
        {{"share", "k.py", "--no-run", "--seed", "1"}, "`--seed` has no effect with `--no-run`"},
        {{"tune", "k.py", "--dry-run", "--write"}, "`--write` has no effect with `--dry-run`"},
        {{"tune", "k.py", "--dump"}, "--dump"},
        {{"check", "k.py", "--format", "text", "--json"}, "no effect with `--json`"},
        {{"atlas", "--via", "ssh box"}, "`--via` has no effect without `--verify`"}};
    for (const auto& one : cases) {
        EXPECT_THAT([&] { cli::parse_options(one.first); },
                    testing::ThrowsMessage<UserError>(HasSubstr(one.second)));
    }
    const cli::Options options = cli::parse_options(
        {"run", "k.py", "--arch", "sm_80", "--arch", "sm_80", "--set", "M=1", "--set", "M=2"});
    EXPECT_EQ(options.arch, Arch::sm_80);
    EXPECT_EQ(options.compile.settings.at("M"), "2");
}

TEST(UnreadableKernels, AreReportedInAFolderAndInAnEditor) {
    const std::string text = std::string(many_products) + "zeros(1)\n";
    const std::string too_long = text + std::string(size_t{5} << 20, '\n');
    std::string wide = "\xff\xfe";
    for (const char letter : text) {
        wide += {letter, '\0'};
    }
    const ScratchFolder folder;
    folder.write("a_latin.py", "# caf\xe9\n" + text);
    folder.write("b_wide.py", wide);
    folder.write("c_long.py", too_long);
    folder.write("d_coding.py", "# coding: klingon\n" + text);
    folder.write("e_no_kernel.py", "# caf\xe9\nprint(1)\n");
    const Json files = ask({"check", folder.path()}, 1)["files"];
    Words codes;
    for (const Json& file : files) {
        codes.push_back(codes_in(file).at(0));
    }
    EXPECT_THAT(codes, ElementsAre("syntax", "syntax", "limit", "syntax"));
    for (const std::string& content : {too_long, "# coding: klingon\n" + text}) {
        EXPECT_FALSE(cli::lsp::analyse(cli::lsp::Document(content), {}).at(0).ok());
    }
}

TEST(Strict, FailsARunThatIsNotJudged) {
    const Words words{"run", kernels, "--kernel", "weighted", "--set", "by_thread=True", "--on", "sim"};
    EXPECT_THAT(codes_in(ask(words, 0)), ElementsAre("partial"));
    Words strict = words;
    strict.emplace_back("--strict");
    EXPECT_EQ(ask(strict, 1)["run"]["verdict"], "unjudged");
}

TEST(OnAGpu, EveryBlockIsCheckedAndASampleIsCalledOne) {
    if (stand_in.empty() || find_machine().nvrtc.missing) {
        GTEST_SKIP() << "needs the CUDA toolkit's headers and NVRTC";
    }
    const ScratchFolder folder;
    const Words gpu{"WARPGLASS_DRIVER=" + std::string(stand_in), "FAKE_GPU_CAPABILITY=86"};
    const std::string file = folder.write("zeros.py", many_products);
    const Json sampled = ask({"run", file, "--set", "blocks=1700", "--on", "gpu"}, 0, gpu);
    EXPECT_THAT(codes_in(sampled), ElementsAre("partial"));
    EXPECT_LT(sampled["run"]["blocks_judged"], 1700);
    EXPECT_THAT(
        codes_in(ask({"run", file, "--set", "blocks=1700", "--set", "bad=777", "--on", "gpu"}, 1, gpu)),
        ElementsAre("uninitialized"));
    const Json racy = ask({"run", file, "--set", "blocks=2", "--set", "racy=True"}, 1, gpu);
    EXPECT_EQ(racy["run"]["on"], "gpu");
    EXPECT_THAT(codes_in(racy), ElementsAre("race"));
    EXPECT_THAT(codes_in(ask({"run", kernels, "--kernel", "counting", "--blocks", "2"}, 2, gpu)),
                ElementsAre("usage"));
    write_npy(folder / "zeros.npy", zeros(DType::float32, {64}));
    EXPECT_THAT(
        codes_in(
            ask({"bench", kernels, "--kernel", "forgets_one", "--in", "A=" + folder / "zeros.npy"}, 0, gpu)),
        ElementsAre("unwritten"));
}

TEST(ThroughALauncher, ComeAFirstResultAndProgressAndARunCanBeCancelled) {
    const std::string programs =
        std::filesystem::path(sibling_program("warpglass-worker").value()).parent_path();
    const Words via{"env", "PATH=" + programs};
    const CompileOptions long_run{.settings = {{"blocks", "100000"}}};
    std::optional<RunReport> first;
    bool went_on = false;
    const RunOptions options{
        .on = Place::sim,
        .via = via,
        .progress = {.cancelled = [&] { return went_on; },
                     .advanced = [&](const Message&, double fraction) { went_on = first && fraction > 0; }},
        .first_result = [&](RunReport report) { first = std::move(report); }};
    EXPECT_THROW(simulate_remotely(compile(many_products, long_run), long_run, options), Cancelled);
    ASSERT_TRUE(first);
    EXPECT_TRUE(first->provisional);
    EXPECT_EQ(first->judgement.verdict, Verdict::exact);

    const CompileOptions short_run{.settings = {{"blocks", "2"}}};
    EXPECT_TRUE(
        simulate_remotely(compile(many_products, short_run), short_run, {.on = Place::sim, .via = via})
            .is_clean());
    end_idle_workers(via);
}

const std::string meant = WARPGLASS_SOURCE_DIR "/tests/core/formula/kernels/meant.py";

TEST(Scripts, ExpectedValuesAreComparedAndNeverReplaced) {
    const ScratchFolder folder;
    const Words run{"run", meant, "--kernel", "shifted", "--set", "N=64", "--on", "sim"};
    const auto with = [&](const Words& more, int status) {
        Words words = run;
        words.insert(words.end(), more.begin(), more.end());
        return ask(words, status);
    };
    const std::string expected = "B=" + folder / "B.npy";
    with({"--out", folder.path()}, 0);
    EXPECT_EQ(with({"--expect", expected}, 0)["run"]["expected"], "agrees");
    EXPECT_THAT(codes_in(with({"--expect", expected, "--seed", "1"}, 1)), ElementsAre("unexpected"));
    EXPECT_THAT(codes_in(with({"--expect", expected, "--out", folder.path()}, 2)), ElementsAre("usage"));
    EXPECT_THAT(codes_in(with({"--expect", expected, "--shrink"}, 2)), ElementsAre("usage"));
}

TEST(Scripts, EachCombinationHasItsReply) {
    const Json reply =
        ask({"check", meant, "--kernel", "shifted", "--each", "N=64,-1", "--each", "arch=sm_80,sm_90a"}, 1);
    ASSERT_EQ(reply["each"].size(), 4);
    EXPECT_EQ(reply["each"][1]["arch"], "sm_90a");
    EXPECT_EQ(reply["each"][1]["ok"], true);
    EXPECT_EQ(reply["each"][2]["ok"], false);
}

TEST(Scripts, ListGivesEachKernelsTensors) {
    EXPECT_EQ(ask({"list", meant}, 0)["kernels"][1]["tensors"][1],
              Json::parse(R"({"name": "B", "dtype": "int32", "shape": [1000], "role": "output"})"));
}

TEST(Scripts, DebugSaysWhoWaitsForWhat) {
    const Json reply =
        ask({"debug", WARPGLASS_SOURCE_DIR "/tests/end_to_end/kernels/handshake.py", "--set", "K=0"}, 1);
    EXPECT_EQ(reply["debug"]["warps"][0]["state"], "ended");
    EXPECT_THAT(reply["debug"]["warps"][4]["waits_for"].get<std::string>(), HasSubstr("loaded"));
    EXPECT_FALSE(reply["diagnostics"][0]["related"].empty());
}

}  // namespace
}  // namespace warpglass
