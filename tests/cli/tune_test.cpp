// `tune`, against the stand-in GPU's kernel `tunable`.
#include <gmock/gmock.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "app/cli/parameter_comment.h"
#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "core/tune/tuning.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::HasSubstr;

constexpr const char* clearing = R"(# warpglass: n=8192 tile=256
import tilelang.language as T

def tunable(n, tile, threads=128):
    @T.prim_func
    def main(B: T.Tensor((n,), "int32")):
        with T.Kernel(n // tile, threads=threads) as block:
            for i in T.Parallel(tile):
                B[block * tile + i] = 0
    return main
)";

// The cases share their builds.
const ScratchFolder& cache() {
    static const ScratchFolder folder;
    return folder;
}

class Tune : public testing::Test {
protected:
    void SetUp() override {
        if (std::string_view(WARPGLASS_FAKE_GPU).empty() || find_machine().nvrtc.missing) {
            GTEST_SKIP() << "needs the CUDA toolkit's headers and NVRTC";
        }
    }

    ProgramResult invoke(const Words& words) const {
        Words all{"env",
                  "WARPGLASS_DRIVER=" + driver_,
                  "XDG_CACHE_HOME=" + cache().path(),
                  sibling_program("warpglass-cli").value(),
                  "tune",
                  file_};
        all.insert(all.end(), words.begin(), words.end());
        return run_program(all, "", 300);
    }

    Json ask(Words words, int status = 0) const {
        words.emplace_back("--json");
        const ProgramResult result = invoke(words);
        EXPECT_EQ(result.status, status) << result.output << result.errors;
        return Json::parse(result.output);
    }

    ScratchFolder folder_;
    std::string driver_ = WARPGLASS_FAKE_GPU;
    const std::string file_ = folder_.write("clear.py", clearing);
    const Words small_{"--try", "tile=256,512,1024", "--try", "threads=128,256"};
    const Json best_{{"tile", 1024}, {"threads", 256}};
};

TEST_F(Tune, FindsTheFastestRightCandidateAndWritesItBack) {
    const Json reply = ask({"--try", "tile=256,1024", "--try", "threads=64,128,256,512,2048", "--write"});
    const Json& tune = reply["tune"];
    EXPECT_EQ(tune["winner"]["set"], best_);
    EXPECT_NEAR(tune["winner"]["seconds"].get<double>(), 1e-4, 1e-7);
    EXPECT_NEAR(tune["speedup"].get<double>(), 5, 0.01);
    EXPECT_EQ(tune["arguments"], "--set tile=1024 --set threads=256");
    const std::map<int, std::string> standings{
        {64, "wrong"}, {128, "timed"}, {256, "timed"}, {512, "failed"}, {2048, "pruned"}};
    ASSERT_EQ(tune["candidates"].size(), 10);
    for (const Json& candidate : tune["candidates"]) {
        EXPECT_EQ(candidate["standing"], standings.at(candidate["set"]["threads"])) << candidate;
    }
    EXPECT_EQ(reply["diagnostics"][0]["code"], "device-fault");
    EXPECT_EQ(folder_.read("clear.py"),
              "# warpglass: n=8192 tile=1024 threads=256" + std::string(clearing).substr(28));
    EXPECT_EQ(std::filesystem::status(file_).permissions(), std::filesystem::perms::owner_all);
}

TEST_F(Tune, SurvivesTheLossOfAWorker) {
    // Its worker ends at its first launch, and it does not start another.
    const std::string fragile =
        folder_.write("fragile", "#!/bin/sh\nmkdir \"$0.used\" && FAKE_GPU_LAUNCHES=0 exec \"$@\"\n");
    Words words = small_;
    words.insert(words.end(), {"--via", fragile, "--via", "false", "--via", "env"});
    const Json tune = ask(words)["tune"];
    EXPECT_EQ(tune["winner"]["set"], best_);
    EXPECT_EQ(tune["candidates"].size(), 6);
    EXPECT_TRUE(tune["workers"][0]["lost"].is_string());
    EXPECT_TRUE(tune["workers"][1]["lost"].is_string());
    EXPECT_EQ(tune["workers"][2]["timed_finalists"], true);
}

TEST_F(Tune, KeepsTheBestSoFarWhenItIsStopped) {
    std::atomic<bool> stopping = false;
    const tune::Tuning tuning = tune::tune_kernel(
        clearing, {.space = {.given = {{"tile", {"256", "512", "1024"}}, {"threads", {"128", "256"}}}},
                   .launchers = {{"env", "WARPGLASS_DRIVER=" + driver_, "XDG_CACHE_HOME=" + cache().path()}},
                   .progress = {.cancelled = [&] { return stopping.load(); }},
                   .changed = [&](const tune::Tuning& now) { stopping = now.winner.has_value(); }});
    EXPECT_TRUE(tuning.stopped);
    EXPECT_EQ(tuning.winner, 0);
    EXPECT_LT(tuning.candidates.size(), 6);
    EXPECT_FALSE(has_errors(tuning.diagnostics));
}

TEST_F(Tune, KeepsToItsBudgetAndEndsWithTheWordsToPaste) {
    const ProgramResult result =
        invoke({"--try", "tile=256,512,1024", "--set", "threads=256", "--budget", "1"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("1 timed, 2 not tried"));
    EXPECT_THAT(result.output, testing::EndsWith("\n--set tile=256 --set threads=256\n"));
}

TEST_F(Tune, SaysWhyItHasNoWinner) {
    EXPECT_EQ(ask({"--try", "tile=256,1024", "--set", "threads=64"}, 1)["diagnostics"][0]["code"],
              "mismatch");
    EXPECT_THAT(invoke({"--set", "tile=64", "--set", "threads=32"}).errors, HasSubstr("is fixed"));
    driver_ = "/no/such/driver";
    EXPECT_EQ(ask({"--write"}, 3)["diagnostics"][0]["code"], "missing-tool");
    EXPECT_EQ(ask({"--dry-run"})["tune"]["size"], 36);
    EXPECT_EQ(folder_.read("clear.py"), clearing);
}

TEST(ParameterComment, ChangesNothingButTheValues) {
    const Settings settings{{"a", "2"}, {"b", "'x y'"}};
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x = 1\n", "# warpglass: a=2 b='x y'\nx = 1\n"},
        {"#!/bin/python\r\n# coding: latin-1\n'''\xE9\r'''\r\nx = 1",
         "#!/bin/python\r\n# coding: latin-1\n'''\xE9\r'''\r\n# warpglass: a=2 b='x y'\r\nx = 1"},
        {"\xEF\xBB\xBFx = '列'  #warpglass: 列=[1, 2], a=(3, 4) \n# warpglass: a=5\n",
         "\xEF\xBB\xBFx = '列'  #warpglass: 列=[1, 2], a=2 b='x y' \n# warpglass: a=5\n"},
        {"s = '# warpglass: a=0'\n# warpglass: a=1\n# warpglass: b=1",
         "s = '# warpglass: a=0'\n# warpglass: a=2\n# warpglass: b='x y'"}};
    for (const auto& [before, after] : cases) {
        EXPECT_EQ(cli::with_commented(before, settings), after);
    }
}

}  // namespace
}  // namespace warpglass
