// `capture` and `compare`, on stand-ins. tests/python/test_capture.py has the real Triton and TileLang.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/device/child_process.h"
#include "core/types/npy.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::HasSubstr;

constexpr const char* jit = R"(import inspect, types
class JITKernel:
    def __call__(self, *arguments): return "ran"
class JITImpl:
    def __init__(self, function):
        self.func, self.signature = types.SimpleNamespace(orig_func=function), inspect.signature(function)
        self.__post_init__()
    def __post_init__(self): pass
    def __call__(self, *arguments, **options):
        kernel = JITKernel()
        shape = [types.SimpleNamespace(name="rows"), 64]
        kernel.prim_func = types.SimpleNamespace(params=["B"], buffer_map={"B": types.SimpleNamespace(shape=shape)})
        kernel.adapter = types.SimpleNamespace(result_idx=[])
        return kernel
)";

constexpr const char* kernels = R"(import tilelang
import tilelang.language as T
def fill(width, dtype):
    @tilelang.jit
    def tuned(threads=32):
        @T.prim_func
        def main(B: T.Tensor((T.dynamic("rows"), width), dtype)):
            with T.Kernel(1, threads=threads):
                B[0, 0] = 1
        return main
    return tuned
)";

class Capture : public testing::Test {
protected:
    Capture() {
        folder_.write("site/tilelang/__init__.py",
                      "from . import language\nfrom .jit import JITImpl as jit\n");
        folder_.write("site/tilelang/language.py", "def prim_func(function): return function\n");
        folder_.write("site/tilelang/jit.py", jit);
        folder_.write("site/sitecustomize.py", "import builtins\nbuiltins.WIDTH = 48\n");
        folder_.write("kernels.py", kernels);
        std::filesystem::copy_file(WARPGLASS_SOURCE_DIR "/tests/cli/stand_ins/stand_in_triton.py",
                                   folder_ / "site/triton.py");
    }

    Json ask(const Words& words, int status) const {
        Words all{"env",
                  "-C",
                  folder_.path(),
                  "XDG_CACHE_HOME=" + folder_.path() + "/cache",
                  "PYTHONPATH=site",
                  sibling_program("warpglass-cli").value()};
        all.insert(all.end(), words.begin(), words.end());
        const ProgramResult result = run_program(all, "", 120);
        EXPECT_EQ(result.status, status) << result.errors;
        return Json::parse(result.output);
    }

    // `calls` is Python, and has the tensors `x` and `y`.
    Json capture_triton(const std::string& calls, Words options = {}) const {
        options.insert(options.begin(), {"capture", "--json", "--out", "kept"});
        options.insert(options.end(),
                       {"--", "python3", "-c",
                        "from triton import *\nx, y = Tensor(range(32)), Tensor(range(-32, 0))\n" + calls});
        Json reply = ask(options, 0);
        EXPECT_EQ(reply["status"], 0);
        return reply;
    }

    ScratchFolder folder_;
};

TEST_F(Capture, TheFirstCallsValuesThenServeTheKernel) {
    const std::string program =
        "import sys, types, kernels\nassert sys.argv[1:] == ['[1,2]', '--', '--json']\nprint('noise')\n"
        "for threads in (96, 128):\n    assert kernels.fill(WIDTH, "
        "'int8')(threads)(types.SimpleNamespace(shape=(5, 48))) == 'ran'\n";
    EXPECT_TRUE(ask({"check", "kernels.py", "--json"}, 0).contains("assumed"));
    const Json captured =
        ask({"capture", "--json", "--", "python3", "-c", program, "[1,2]", "--", "--json"}, 0);
    EXPECT_EQ(captured["status"], 0);
    EXPECT_EQ(captured["kernels"].at(0)["name"], "fill");
    const Json reply = ask({"check", "kernels.py", "--strict", "--json"}, 0);
    EXPECT_EQ(reply["parameters"], (Json{{"width", 48}, {"dtype", "int8"}, {"threads", 96}, {"rows", 5}}));
    EXPECT_EQ(ask({"check", "kernels.py", "--set", "width=16", "--json"}, 0)["parameters"]["width"], 16);
}

TEST_F(Capture, AProgramThatCallsNoKernelIsSaidToHaveNot) {
    const Json reply = ask({"capture", "--json", "--", "python3", "-c", "raise SystemExit(7)"}, 2);
    EXPECT_THAT(reply["diagnostics"].at(0)["message"], testing::HasSubstr("status 7"));
}

TEST_F(Capture, AKeptCallRunsAgainAndGivesTheProgramsResults) {
    const Json calls = capture_triton(
        "Autotuner()._bench(x, Tensor(range(32)), 1)\nkernel = CompiledKernel()\n"
        "kernel(x, y, 5)\nkernel(x, y, 6)\nassert y.values[1] == 7",
        {"--tensors"})["calls"];
    ASSERT_EQ(calls.size(), 1U);
    EXPECT_EQ(calls[0]["results"], Json{"y"});
    const std::string folder = calls[0]["folder"];
    EXPECT_EQ(calls[0]["launches"].at(0)["ptx"], folder + "/shift.ptx");
    EXPECT_EQ(element_of(read_npy(folder_ / (folder + "/after/y.npy")), 3), 8U);
    const auto run = [&](Words words, int status) {
        words.insert(words.begin(),
                     {"run", folder + "/shift.ptx", "--launch", folder + "/shift.json", "--json"});
        return ask(words, status);
    };
    const std::string results = "y=" + folder + "/after/y.npy";
    EXPECT_EQ(run({"--expect", results}, 0)["run"]["expected"], "agrees");
    EXPECT_EQ(run({"--expect", results, "--in", "x=" + folder + "/before/y.npy"}, 1)["run"]["expected"],
              "differs");
    EXPECT_THAT(run({"--out", folder + "/before"}, 2)["diagnostics"].at(0)["message"],
                HasSubstr("is the input of"));
}

TEST_F(Capture, ALaterRunKeepsNoTensorsOfAnEarlierOne) {
    capture_triton("CompiledKernel()(x, y, 5)\nCompiledKernel('other')(x, y, 5)", {"--tensors"});
    const Json calls = capture_triton("CompiledKernel()(x, x, 2)")["calls"];
    ASSERT_EQ(calls.size(), 1U);
    const std::string folder = calls[0]["folder"];
    EXPECT_FALSE(std::filesystem::exists(folder_ / (folder + "/after")));
    const Json launch = Json::parse(folder_.read(folder + "/shift.json"));
    EXPECT_EQ(launch["tensors"], Json::parse(R"({"x": {"dtype": "int32", "shape": [32]}})"));
    EXPECT_EQ(launch["arguments"],
              Json::parse(R"([{"tensor": "x"}, {"tensor": "x"}, {"int32": 2}, {"tensor": null}])"));
}

TEST_F(Capture, WhatCannotBeKeptIsSaidAndTheProgramGoesOn) {
    const Json reply = capture_triton(
        "CompiledKernel()(4096, y, 5)\nfor n in range(20): CompiledKernel(str(n))(x, y, n)\n"
        "assert y.values[0] == 19");
    EXPECT_EQ(reply["calls"].size(), 8U);
    ASSERT_EQ(reply["diagnostics"].size(), 2U);
    EXPECT_THAT(reply["diagnostics"].dump(),
                testing::AllOf(HasSubstr("`x` is a bare address"), HasSubstr("first 8 variants")));
}

constexpr const char* staged_copy = R"(import tilelang.language as T
def staged(fault=""):
    @T.prim_func
    def main(A: T.Tensor((64,), "int32"), B: T.Tensor((64,), "int32")):
        with T.Kernel(1, threads=64):
            tile = T.alloc_shared((64,), "int32")
            T.copy(A, tile)
            T.copy(tile, B)
    return main
)";

class Compare : public Capture {
protected:
    Json compare(const std::string& fault, int status, const std::string& source = staged_copy) const {
        folder_.write("staged.py", source);
        const std::string python = WARPGLASS_SOURCE_DIR "/tests/cli/stand_ins/stand_in_python.py";
        return ask({"compare", "staged.py", "--set", "fault='" + fault + "'", "--out", "theirs", "--json",
                    "--python", python},
                   status);
    }
};

TEST_F(Compare, BothCompilersInstructionsStandAtTheirLines) {
    const Json reply = compare("", 0);
    EXPECT_EQ(reply["run"]["verdict"], "exact");
    EXPECT_EQ(reply["tilelang"]["run"]["verdict"], "exact");
    const Json row = reply["tilelang"]["lines"].at(1);
    EXPECT_EQ(row["line"], 8);
    EXPECT_THAT(row["ours"].dump(), HasSubstr("st.global"));
    EXPECT_EQ(row["theirs"], (Json{"ld.shared.u32", "st.global.u32"}));
    EXPECT_EQ(ask({"run", "theirs/copy.ptx", "--launch", "theirs/copy.json", "--expect",
                   "B=theirs/before/A.npy", "--json"},
                  0)["run"]["expected"],
              "agrees");
}

TEST_F(Compare, AnInputIsNotReplaced) {
    compare("", 0);
    const std::string before = folder_.read("theirs/before/B.npy");
    const Json reply =
        ask({"compare", "staged.py", "--in", "A=theirs/before/B.npy", "--out", "theirs", "--json"}, 2);
    EXPECT_THAT(reply["diagnostics"].at(0)["message"], HasSubstr("is the input of"));
    EXPECT_EQ(folder_.read("theirs/before/B.npy"), before);
}

TEST_F(Compare, ALoopsBodyStandsAtTheLoop) {
    std::string looped = staged_copy;
    looped.replace(looped.find("            tile = "), std::string::npos,
                   R"(            for i in T.Parallel(64):
                B[i] = A[i]
                B[i] += 0
    return main
)");
    const Json lines = compare("", 0, looped)["tilelang"]["lines"];
    ASSERT_EQ(lines.size(), 1U);
    EXPECT_EQ(lines[0]["line"], 6);
    EXPECT_EQ(lines[0]["theirs"].size(), 4U);
}

TEST_F(Compare, AFaultOfTheirsIsNotOurs) {
    for (const auto& [fault, code] :
         {std::pair{"race", "race"}, {"value", "mismatch"}, {"refusal", "unsupported"}}) {
        const Json reply = compare(fault, 1);
        EXPECT_EQ(reply["ok"], false);
        EXPECT_EQ(reply["run"]["verdict"], "exact");
        const Json found = reply["tilelang"]["diagnostics"].at(0);
        EXPECT_EQ(found["code"], code);
        EXPECT_FALSE(found.contains("file"));
    }
    EXPECT_THAT(compare("race", 1)["tilelang"]["diagnostics"].at(0)["line"], testing::AnyOf(7, 8));
}

TEST_F(Compare, OnlyWhatTheKernelNeedsOfItsFileIsRun) {
    folder_.write("site/tilelang/__init__.py", R"(from contextlib import nullcontext
from types import SimpleNamespace
from . import language
__version__, tvm = "0.0", SimpleNamespace(target=SimpleNamespace(Target=nullcontext))
)");
    folder_.write("site/tilelang/language.py",
                  "def Tensor(shape, dtype): raise ValueError(shape)\nprim_func = id\n");
    folder_.write("sized.py", R"(import absent_module
import tilelang.language as T
WIDTH = 48
def fill(rows):
    @T.prim_func
    def main(B: T.Tensor((rows, WIDTH), "int32")):
        with T.Kernel(1, threads=32):
            T.clear(B)
    return main
rows = absent_module.rows_on_the_gpu()
)");
    const Json reply = ask({"compare", "sized.py", "--set", "rows=3", "--json"}, 1);
    EXPECT_THAT(reply["tilelang"]["diagnostics"].at(0)["message"], HasSubstr("ValueError: (3, 48)"));
}

TEST_F(Compare, APythonWithoutTileLangIsAMissingTool) {
    folder_.write("staged.py", staged_copy);
    folder_.write("site/tilelang/__init__.py", "raise ImportError('none here')\n");
    for (const auto& [python, words] : {std::pair{"python3", "none here"}, {"./absent", "absent"}}) {
        const Json found =
            ask({"compare", "staged.py", "--python", python, "--json"}, 3)["diagnostics"].at(0);
        EXPECT_THAT(found["message"], HasSubstr(words));
    }
}

}  // namespace
}  // namespace warpglass
