// The IR after each pass, as `--dump` and the Code panel show it.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/driver/compile.h"

namespace warpglass {
namespace {

const std::filesystem::path examples = WARPGLASS_SOURCE_DIR "/resources/examples";

std::string text_of(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

class Dump : public testing::TestWithParam<Target> {};

TEST_P(Dump, PrintsEachPassOfEachExampleAndChangesNothing) {
    for (const auto& file : std::filesystem::directory_iterator(examples)) {
        const std::string source = text_of(file);
        for (const KernelListing& kernel : compile(source, {}).kernels) {
            SCOPED_TRACE(file.path().filename().string() + ": " + kernel.name);
            const Report plain = compile(source, {.kernel = kernel.name, .arch = GetParam().arch});
            const Report dumped =
                compile(source, {.kernel = kernel.name, .arch = GetParam().arch, .keep_passes = true});
            EXPECT_EQ(dumped.cuda.text, plain.cuda.text);
            EXPECT_EQ(dumped.diagnostics.size(), plain.diagnostics.size());
            EXPECT_EQ(dumped.passes.size(), plain.passes.size());
            for (const PassRecord& pass : dumped.passes) {
                EXPECT_TRUE(!pass.text.empty() || !plain.ok()) << pass.name;
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, Dump, testing::ValuesIn(all_targets().begin(), all_targets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(DumpOfTensorMemory, NamesTheLanesOfAnAccumulator) {
    const Report report =
        compile(text_of(examples / "gemm.py"), {.arch = Arch::sm_100a, .keep_passes = true});
    EXPECT_THAT(report.passes,
                testing::Contains(testing::Field(
                    &PassRecord::text, testing::HasSubstr(": tensor_memory float32[128, 128], lanes("))));
}

}  // namespace
}  // namespace warpglass
