// `capture`, on a stand-in for the parts of TileLang that the recorder touches.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/device/child_process.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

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

}  // namespace
}  // namespace warpglass
