// An unchanged kernel is never compiled by NVRTC twice: not by a new worker, and not after an edit around it.
#include <gtest/gtest.h>

#include "core/device/worker.h"
#include "core/driver/compile.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

std::string example(const std::string& name) {
    std::ostringstream source;
    source << std::ifstream(WARPGLASS_SOURCE_DIR "/resources/examples/" + name).rdbuf();
    return source.str();
}

// Each report is kept, so that the next compile's buffers and variables lie at other addresses.
TEST(CompiledOnce, TheSameSourceGivesTheSameCuda) {
    for (const char* name : {"gemm.py", "attention.py", "softmax.py", "grouped_gemm.py"}) {
        const Report first = compile(example(name), {});
        const Report second = compile(example(name), {});
        ASSERT_TRUE(first.ok()) << name;
        EXPECT_EQ(first.cuda.text, second.cuda.text) << name;
    }
}

TEST(CompiledOnce, OnlyAChangeOfTheKernelReachesNvrtc) {
    const ScratchFolder cache;
    const std::vector<std::string> launcher{"env", "-u", "WARPGLASS_NO_CACHE",
                                            "XDG_CACHE_HOME=" + cache.path()};
    if (Worker(launcher).machine().nvrtc.missing) {
        GTEST_SKIP() << "needs NVRTC";
    }
    const auto is_cached = [&](const std::string& source, const Settings& settings) {
        return Worker(launcher).build({.cuda = compile(source, {.settings = settings}).cuda.text}).cached;
    };
    const std::string source = example("rms_norm.py");
    EXPECT_FALSE(is_cached(source, {}));
    EXPECT_TRUE(is_cached(source, {}));
    EXPECT_TRUE(is_cached("# A remark above.\n\n" + source + "\nunrelated = 1\n", {}));
    EXPECT_FALSE(is_cached(source, {{"threads", "32"}}));
    EXPECT_TRUE(is_cached(source, {}));
}

}  // namespace
}  // namespace warpglass
