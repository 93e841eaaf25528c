// No command writes a result over a file that it read, and no failed write spoils an earlier file.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "app/cli/files.h"
#include "core/device/child_process.h"
#include "core/device/worker.h"
#include "core/types/npy.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kernel = R"(import tilelang.language as T
from sizes import SIZE

def add():
    @T.prim_func
    def main(A: T.Tensor((SIZE,), "float16"), B: T.Tensor((SIZE,), "float16")):
        with T.Kernel(1, threads=32):
            for i in T.Parallel(SIZE):
                B[i] += A[i]
    return main

def test():
    from checks import expected
    from tools.plots import draw
)";

class Results : public testing::Test {
protected:
    void SetUp() override {
        for (const auto& [name, content] : originals_) {
            folder_.write(name, content);
        }
        fs::create_symlink("base.py", folder_ / "soft.py");
        fs::create_hard_link(folder_ / "add.py", folder_ / "hard.py");
    }

    void TearDown() override {
        for (const auto& [name, content] : originals_) {
            EXPECT_EQ(folder_.read(name), content) << name;
        }
    }

    ProgramResult invoke(const std::string& arguments) const {
        return run_program({"env", "-C", folder_.path(), "WARPGLASS_DRIVER=/no/such/driver", "sh", "-c",
                            "\"$0\" " + arguments, sibling_program("warpglass-cli").value()},
                           "", 120);
    }

    std::string refusal_of(const std::string& arguments) const {
        const ProgramResult result = invoke(arguments);
        EXPECT_EQ(result.status, 2) << arguments;
        return result.errors;
    }

    ScratchFolder folder_;
    const std::map<std::string, std::string> originals_{
        {"add.py", kernel},
        {"sizes.py", "from base import HALF\nSIZE = 2 * HALF\n"},
        {"base.py", "HALF = 16\n"},
        {"checks.py", "expected = 1\n"},
        {"tools/__init__.py", "NAME = 1\n"},
        {"tools/plots.py", "draw = 1\n"},
        {"B.npy", format_npy(zeros(DType::float64, {32}))}};
};

TEST_F(Results, NeverReplaceTheKernelOrItsModules) {
    for (const std::string command : {"export add.py --to python -o ", "share add.py -o ", "emit add.py -o ",
                                      "layout add.py --buffer A --svg ", "layout add.py --buffer A --png ",
                                      "layout add.py --buffer A --csv "}) {
        for (const char* name : {"add.py", "hard.py"}) {
            EXPECT_THAT(refusal_of(command + name), HasSubstr("the kernel's own file"));
        }
        for (const char* name : {"sizes.py", "./base.py", "soft.py", "checks.py", "tools/__init__.py"}) {
            EXPECT_THAT(refusal_of(command + name), HasSubstr("a module that the kernel imports"));
        }
        folder_.write("earlier.py", "earlier");
        EXPECT_EQ(invoke(command + "earlier.py").status, 0);
        EXPECT_GT(folder_.read("earlier.py").size(), 100);
    }
    EXPECT_THAT(refusal_of("export - -o add.py < add.py"), HasSubstr("the kernel's own file"));
}

TEST_F(Results, NeverReplaceAnInput) {
    EXPECT_THAT(refusal_of("share add.py --in A=B.npy -o B.npy"), HasSubstr("is the input of `A`"));
    EXPECT_THAT(refusal_of("run add.py --in B=B.npy --out ."), HasSubstr("is the input of `B`"));
    EXPECT_THAT(refusal_of("run add.py --in A=B.npy --out ."), HasSubstr("is the input of `A`"));
    folder_.write("all.npz", "an archive");
    EXPECT_THAT(refusal_of("share add.py --in A=all.npz:A -o all.npz"), HasSubstr("is the input of `A`"));
    folder_.write("out/B.npy", "an earlier result");
    EXPECT_EQ(invoke("run add.py --in A=B.npy --in B=B.npy --out out").status, 0);
    EXPECT_EQ(folder_.read("out/B.npy"), format_npy(zeros(DType::float16, {32})));
}

TEST_F(Results, GoToADescriptorThatIsNamedAsAFile) {
    const std::string log = folder_.write("log", "");
    fs::create_hard_link(log, folder_ / "same");
    EXPECT_EQ(invoke("emit add.py -o /dev/fd/3 3> log").status, 0);
    EXPECT_THAT(folder_.read("same"), HasSubstr("__global__"));
    EXPECT_THAT(invoke("emit add.py -o /dev/stdout | cat").output, HasSubstr("__global__"));
}

TEST_F(Results, AFailedWriteThroughALinkLeavesTheFileWhole) {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{.rlim_cur = 4, .rlim_max = before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    const auto entries = [&] { return std::distance(fs::directory_iterator(folder_.path()), {}); };
    const auto count = entries();
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THROW(cli::write_file(folder_ / "soft.py", "HALF = 32\n"), UserError);
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_EQ(entries(), count);
}

TEST_F(Results, AWriteKeepsALinkAndThePermissions) {
    const std::string real = folder_.write("deep/real.cu", "earlier");
    fs::create_symlink("deep/real.cu", folder_ / "link.cu");
    EXPECT_EQ(invoke("emit add.py -o link.cu").status, 0);
    EXPECT_TRUE(fs::is_symlink(folder_ / "link.cu"));
    EXPECT_THAT(folder_.read("deep/real.cu"), HasSubstr("__global__"));
    EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_all);
}

}  // namespace
}  // namespace warpglass
