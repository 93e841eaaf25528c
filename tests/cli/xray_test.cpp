// `check`, `layout`, `estimate` and `debug` on another compiler's kernel.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::Contains;
using testing::HasSubstr;

class Xray : public testing::Test {
protected:
    void SetUp() override {
        if (find_machine().nvrtc.missing) {
            GTEST_SKIP() << "NVRTC is not installed";
        }
    }

    // Takes a copy of one of the kernels, with a piece of it replaced.
    void use(const std::string& name, const std::string& piece = "", const std::string& replacement = "") {
        for (const char* ending : {".cu", ".json"}) {
            std::filesystem::copy_file(WARPGLASS_SOURCE_DIR "/tests/cli/kernels/" + name + ending,
                                       folder_ / name + ending,
                                       std::filesystem::copy_options::overwrite_existing);
        }
        text_ = folder_.read(name + ".cu");
        file_ = folder_.write(name + ".cu", text_.replace(text_.find(piece), piece.size(), replacement));
    }

    int64_t line_of(const std::string& piece) const {
        return 1 + std::ranges::count(text_.substr(0, text_.find(piece)), '\n');
    }

    Json ask(const std::string& command, const Words& more = {}, int status = 0) const {
        Words all{sibling_program("warpglass-cli").value(), command, file_, "--json"};
        all.insert(all.end(), more.begin(), more.end());
        const ProgramResult result = run_program(all, "", 120);
        EXPECT_EQ(result.status, status) << result.output;
        return Json::parse(result.output);
    }

    // The multiply's line is the last of its statement.
    Json operand(const std::string& name) const {
        return ask("layout", {"--buffer", name + "@" + std::to_string(line_of("\"r\"(b[0])"))})["layout"];
    }

    ScratchFolder folder_;
    std::string text_;
    std::string file_;
};

TEST_F(Xray, PathHasTheInstructionsOfEachLine) {
    use("dequant");
    const Json path = ask("check")["path"];
    ASSERT_EQ(path.size(), 5);
    EXPECT_EQ(path[0]["line"], line_of("// stages"));
    EXPECT_EQ(path[0]["operands"], "A -> tile");
    EXPECT_EQ(path[3]["instructions"][0], "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
    EXPECT_EQ(path[3]["operands"], "A, W");
}

// PTX manual, "Matrix Fragments for mma.m16n8k16".
TEST_F(Xray, RegistersOfAnOperandAreFollowedBackThroughSharedMemory) {
    use("dequant");
    const Json a = operand("A");
    for (int at = 0; at < 256; ++at) {
        const auto [row, column] = std::div(at, 16);
        EXPECT_EQ(a["sources"][at]["element"], Json({row, column}));
        EXPECT_EQ(a["owners"][at][0],
                  Json({(row % 8 * 4) + (column % 8 / 2), (column / 8 * 4) + (row / 8 * 2) + (column % 2)}));
    }
}

TEST_F(Xray, NibblesAreFollowedThroughTheirConversion) {
    use("dequant");
    const Json b = operand("b");
    for (int at = 0; at < 128; ++at) {
        const auto [k, n] = std::div(at, 8);
        EXPECT_EQ(b["sources"][at], Json({{"tensor", "W"},
                                          {"element", {n, k / 8}},
                                          {"lowest_bit", k % 8 * 4},
                                          {"bits", 4},
                                          {"computed", true}}));
    }
    const Json word = ask("layout", {"--buffer", "W", "--element", "3,1"})["layout"]["accesses"][0];
    EXPECT_THAT(word["fields"][0], Contains(Json({20, 4, 14})));
}

TEST_F(Xray, EstimateBlamesABankConflictUntilItIsPadded) {
    use("transpose");
    EXPECT_EQ(ask("layout", {"--buffer", "tile"})["layout"]["accesses"][1]["bank_ways"], 32);
    const Json slow = ask("estimate")["estimate"];
    EXPECT_EQ(slow["findings"][0]["cause"], "bank-conflicts");
    EXPECT_EQ(slow["findings"][0]["line"], line_of("// reads a column"));
    use("transpose", "PAD = 0", "PAD = 1");
    const Json fast = ask("estimate")["estimate"];
    EXPECT_LT(fast["seconds"].get<double>(), slow["seconds"].get<double>() / 1.5);
    // 128 MiB, at between 4 and 4.8 TB/s.
    EXPECT_NEAR(fast["floor_seconds"].get<double>(), 30.7e-6, 2.8e-6);
    EXPECT_EQ(fast["limit"], "memory");
}

// As Triton's warps do that hold copies of one value.
TEST_F(Xray, ThreadsMayStoreTheSameValue) {
    use("transpose", "    __syncthreads();",
        "    __shared__ int same; same = left; __syncthreads(); if (same < 0) return;");
    EXPECT_GT(ask("estimate")["estimate"]["seconds"].get<double>(), 30e-6);
}

TEST_F(Xray, Float64IsSlowOnAConsumersGpu) {
    const auto seconds_with = [&](const std::string& type) {
        use("transpose", "= tile[x][y];",
            "= [](" + type + " v) { for (int i = 0; i < 64; ++i) v = v * v + 1; return v; }(tile[y][x]);");
        return ask("estimate", {"--gpu", "rtx4090"})["estimate"]["seconds"].get<double>();
    };
    // 2^31 operations, at the published 1.29 TFLOP/s.
    EXPECT_NEAR(seconds_with("double"), 1.66e-3, 0.3e-3);
    EXPECT_LT(seconds_with("float"), 0.3e-3);
}

TEST_F(Xray, CudaMayHaveAByteOrderMarkAndTheUsualIncludes) {
    std::string heading = "\xEF\xBB\xBF";
    for (const char* name : {"cuda.h", "stdio.h", "stdint.h", "math.h", "float.h", "limits.h", "cassert",
                             "cmath", "type_traits"}) {
        heading += "#include <" + std::string(name) + ">\r\n";
    }
    use("dequant");
    folder_.write("dequant.cu", heading + text_ + R"(
        static_assert(std::is_same_v<uint8_t, unsigned char> && FLT_MAX > INT_MAX && sizeof(CUtensorMap) == 128);
        __device__ float lowest() { return -INFINITY; })");
    EXPECT_EQ(ask("check")["path"].size(), 5);
}

TEST_F(Xray, DebuggerStopsAtAWrite) {
    use("relay");
    const Json step = ask("debug", {"--write", "Out[2, 5]"})["debug"]["steps"][0];
    EXPECT_EQ(step["line"], line_of("// takes"));
    EXPECT_THAT(step["message"].get<std::string>(), HasSubstr("thread 5 writes 205"));
}

TEST_F(Xray, DeadlockIsForeseenAndTheDebuggerSaysWhoWaits) {
    use("relay", "ARRIVE(empty);", "");
    const Json foreseen = ask("check")["diagnostics"][0];
    EXPECT_EQ(foreseen["code"], "deadlock");
    EXPECT_EQ(foreseen["severity"], "warning");
    ask("check", {"--strict"}, 1);
    const Json reply = ask("debug", {}, 1);
    EXPECT_EQ(reply["diagnostics"][0]["severity"], "error");
    const Json& warps = reply["debug"]["warps"];
    EXPECT_EQ(warps[1]["line"], line_of("// waits for room"));
    EXPECT_EQ(warps[1]["waits_for"], "waiting for phase 0 of `empty` (0 of 32 arrivals)");
}

TEST_F(Xray, RaceHasBothSidesInTheDebugger) {
    use("dequant", "__syncthreads();", "");
    const Json steps = ask("debug", {}, 1)["debug"]["steps"];
    ASSERT_EQ(steps.size(), 2);
    EXPECT_EQ(steps[0]["line"], line_of("// stages"));
    EXPECT_LT(steps[0]["tick"], steps[1]["tick"]);
}

TEST_F(Xray, WithoutALaunchOnlyTheInstructionsAreListed) {
    use("dequant");
    std::filesystem::rename(folder_ / "dequant.json", folder_ / "other.json");
    const Json reply = ask("check", {}, 2);
    EXPECT_THAT(reply["diagnostics"][0]["message"].get<std::string>(), HasSubstr("dequant.json"));
    EXPECT_EQ(reply["path"].size(), 5);
    ask("run", {}, 2);
    ask("check", {"--launch", folder_ / "other.json"});
    ask("emit", {}, 2);
}

}  // namespace
}  // namespace warpglass
