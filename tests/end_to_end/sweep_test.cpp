// Sweeps: random kernels, and every dtype with every operation on every target.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "tests/end_to_end/random_kernel.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

// WARPGLASS_RANDOM_KERNELS=N and WARPGLASS_RANDOM_SEED=S make a longer run, or another one.
uint32_t from_environment(const char* name, uint32_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? static_cast<uint32_t>(std::stoul(text)) : otherwise;
}

void for_each_random_kernel(RandomKernel (*generate)(uint32_t), uint32_t count,
                            const std::function<testing::AssertionResult(const Subject&)>& check) {
    const uint32_t first = from_environment("WARPGLASS_RANDOM_SEED", 0);
    const uint32_t total = from_environment("WARPGLASS_RANDOM_KERNELS", count);
    uint32_t checked = 0;
    for (uint32_t seed = first; seed < first + total; ++seed) {
        const RandomKernel kernel = generate(seed);
        const Subject subject{kernel.text, {.arch = kernel.arch}};
        const std::vector<Diagnostic> diagnostics = subject.compiled().diagnostics;
        if (find_diagnostic(diagnostics, Code::resources, Severity::error) == nullptr) {
            EXPECT_TRUE(check(subject)) << "seed " << seed << " on " << name_of(kernel.arch) << "\n"
                                        << kernel.text;
            ++checked;
        }
    }
    EXPECT_GE(checked, total / 2) << "most kernels were refused for their resources";
}

struct Generator {
    const char* name;
    RandomKernel (*generate)(uint32_t);
    uint32_t count;
};

std::ostream& operator<<(std::ostream& out, const Generator& generator) {
    return out << generator.name;
}

class RandomKernels : public testing::TestWithParam<Generator> {};
INSTANTIATE_TEST_SUITE_P(Each, RandomKernels,
                         testing::Values(Generator{"Gemms", random_gemm, 150},
                                         Generator{"Movements", random_movement, 150},
                                         Generator{"Loops", random_loop, 120},
                                         Generator{"Roles", random_roles, 40}),
                         testing::PrintToStringParamName());

TEST_P(RandomKernels, AgreeWithTheReferenceAndNeverRace) {
    for_each_random_kernel(GetParam().generate, GetParam().count,
                           [](const Subject& subject) { return subject.agrees(); });
}

TEST_P(RandomKernels, Assemble) {
    if (!has_nvrtc()) {
        GTEST_SKIP() << "NVRTC is not installed";
    }
    for_each_random_kernel(GetParam().generate, GetParam().count / 10,
                           [](const Subject& subject) { return assembles(subject.compiled()); });
}

constexpr std::array operations{"dense", "sparse", "block_scaled"};
constexpr std::array accumulators{DType::float16, DType::float32, DType::float64, DType::int32};

Subject multiply_of(const std::string& operation, DType dtype, DType accumulator, Arch arch) {
    Settings settings{
        {"a_dtype", in_quotes(dtype)}, {"b_dtype", in_quotes(dtype)}, {"accum", in_quotes(accumulator)}};
    if (operation == "sparse") {
        settings["e_columns"] = dtype == DType::float32 || dtype == DType::tfloat32 ? "32" : "16";
    } else {
        settings["K"] = std::to_string(std::max(256 / storage_bits(dtype), operation == "dense" ? 16 : 64));
    }
    return Subject::from("any_multiply.py", operation, arch, settings);
}

class EveryDtype : public testing::TestWithParam<Target> {
protected:
    // Calls `check` on what compiles. Anything else must be a dtype error that says what would work.
    static void walk(const std::function<testing::AssertionResult(const Subject&)>& check) {
        for (const DTypeInfo& type : all_dtypes()) {
            for (const std::string operation : operations) {
                for (const DType accumulator : accumulators) {
                    const Subject subject = multiply_of(operation, type.dtype, accumulator, GetParam().arch);
                    const Report report = subject.compiled();
                    if (report.ok()) {
                        EXPECT_TRUE(check(subject))
                            << operation << " " << type.name << " " << name_of(accumulator);
                    } else {
                        EXPECT_THAT(
                            all_messages(report.diagnostics),
                            testing::ContainsRegex("error dtype: .*(Operands that work here|Accumulate .* in "
                                                   "one of|first target that has one|start with)"))
                            << operation << " " << type.name << " " << name_of(accumulator);
                    }
                }
            }
            const Subject copy =
                Subject::from("copies.py", "transpose", GetParam().arch,
                              {{"dtype", in_quotes(type.dtype)}, {"height", "8"}, {"width", "32"}});
            EXPECT_TRUE(check(copy)) << "copy " << type.name;
        }
    }
};
INSTANTIATE_TEST_SUITE_P(Targets, EveryDtype, testing::ValuesIn(all_targets().begin(), all_targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

TEST_P(EveryDtype, IsSimulatedRightOrRefusedWithWhatWouldWork) {
    walk([](const Subject& subject) { return subject.agrees(); });
}

TEST_P(EveryDtype, AssemblesWhereverItCompiles) {
    if (!has_nvrtc()) {
        GTEST_SKIP() << "NVRTC is not installed";
    }
    walk([](const Subject& subject) { return assembles(subject.compiled()); });
}

std::string support_cell(const std::string& operation, DType dtype, DType accumulator) {
    std::vector<std::string> targets;
    bool is_unbroken = true;
    for (const Target& target : all_targets()) {
        if (multiply_of(operation, dtype, accumulator, target.arch).compiled().ok()) {
            targets.emplace_back(target.name);
        } else {
            is_unbroken = is_unbroken && targets.empty();
        }
    }
    return is_unbroken && targets.size() > 1 ? targets.front() + " and later" : join(targets);
}

std::string support_table() {
    std::string table =
        "| operands | accumulator | `T.gemm` | `T.gemm_sp` | `T.mma_gemm_blockscaled` "
        "|\n|---|---|---|---|---|\n";
    for (const DTypeInfo& type : all_dtypes()) {
        for (const DType accumulator : accumulators) {
            std::vector<std::string> cells;
            for (const char* operation : operations) {
                cells.push_back(support_cell(operation, type.dtype, accumulator));
            }
            if (!join(cells, "").empty()) {
                table += "| " +
                         join({std::string(type.name), std::string(name_of(accumulator)), join(cells, " | ")},
                              " | ") +
                         " |\n";
            }
        }
    }
    return table;
}

// WARPGLASS_UPDATE_DOCS=1 rewrites the table.
TEST(Manual, TheSupportTableIsWhatTheCompilerAccepts) {
    const std::string page = read_project_file("docs/support.md");
    const std::string wanted = page.substr(0, page.find("| operands |")) + support_table();
    if (std::getenv("WARPGLASS_UPDATE_DOCS") != nullptr) {
        std::ofstream(project_path("docs/support.md")) << wanted;
    }
    EXPECT_EQ(page, wanted);
}

}  // namespace
}  // namespace warpglass
