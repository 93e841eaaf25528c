// Both forms must reach the driver with what the worker would: `make_job` is the judge.
#include "core/export/export.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/device/child_process.h"
#include "core/device/job.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

const std::string here = WARPGLASS_SOURCE_DIR "/tests/core/export/";

Report compiled(const std::string& kernel) {
    std::ostringstream source;
    source << std::ifstream(here + "kernels/plans.py").rdbuf();
    Report report = compile(source.str(), {.kernel = kernel});
    ensure(report.ok(), "the test's kernel compiles");
    return report;
}

Report named(const std::string& kernel, const std::string& tensor = "X", const std::string& size = "n") {
    Report report = compile(fmt::format(R"(import tilelang.language as T
def {0}():
    size = T.dynamic("{2}")
    @T.prim_func
    def main({1}: T.Tensor((size,), "int32")):
        with T.Kernel(size, threads=32) as block:
            {1}[block] = 1
    return main
)",
                                        kernel, tensor, size),
                            {});
    ensure(report.ok(), "the test's kernel compiles");
    return report;
}

Report example(const std::string& name, Arch arch) {
    std::ostringstream source;
    source << std::ifstream(WARPGLASS_SOURCE_DIR "/resources/examples/" + name).rdbuf();
    return compile(source.str(), {.arch = arch});
}

uint64_t address_of(size_t tensor) {
    return (tensor + 1) << 24;
}

// 4-byte elements are CU_TENSOR_MAP_DATA_TYPE_FLOAT32, which TMA can add.
std::string map_line(const TensorMapArgument& map) {
    std::string line =
        fmt::format("map {} {} {}", address_of(map.tensor),
                    map.element_bytes == 4 ? 7 : map.element_bytes / 2, std::min(map.swizzle_bytes / 32, 3));
    const Shape extents(map.shape.rbegin(), map.shape.rend());
    Shape numbers = extents;
    int64_t stride = map.element_bytes;
    for (size_t axis = 0; axis + 1 < extents.size(); ++axis) {
        numbers.push_back(stride *= extents[axis]);
    }
    numbers.insert(numbers.end(), map.box.rbegin(), map.box.rend());
    for (const int64_t number : numbers) {
        line += " " + std::to_string(number);
    }
    return line + "\n";
}

// As the stand-ins print it. Their GPU holds 10 blocks, or 3 clusters.
std::string expected_calls(const Report& report, const ScalarValues& scalars) {
    const LaunchPlan& plan = report.plan.value();
    std::string text;
    for (const KernelCall& call : make_job(plan, bind_plan(plan, scalars), report.cuda).calls) {
        std::string words;
        for (const size_t tensor : call.tensors) {
            words += fmt::format(" {}", address_of(tensor));
        }
        for (const Bits scalar : call.scalars) {
            words += fmt::format(" {}", scalar);
        }
        for (const TensorMapArgument& map : call.tensor_maps) {
            text += element_count(map.shape) > 0 ? map_line(map) : "";
            words += " 0";
        }
        const int64_t resident = call.cluster_size > 1 ? 3 * call.cluster_size : 10;
        text += fmt::format("launch {} {} {} {} {} {} {:d}\nwords{}\n", call.name,
                            call.persistent ? std::min(call.grid[0], resident) : call.grid[0], call.grid[1],
                            call.grid[2], call.threads, call.shared_bytes, call.overlaps_earlier, words);
    }
    return text;
}

// Aligned, general, an empty grid and an empty depth.
const std::vector<std::pair<int, int>> sizes{{200, 128}, {70, 37}, {0, 64}, {5, 0}};

std::string expected_projections(const Report& report) {
    std::string text;
    for (const auto& [m, k] : sizes) {
        text += expected_calls(report, {{"M", m}, {"K", k}, {"scale", std::bit_cast<uint32_t>(0.5F)}});
    }
    return text;
}

class Export : public testing::Test {
protected:
    void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    std::string save(const std::string& name, const std::string& text) const {
        std::ofstream(folder_ + "/" + name) << text;
        return folder_ + "/" + name;
    }

    static bool has(const std::string& program) {
        return run_program({"/bin/sh", "-c", "command -v " + program}, "", 60).status == 0;
    }

    static std::string output_of(const std::vector<std::string>& command) {
        const auto outcome = run_program(command, "", 300);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return outcome.output;
    }

    std::string python_prints(const Report& report, const std::vector<std::string>& calls) const {
        std::vector<std::string> command{"/usr/bin/env", "XDG_CACHE_HOME=" + folder_, "python3",
                                         here + "stand_in.py",
                                         save("module.py", export_kernel(report, ExportForm::python).text)};
        command.insert(command.end(), calls.begin(), calls.end());
        return output_of(command);
    }

    std::string folder_ = testing::TempDir() + "export_XXXXXX";
};

TEST_F(Export, PythonFollowsVariantsScratchAndEmptyGrids) {
    const Report report = compiled("project");
    std::vector<std::string> calls;
    for (const auto& [m, k] : sizes) {
        calls.push_back(
            fmt::format("project(tensor('float16', {0}, {1}), 0.5, tensor('float16', 64, {1}))", m, k));
    }
    const std::string expected = expected_projections(report);
    EXPECT_THAT(expected, AllOf(HasSubstr("map "), HasSubstr("general")));
    EXPECT_EQ(python_prints(report, calls), expected);
}

TEST_F(Export, PythonFindsSizesInPackedShapesAndStrides) {
    const Report nibbles = compiled("nibbles");
    EXPECT_EQ(python_prints(nibbles, {"nibbles(tensor('uint8', 21, 256))"}),
              expected_calls(nibbles, {{"rows", 10}}));
    const Report strided = compiled("strided");
    EXPECT_EQ(python_prints(strided, {"strided(tensor('float32', 9, 32, strides=(50, 1)))"}),
              expected_calls(strided, {{"rows", 9}, {"pitch", 50}}));
}

TEST_F(Export, PythonFollowsASchedule) {
    const Report report = compiled("product");
    EXPECT_EQ(python_prints(report, {"product(tensor('float16', 4096, 512), tensor('float16', 2048, 512))"}),
              expected_calls(report, {}));
}

TEST_F(Export, PythonRefusesWhatTheKernelCannotTake) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[1]", "TypeError: `X` must be a torch.Tensor, but is of type list."},
        {"tensor('uint8', 256)", "ValueError: `X` must have 2 axes, but has the shape (256,)."},
        {"tensor('float16', 3, 256)", "TypeError: `X` must be uint8 or int8, but is float16."},
        {"tensor('uint8', 4, 256)",
         "ValueError: `X` must have the shape (3, 256), with 2 int4 values in each byte, but has (4, 256)."},
        {"tensor('uint8', 3, 256, device='cpu')", "ValueError: `X` must be on a CUDA device, but is on cpu."},
        {"tensor('uint8', 3, 256), Y=tensor('uint8', 3, 256, device='cuda:1')",
         "ValueError: `Y` must be on cuda:0, but is on cuda:1."},
        {"tensor('uint8', 3, 256, strides=(1, 3))",
         "ValueError: `X` must be contiguous, but has the strides (1, 3)."},
        {"tensor('uint8', 3, 256, offset=4)",
         "ValueError: `X` must start on a multiple of 16 bytes, but is 4 past one."},
        {"(x := tensor('uint8', 3, 256)), Y=x",
         "ValueError: `X` and `Y` share memory, and the kernel writes one of them."},
        {"tensor('uint8', 3, 256), rows=-1", "ValueError: `rows` is -1, but must be from 0 to 2130706432."},
    };
    std::vector<std::string> calls;
    std::string expected;
    for (const auto& [arguments, message] : cases) {
        calls.push_back("nibbles(" + arguments + ")");
        expected += message + "\n";
    }
    EXPECT_EQ(python_prints(compiled("nibbles"), calls), expected);
}

TEST_F(Export, KeepsItsOwnNamesAndClearsWhatIsAddedTo) {
    const Report report = compiled("tally");
    EXPECT_THAT(
        export_kernel(report, ExportForm::python).text,
        AllOf(HasSubstr("def tally(torch_, stream, *, bins, call=None):"), HasSubstr("zeroed=True)")));
    EXPECT_THAT(export_kernel(report, ExportForm::cu).text, HasSubstr("call.clear(call_2, bins * 4);"));
}

TEST_F(Export, KeepsEveryNameThatPythonAllows) {
    for (const std::string name : {"_x", "__x", "__call__", "match", "int8", "块", "größe"}) {
        const Report report = named(name, name, "_n");
        EXPECT_EQ(export_kernel(report, ExportForm::python).function, name);
        EXPECT_EQ(python_prints(report, {fmt::format("{0}({0}=tensor('int32', 7), _n=7)", name)}),
                  expected_calls(report, {{"_n", 7}}))
            << name;
    }
    for (const auto& [size, argument] : std::map<std::string, std::string>{{"lambda", "lambda_"},
                                                                           {"m×n", "m__n"},
                                                                           {"2n", "v2n"},
                                                                           {"_call", "_call_"},
                                                                           {"_extent", "_extent_"}}) {
        const Report report = named("ones", "X", size);
        EXPECT_EQ(python_prints(report, {fmt::format("ones(tensor('int32', 7), {}=7)", argument)}),
                  expected_calls(report, {{size, 7}}))
            << size;
    }
}

TEST_F(Export, AKernelTakesNoNameThatTheModuleUses) {
    const std::string module = save("ones.py", export_kernel(named("ones"), ExportForm::python).text);
    std::istringstream names(output_of({"/usr/bin/env", "python3", here + "global_names.py", module}));
    int count = 0;
    for (std::string name; names >> name; ++count) {
        EXPECT_EQ(export_kernel(named(name), ExportForm::python).function,
                  name == "ones" ? name : name + "_");
    }
    EXPECT_GT(count, 50);
}

TEST_F(Export, PythonAdvisesOnlyATargetThatThereIs) {
    EXPECT_EQ(python_prints(named("ones"), {"build(90, (12, 0))", "build(103, (13, 0))", "build(87, (13, 0))",
                                            "build(120, (13, 0))", "build(70, (12, 0))"}),
              R"(-arch=sm_90a
RuntimeError: This kernel is for sm_90a, which a GPU of compute capability 10.3 cannot run. Export it again with --arch sm_89.
RuntimeError: This kernel is for sm_90a, which a GPU of compute capability 8.7 cannot run. Export it again with --arch sm_86.
RuntimeError: This kernel is for sm_90a, which a GPU of compute capability 12.0 cannot run. Export it again with --arch sm_120a.
RuntimeError: This kernel is for sm_90a, which a GPU of compute capability 7.0 cannot run. No target of warpglass is that old.
)");
}

TEST_F(Export, BothFormsNameTheCudaThatAnInstructionNeeds) {
    const Report report = example("sparse_uint8.py", Arch::sm_89);
    EXPECT_THAT(python_prints(report, {"build(89, (12, 4))", "build(103, (12, 5))"}),
                AllOf(HasSubstr("RuntimeError: `mma.sp::ordered_metadata."),
                      HasSubstr("needs NVRTC 12.5 or later, but this is 12.4."),
                      testing::EndsWith("\n-arch=compute_89\n")));
    const std::string text = export_kernel(report, ExportForm::cu).text;
    const std::string head = save("head.cpp", text.substr(0, text.find("#endif\n") + 7));
    const auto complaint = [&](const std::string& major, const std::string& minor) {
        return run_program({"/usr/bin/env", "c++", "-E", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=" + major,
                            "-D__CUDACC_VER_MINOR__=" + minor, head},
                           "", 60)
            .errors;
    };
    EXPECT_THAT(complaint("12", "4"), HasSubstr("needs CUDA 12.5 or later."));
    EXPECT_EQ(complaint("12", "5") + complaint("13", "0"), "");
}

TEST_F(Export, CudaFollowsVariantsScratchAndEmptyGrids) {
    if (!has("nvcc")) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const Report report = compiled("project");
    std::string main = "int main() {\n";
    for (const Launch& launch : report.plan.value().launches) {
        for (const Variant& variant : launch.variants) {
            const thread::Kernel& kernel = variant.kernel;
            main += fmt::format("stand_in::kernels[(const void*){0}] = {{\"{0}\", {1}}};\n", kernel.name,
                                kernel.tensors.size() + kernel.scalars.size() + kernel.tensor_maps.size());
        }
    }
    const std::string call = "launch_project((void*){}, 0.5f, (void*)(2 << 24), (void*)(3 << 24), {}, {}, 0)";
    for (const auto& [m, k] : sizes) {
        main += "stand_in::tensors_made = 3; if (" + fmt::format(fmt::runtime(call), 1 << 24, m, k) +
                ") return 1;\n";
    }
    for (const auto& [address, m] : {std::pair(8, 64), std::pair(0, 64), std::pair(16, -1)}) {
        main += "if (" + fmt::format(fmt::runtime(call), address, m, 64) +
                " != cudaErrorInvalidValue) return 2;\n";
    }
    const std::string source = save("main.cu", export_kernel(report, ExportForm::cu).text + main + "}\n");
    output_of({"/usr/bin/env", "nvcc", "-gencode=arch=compute_90a,code=compute_90a", "-include",
               here + "stand_in.cuh", source, "-o", folder_ + "/main"});
    // C++ does not say in which order a call's arguments are made.
    const auto lines = [](const std::string& text) {
        std::istringstream stream(text);
        std::vector<std::string> all;
        for (std::string line; std::getline(stream, line);) {
            all.push_back(line);
            auto first = all.end();
            for (; first != all.begin() && (first - 1)->starts_with("map"); --first) {
            }
            std::sort(first, all.end());
        }
        return all;
    };
    EXPECT_EQ(lines(output_of({folder_ + "/main"})), lines(expected_projections(report)));
}

TEST_F(Export, BothFormsAgreeWithPyTorchOnAGpu) {
    constexpr int missing = 77;
    for (const std::string kernel : {"project", "nibbles", "tally", "strided", "product"}) {
        const Report report = compiled(kernel);
        for (const ExportForm form : {ExportForm::cu, ExportForm::python}) {
            save(kernel + std::string(suffix_of(form)), export_kernel(report, form).text);
        }
    }
    const auto outcome = run_program({"/usr/bin/env", "python3", here + "on_gpu.py", folder_}, "", 600);
    if (outcome.status == missing) {
        GTEST_SKIP() << "needs PyTorch, nvcc and a Hopper GPU";
    }
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

}  // namespace
}  // namespace warpglass
