// A folder's index, and where its names are defined.
#include <gmock/gmock.h>

#include "core/project/definitions.h"
#include "core/project/index.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass::projects {
namespace {

constexpr const char* kernels = R"(import tilelang.language as T
from lib import halved, Config
import lib.common as common

def fill(size, cfg: Config = Config()):
    @T.prim_func
    def main(B: T.Tensor((size,), "int32")):
        with T.Kernel(1, threads=32):
            for i in T.Parallel(size):
                B[i] = halved(i) + common.halved(cfg.gain) + cfg.floor
    return main

def wrong():
    @T.prim_func
    def main(B: T.Tensor((8,), "int32")):
        with T.Kernel(1, threads=32):
            B[0] = nothing
    return main
)";

constexpr const char* common = R"(def halved(x):
    return x // 2

class Base:
    def __init__(self):
        self.floor = 1

class Config(Base):
    gain = 2
)";

class Folder : public testing::Test {
protected:
    Folder() {
        folder_.write("pyproject.toml", "");
        folder_.write("lib/__init__.py", "from .common import *\nfrom . import ring\n");
        folder_.write("lib/common.py", common);
        folder_.write("lib/ring.py", "from lib.ring import round_and_round\n");
        folder_.write("env/pyvenv.cfg", "");
        folder_.write("env/copy.py", kernels);
    }

    // "common.py:1"
    std::string definition_at(int line, int column, const std::string& text = kernels,
                              const UnsavedModules& unsaved = {}) const {
        const std::optional<FileSpan> found = find_definition(file_, text, line, column, unsaved);
        return found ? found->path.substr(found->path.rfind('/') + 1) + ":" + std::to_string(found->span.line)
                     : "";
    }

    ScratchFolder folder_;
    const std::string file_ = folder_.write("ops/kernels.py", kernels);
};

TEST_F(Folder, TheIndexHasEachKernelOutsideVirtualEnvironments) {
    const Index index = index_folder(folder_.path(), {});
    ASSERT_EQ(index.files.size(), 4);
    ASSERT_EQ(index.files.back().kernels.size(), 2);
    EXPECT_EQ(index.files.back().kernels[1].line, 13);
    EXPECT_EQ(check_kernel(file_, "fill", Arch::sm_80, {}).health, Health::assumed);
    EXPECT_EQ(check_kernel(file_, "wrong", Arch::sm_80, {}).health, Health::refused);
}

TEST_F(Folder, ANameLeadsThroughScopesImportsAndClasses) {
    EXPECT_EQ(definition_at(10, 19), "kernels.py:9");
    EXPECT_EQ(definition_at(9, 34), "kernels.py:5");
    EXPECT_EQ(definition_at(10, 25), "common.py:1");
    EXPECT_EQ(definition_at(10, 45), "common.py:1");
    EXPECT_EQ(definition_at(10, 55), "common.py:9");
    EXPECT_EQ(definition_at(10, 67), "common.py:6");
    EXPECT_EQ(definition_at(2, 26), "common.py:8");
    EXPECT_EQ(
        definition_at(10, 25, kernels, {{folder_.path() + "/lib/common.py", std::string("\n\n") + common}}),
        "common.py:3");
}

TEST_F(Folder, ANameFromOutsideOrFromNowhereLeadsNowhere) {
    EXPECT_EQ(definition_at(8, 17), "");
    EXPECT_EQ(definition_at(17, 21), "");
    EXPECT_EQ(definition_at(99, 1), "");
    EXPECT_EQ(definition_at(2, 1, "from lib.ring import round_and_round\nround_and_round\n"), "ring.py:1");
}

}  // namespace
}  // namespace warpglass::projects
