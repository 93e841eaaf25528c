// `run FILE.ptx|FILE.cu --launch LAUNCH.json`.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "core/run/tensor_files.h"
#include "core/types/npy.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* adding_ptx = R"(.version 8.0 .target sm_80 .address_size 64
.entry scalar_first(.param .u32 step, .param .u64 x) {
    .reg .b32 %r<3>; .reg .b64 %d<2>;
    .loc 1 1 0
    ld.param.u32 %r0, [step]; ld.param.u64 %d0, [x]; mov.u32 %r1, %tid.x; mad.wide.u32 %d1, %r1, 4, %d0;
    .loc 1 2 4
    ld.global.u32 %r2, [%d1]; add.u32 %r2, %r2, %r0; st.global.u32 [%d1], %r2;
}
.file 1 "adding.py"
)";

class ForeignKernel : public testing::Test {
protected:
    ProgramResult run(const std::string& file, const std::string& shape, const Words& more,
                      const Words& variables = {}) const {
        Words all{"env"};
        all.insert(all.end(), variables.begin(), variables.end());
        const std::string launch = folder_.write(
            "launch.json", "{" + shape + R"(, "tensors": {"X": {"dtype": "int32", "shape": [3]}},
            "arguments": [{"int32": 10}, {"tensor": "X"}]})");
        all.insert(all.end(), {sibling_program("warpglass-cli").value(), "run", file, "--launch", launch,
                               "--out", folder_ / "out"});
        all.insert(all.end(), more.begin(), more.end());
        return run_program(all, "", 120);
    }

    std::string saved(const std::string& name, std::array<int, 3> values) const {
        Tensor tensor = zeros(DType::int32, {3});
        for (int index = 0; index < 3; ++index) {
            store_element(tensor.bytes.data(), DType::int32, index, values.at(index));
        }
        write_npy(folder_ / name, tensor);
        return "X=" + folder_ / name;
    }

    std::vector<double> result() const {
        const Tensor tensor = read_tensor(folder_ / "out/X.npy");
        return {value_of(tensor, 0), value_of(tensor, 1), value_of(tensor, 2)};
    }

    ScratchFolder folder_;
    std::string ptx_ = folder_.write("adding.ptx", adding_ptx);
    std::string three_ = R"("grid": [1], "block": [3])";
};

TEST_F(ForeignKernel, GivesItsValuesAndIsComparedWithExpectedOnes) {
    const std::string input = saved("in.npy", {1, 2, 3});
    const ProgramResult right =
        run(ptx_, three_, {"--in", input, "--expect", saved("right.npy", {11, 12, 13}), "--json"});
    EXPECT_EQ(right.status, 0) << right.output;
    EXPECT_EQ(Json::parse(right.output)["run"]["expected"], "agrees");
    EXPECT_THAT(result(), ElementsAre(11, 12, 13));
    const ProgramResult wrong =
        run(ptx_, three_, {"--in", input, "--expect", saved("wrong.npy", {11, 0, 13})});
    EXPECT_EQ(wrong.status, 1);
    EXPECT_THAT(wrong.errors, HasSubstr("`X[1]`, which is 12 and should be 0"));
}

TEST_F(ForeignKernel, FaultIsAtItsLineOfTheSource) {
    const std::string source = folder_.write("adding.py", "def adding(step, x):\n    x[tid] += step\n");
    const std::string four = R"("grid": [1], "block": [4])";
    const Json found = Json::parse(run(ptx_, four, {"--json"}).output)["diagnostics"][0];
    EXPECT_EQ(found["code"], "out-of-bounds");
    EXPECT_EQ(found["file"], source);
    EXPECT_EQ(found["line"], 2);
    EXPECT_THAT(run(ptx_, four, {}).errors, HasSubstr("x[tid] += step"));
}

TEST_F(ForeignKernel, RefusesWhatHasNoEffect) {
    for (const Words& words : {Words{"--set", "M=1"},
                               {"--shrink"},
                               {"--on", "reference"},
                               {"--arch", "sm_80"},
                               {"--in", "Y=y.npy"}}) {
        EXPECT_EQ(run(ptx_, three_, words).status, 2) << words.front();
    }
    EXPECT_EQ(run(folder_.write("kernel.py", ""), three_, {}).status, 2);
}

TEST_F(ForeignKernel, CudaIsCompiledWithItsOwnHeaders) {
    if (find_machine().nvrtc.missing) {
        GTEST_SKIP() << "NVRTC is not installed";
    }
    folder_.write("twice.cuh", "__device__ int twice(int x) { return 2 * x; }\n");
    const std::string text =
        "#include \"twice.cuh\"\n__global__ void k(int step, int* x) {\n  x[threadIdx.x] = twice(step) + "
        "threadIdx.x;\n}\n";
    EXPECT_EQ(run(folder_.write("k.cu", text), three_, {"--kernel", "k"}).errors, "");
    EXPECT_THAT(result(), ElementsAre(20, 21, 22));
    const Json found = Json::parse(
        run(folder_.write("k.cu", text + "nonsense\n;"), three_, {"--json"}).output)["diagnostics"][0];
    EXPECT_EQ(found["code"], "syntax");
    EXPECT_EQ(found["line"], 5);
}

TEST_F(ForeignKernel, GpuGetsTheLaunchAndTheArgumentsInTheirOrder) {
    if (std::string_view(WARPGLASS_FAKE_GPU).empty() || find_machine().nvrtc.missing) {
        GTEST_SKIP() << "there is no stand-in for a GPU";
    }
    const ProgramResult ran = run(ptx_, R"("grid": [2, 2], "block": [4, 3, 2], "cluster": [1, 2])",
                                  {"--on", "gpu"}, {"WARPGLASS_DRIVER=" WARPGLASS_FAKE_GPU});
    EXPECT_EQ(ran.errors, "");
    EXPECT_THAT(result(), ElementsAre(10, 24, 2));
}

}  // namespace
}  // namespace warpglass
