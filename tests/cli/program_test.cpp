// Drives the built warpglass-cli, as a script would.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "core/types/npy.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view stand_in = WARPGLASS_FAKE_GPU;

constexpr const char* doubling = R"(import tilelang.language as T

def double(size, threads=32, dtype="int32"):
    @T.prim_func
    def main(A: T.Tensor((size,), dtype), B: T.Tensor((size,), dtype)):
        with T.Kernel(T.ceildiv(size, 64), threads=threads) as block:
            staged = T.alloc_shared((64,), dtype)
            T.copy(A[block * 64], staged)
            for i in T.Parallel(64):
                B[block * 64 + i] = staged[i] * 2
    return main

double(128)
double(64, dtype="int8")
)";

class Program : public testing::Test {
protected:
    ProgramResult invoke(const Words& words, const std::string& input = "") const {
        Words all{"env",
                  "-C",
                  folder_.path(),
                  "-u",
                  "NO_COLOR",
                  "-u",
                  "CLICOLOR_FORCE",
                  "WARPGLASS_NO_CACHE=1",
                  "WARPGLASS_DRIVER=/no/such/driver"};
        all.insert(all.end(), variables_.begin(), variables_.end());
        all.push_back(program_);
        all.insert(all.end(), words.begin(), words.end());
        return run_program(all, input, 120);
    }

    Json ask(Words words, int status = 0) const {
        words.emplace_back("--json");
        const ProgramResult result = invoke(words);
        EXPECT_EQ(result.status, status) << result.output << result.errors;
        Json reply = Json::parse(result.output);
        EXPECT_EQ(reply["ok"], status == 0);
        return reply;
    }

    std::string failure_of(const Words& words, int status) const {
        return ask(words, status)["diagnostics"].back()["message"];
    }

    ScratchFolder folder_;
    Words variables_;
    const std::string program_ = sibling_program("warpglass-cli").value();
    const std::string kernel_ = folder_.write("double.py", doubling);
};

TEST_F(Program, ALauncherStandsForItsKernelAndNothingThatLeavesIsAssumed) {
    std::string text = doubling;
    folder_.write("open.py", text.erase(text.find("double(128)")));
    EXPECT_EQ(ask({"run", "open.py", "--on", "sim"})["assumed"], Json::array({"size"}));
    for (const Words& leaving :
         {Words{"emit", "open.py", "-o", "out.cu"}, Words{"export", "open.py", "--to", "cu"},
          Words{"check", "open.py", "--strict"}}) {
        EXPECT_EQ(ask(leaving, 1)["diagnostics"][0]["code"], "missing-parameter");
    }
    folder_.write("go.py", "from open import double\ndouble(192)\n");
    const Json reply = ask({"run", "go.py", "--on", "sim", "--strict", "--set", "A=range(7)"});
    EXPECT_EQ(reply["parameters"]["size"], 192);
    EXPECT_THAT(reply["file"], testing::EndsWith("/open.py"));
    EXPECT_EQ(ask({"list", "go.py"})["kernels"][0]["name"], "double");
    EXPECT_THAT(failure_of({"run", "go.py", "--on", "sim", "--set", "A=rang(7)"}, 2),
                HasSubstr("gives the tensor `A` no values"));
}

TEST_F(Program, WrongUsageIsStatus2InTextAndInJson) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{}, "A command must come first"},
        {{"chek", kernel_}, "no command `chek`"},
        {{"check"}, "FILE is required"},
        {{"check", "absent.py"}, "`absent.py` cannot be read: No such file"},
        {{"check", kernel_, "--frobnicate"}, "--frobnicate"},
        {{"check", kernel_, "--arch", "sm_42"}, "sm_75, sm_80"},
        {{"check", kernel_, "--set", "size"}, "needs a name, `=` and a value"},
        {{"check", kernel_, "--set", "sise=1"}, "sise"},
        {{"check", kernel_, "--kernel", "triple"}, "triple"},
        {{"check", kernel_, "--without", "luck"}, "byte-ownership, barriers, swizzle"},
        {{"emit", "."}, "Is a directory"},
        {{"emit", kernel_, "-o", "absent/out.cu"}, "cannot be written"},
        {{"emit", kernel_, "-o", "double.py"}, "the kernel's own file"},
        {{"layout", kernel_}, "`--buffer`: staged, A, B"},
        {{"layout", kernel_, "--buffer", "nothing"}, "staged"},
        {{"layout", kernel_, "--buffer", "staged", "--view", "registers"}, "does not suit"},
        {{"layout", kernel_, "--buffer", "staged", "--access", "99"}, "counts from 0"},
        {{"run", kernel_, "--blocks", "0"}, "from 1"},
        {{"run", kernel_, "--in", "A=double.py"}, "double.py"},
        {{"run", kernel_, "--out", "double.py"}, "cannot be made"},
        {{"bench", kernel_, "--on", "sim"}, "GPU only"},
        {{"atlas", "nothing"}, "No instruction matches"}};
    for (const auto& [words, complaint] : cases) {
        EXPECT_THAT(failure_of(words, 2), HasSubstr(complaint));
        const ProgramResult text = invoke(words);
        EXPECT_EQ(text.status, 2);
        EXPECT_THAT(text.errors, HasSubstr(complaint));
    }
    EXPECT_EQ(folder_.read("double.py"), doubling);
}

TEST_F(Program, HelpAndVersionSucceed) {
    EXPECT_THAT(invoke({"run", "--help"}).output, HasSubstr("--blocks"));
    const ProgramResult version = invoke({"--version"});
    EXPECT_EQ(version.status, 0);
    EXPECT_THAT(version.output, StartsWith("warpglass "));
}

TEST_F(Program, CheckGivesTypedParametersAndThePath) {
    const Json reply = ask({"check", kernel_, "--arch", "sm_80", "--set", "threads=64", "--dump"});
    EXPECT_EQ(reply["kernel"], "double");
    EXPECT_EQ(reply["arch"], "sm_80");
    EXPECT_EQ(reply["parameters"], (Json{{"size", 128}, {"threads", 64}, {"dtype", "int32"}}));
    EXPECT_EQ(reply["path"][0]["operation"], "copy");
    EXPECT_EQ(reply["path"][0]["line"], 8);
    EXPECT_THAT(reply["passes"][0]["text"].get<std::string>(), HasSubstr("staged"));
    EXPECT_FALSE(reply.contains("caveat"));
    EXPECT_THAT(invoke({"check", "-", "--arch", "sm_120"}, doubling).output,
                HasSubstr("not run on hardware"));
}

TEST_F(Program, AFaultyKernelIsStatus1WithItsLineAndACaret) {
    std::string source = doubling;
    folder_.write("typo.py", source.replace(source.find("T.copy"), 6, "T.cpoy"));
    const ProgramResult plain = invoke({"check", "typo.py"});
    EXPECT_EQ(plain.status, 1);
    EXPECT_THAT(plain.errors, AllOf(StartsWith("typo.py:8:"), HasSubstr("T.cpoy(A["), HasSubstr("^~~")));
    EXPECT_THAT(plain.errors, Not(HasSubstr("\x1b")));
    variables_ = {"CLICOLOR_FORCE=1"};
    EXPECT_THAT(invoke({"check", "typo.py"}).errors, HasSubstr("\x1b[1;31merror:"));
    for (const char* command : {"check", "emit", "layout", "run", "bench"}) {
        EXPECT_EQ(ask({command, "typo.py"}, 1)["diagnostics"][0]["line"], 8) << command;
    }
    EXPECT_EQ(ask({"list", "typo.py"})["kernels"][0]["name"], "double");
}

TEST_F(Program, CheckTakesFoldersAndPassesOverOtherPython) {
    folder_.write("more/plain.py", "print('no kernel')\n");
    folder_.write(".hidden/broken.py", "import tilelang\n(");
    EXPECT_EQ(ask({"check", "."})["files"].size(), 1);
    EXPECT_THAT(failure_of({"check", "more"}, 2), HasSubstr("No Python file"));
    folder_.write("more/broken.py", "import tilelang\n(");
    const Json files = ask({"check", "more", "double.py"}, 1)["files"];
    EXPECT_EQ(files[0]["file"], "more/broken.py");
    EXPECT_EQ(files[0]["diagnostics"][0]["code"], "syntax");
    EXPECT_EQ(files[1]["ok"], true);
}

TEST_F(Program, InAFolderEachKernelOfAFileThatCallsNoneIsChecked) {
    std::string first = doubling;
    first.erase(first.find("double(128)"));
    std::string second = first;
    folder_.write("two/both.py", first + second.replace(second.find("double"), 6, "twice"));
    const Json files = ask({"check", "two", "--set", "size=64"})["files"];
    ASSERT_EQ(files.size(), 2);
    EXPECT_EQ(files[1]["kernel"], "twice");
}

TEST_F(Program, ListGivesTheFilesCalls) {
    const Json variants = ask({"list", kernel_})["kernels"][0]["variants"];
    EXPECT_EQ(variants[0]["size"], 128);
    EXPECT_EQ(variants[1]["dtype"], "int8");
}

TEST_F(Program, LayoutSavesItsPictures) {
    const Json reply =
        ask({"layout", kernel_, "--buffer", "staged", "--svg", "a.svg", "--png", "a.png", "--csv", "a.csv"});
    EXPECT_EQ(reply["layout"]["bit_offsets"][1], 32);
    EXPECT_THAT(folder_.read("a.svg"), HasSubstr("<svg"));
    EXPECT_THAT(folder_.read("a.png"), StartsWith("\x89PNG"));
    EXPECT_THAT(folder_.read("a.csv"), HasSubstr("thread"));
}

TEST_F(Program, RunReadsAndWritesTensorsHereAndBehindAWorker) {
    Tensor input = zeros(DType::int16, {128});
    store_element(input.bytes.data(), DType::int16, 100, 21);
    write_npy(folder_ / "a.npy", input);
    const Json here = ask({"run", kernel_, "--in", "A=a.npy", "--out", "here/new"})["run"];
    const Json there = ask({"run", kernel_, "--in", "A=a.npy", "--out", "there", "--on", "sim", "--via",
                            R"(sh -c 'echo banner | tee started; exec "$0"')"})["run"];
    for (const Json& run : {here, there}) {
        EXPECT_EQ(run["on"], "sim");
        EXPECT_EQ(run["verdict"], "exact");
        EXPECT_EQ(run["blocks_run"], 2);
    }
    EXPECT_THAT(here["why_not_gpu"].get<std::string>(), HasSubstr("no NVIDIA driver"));
    EXPECT_EQ(element_of(read_npy(folder_ / "here/new/B.npy"), 100), 42);
    EXPECT_EQ(folder_.read("here/new/A.npy"), "");
    EXPECT_EQ(folder_.read("there/B.npy"), folder_.read("here/new/B.npy"));
    EXPECT_EQ(folder_.read("started"), "banner\n");
}

TEST_F(Program, TheSeedDecidesTheInputs) {
    const auto result = [&](const char* seed) {
        ask({"run", kernel_, "--on", "sim", "--seed", seed, "--out", "."});
        return folder_.read("B.npy");
    };
    EXPECT_EQ(result("1"), result("1"));
    EXPECT_NE(result("1"), result("2"));
}

TEST_F(Program, WhatTheMachineLacksIsStatus3) {
    variables_ = {"WARPGLASS_NVRTC=/no/such/nvrtc"};
    EXPECT_THAT(failure_of({"bench", kernel_}, 3), HasSubstr("no NVIDIA driver"));
    EXPECT_THAT(failure_of({"run", kernel_, "--on", "gpu"}, 3), HasSubstr("no NVIDIA driver"));
    EXPECT_THAT(failure_of({"emit", kernel_, "--to", "sass"}, 3), HasSubstr("nvidia-cuda-nvrtc"));
    EXPECT_THAT(failure_of({"run", kernel_, "--on", "sim", "--via", "false"}, 3), HasSubstr("`false` ended"));
    EXPECT_EQ(ask({"doctor"})["nvrtc"]["found"], false);
}

TEST_F(Program, CheckNeedsNoWorker) {
    variables_ = {"WARPGLASS_WORKER=" + folder_.write("worker", "#!/bin/sh\necho yes > started\n")};
    ask({"check", kernel_});
    EXPECT_EQ(folder_.read("started"), "");
    ask({"doctor"}, 3);
    EXPECT_EQ(folder_.read("started"), "yes\n");
}

TEST_F(Program, AClosedPipeIsNoSignalAndAFullDiskNoSuccess) {
    const auto status_of = [&](const std::string& script) {
        return run_program({"sh", "-c", script, program_}, "", 120).errors;
    };
    EXPECT_EQ(status_of(R"({ "$0" atlas; echo $? >&2; } | true)"), "0\n");
    EXPECT_THAT(status_of(R"("$0" atlas > /dev/full; echo $? >&2)"),
                AllOf(HasSubstr("No space"), testing::EndsWith("2\n")));
}

TEST_F(Program, ASignalBecomesAStatusAndJson) {
    variables_ = {"WARPGLASS_WORKER=" + folder_.write("worker", "#!/bin/sh\nkill -ABRT $PPID\n")};
    EXPECT_THAT(failure_of({"doctor"}, 70), HasSubstr("a fault of ours"));
}

TEST_F(Program, TheAtlasMarksWhatNoHardwareHasRun) {
    const Json rows = ask({"atlas", "block_scale"})["instructions"];
    ASSERT_FALSE(rows.empty());
    EXPECT_EQ(rows[0]["run_on_hardware"], false);
    EXPECT_THAT(invoke({"atlas", rows[0]["instruction"]}).output,
                HasSubstr("This instruction has only been"));

    const Json row = ask({"atlas", "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"});
    EXPECT_EQ(row["run_on_hardware"], true);
    EXPECT_EQ(row["C"][5], Json::parse("[[1, 2], [1, 3], [9, 2], [9, 3]]"));
}

// The user's line for the first line of machine code that holds the text.
int source_line_of(const Json& reply, const std::string& text) {
    const std::string code = reply["code"];
    const auto line = std::count(code.begin(), code.begin() + std::min(code.find(text), code.size()), '\n');
    return reply["source_lines"].at(reply["cuda_lines"].at(line).get<int>() - 1);
}

TEST_F(Program, MachineCodeLeadsBackToTheUsersLine) {
    const Machine machine = find_machine();
    if (machine.nvrtc.missing || machine.nvdisasm.missing) {
        GTEST_SKIP() << "needs NVRTC and nvdisasm";
    }
    const Json ptx = ask({"emit", kernel_, "--to", "ptx"});
    EXPECT_THAT(ptx["code"].get<std::string>(), Not(HasSubstr(".loc\t")));
    EXPECT_THAT(source_line_of(ptx, "st.global"), testing::AnyOf(9, 10));
    const Json sass = ask({"emit", kernel_, "--to", "sass"});
    EXPECT_THAT(source_line_of(sass, "STG"), testing::AnyOf(9, 10));
    EXPECT_GT(sass["resources"][0]["registers"], 0);
    ask({"emit", kernel_, "--to", "cubin", "-o", "out.cubin"});
    EXPECT_THAT(folder_.read("out.cubin"), StartsWith("\177ELF"));
}

TEST_F(Program, PtxComesFromClangWhereNvrtcIsMissing) {
    if (!sibling_program("warpglass-clang")) {
        GTEST_SKIP() << "needs warpglass-clang";
    }
    variables_ = {"WARPGLASS_NVRTC=/no/such/nvrtc"};
    const Json ptx = ask({"emit", kernel_, "--to", "ptx"});
    EXPECT_THAT(ptx["compiler"].get<std::string>(), StartsWith("clang "));
    EXPECT_THAT(source_line_of(ptx, "st.global"), testing::AnyOf(9, 10));
}

// The stand-in's kernels write nothing, which is right only for an input of zeros.
TEST_F(Program, ARunOnAGpuTakesItsTargetAndIsJudgedBeforeItIsTimed) {
    if (stand_in.empty() || find_machine().nvrtc.missing) {
        GTEST_SKIP() << "needs the CUDA toolkit's headers and NVRTC";
    }
    variables_ = {"WARPGLASS_DRIVER=" + std::string(stand_in), "FAKE_GPU_CAPABILITY=86"};
    const Json wrong = ask({"bench", kernel_}, 1);
    EXPECT_EQ(wrong["arch"], "sm_86");
    EXPECT_EQ(wrong["run"]["verdict"], "mismatch");
    EXPECT_FALSE(wrong["run"].contains("timing"));

    write_npy(folder_ / "zeros.npy", zeros(DType::int32, {128}));
    const Json run = ask({"bench", kernel_, "--in", "A=zeros.npy", "--repeat", "3"})["run"];
    EXPECT_EQ(run["device"], "Stand-in GPU");
    EXPECT_EQ(run["differing_runs"], 0);
    EXPECT_NEAR(run["timing"]["seconds"].get<double>(), 100e-6, 1e-9);
    EXPECT_THAT(failure_of({"run", kernel_, "--on", "gpu", "--arch", "sm_90a"}, 3), HasSubstr("sm_86"));
}

}  // namespace
}  // namespace warpglass
