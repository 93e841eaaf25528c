// Child processes, the link to a worker, the search for tools, and NVRTC's cache.
#include "core/device/worker.h"

#include <gmock/gmock.h>

#include "core/device/child_process.h"
#include "core/device/protocol.h"
#include "core/device/toolkit.h"
#include "tests/core/device/scratch_folder.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value) : name_(name), before_(environment(name)) {
        setenv(name, value.c_str(), 1);
    }
    ~ScopedVariable() { before_.empty() ? unsetenv(name_) : setenv(name_, before_.c_str(), 1); }

private:
    const char* name_;
    std::string before_;
};

TEST(ChildProcess, MovesMoreThanAPipeHoldsInBothDirections) {
    const std::string text(size_t{5} << 20, 'x');
    EXPECT_TRUE(run_program({"cat"}, text, 30).output == text);
}

TEST(ChildProcess, GivesTheStatusAndErrorsOfAChildThatDoesNotRead) {
    const ProgramResult result =
        run_program({"sh", "-c", "echo why >&2; exit 4"}, std::string(5 << 20, 'x'), 30);
    EXPECT_EQ(result.status, 4);
    EXPECT_EQ(result.errors, "why\n");
}

TEST(ChildProcess, WordsMeetNoShell) {
    EXPECT_EQ(run_program({"echo", "$HOME; *"}, "", 30).output, "$HOME; *\n");
    EXPECT_THROW(run_program({"no-such-program"}, "", 30), std::system_error);
}

TEST(ChildProcess, ASilentChildIsKilled) {
    EXPECT_EQ(run_program({"sleep", "100"}, "", 0.05).status, 128 + 15);
    EXPECT_THROW(run_program({"sleep", "100"}, "", 100, {.cancelled = [] { return true; }}), Cancelled);
}

class Link : public testing::Test {
protected:
    std::vector<std::string> launcher(const std::string& script) const {
        return {"sh", folder_.write("launcher", script)};
    }

    std::string failure_through(const std::vector<std::string>& words) const {
        try {
            Worker(words).machine();
        } catch (const UserError& error) {
            EXPECT_EQ(error.diagnostic().code, Code::missing_tool);
            return error.what();
        }
        return "no failure";
    }

    const std::string greet_ = "echo '" + std::string(wire::greeting) + wire::dialect() + "'; ";
    ScratchFolder folder_;
    ScopedVariable no_driver_{"WARPGLASS_DRIVER", "/no/such/driver"};
};

TEST_F(Link, ABannerIsPassedOver) {
    const Machine machine = Worker(launcher("printf 'Welcome\\nno line end'; exec \"$@\"")).machine();
    EXPECT_THAT(render(why_cannot_run(machine, Arch::sm_80).value_or(Message{})),
                HasSubstr("no NVIDIA driver"));
}

TEST_F(Link, AHealthyWorkerIsUsedAgain) {
    const std::vector<std::string> words = launcher("echo started >> " + folder_ / "log" + "; exec \"$@\"");
    Worker(words).machine();
    Worker(words).machine();
    EXPECT_EQ(folder_.read("log"), "started\n");
}

TEST_F(Link, AnotherMachineMayHaveTheWorkerOnItsPath) {
    const std::string worker = sibling_program("warpglass-worker").value_or("");
    EXPECT_EQ(failure_through(launcher("[ \"$1\" = warpglass-worker ] || exit 127; exec '" + worker + "'")),
              "no failure");
}

TEST_F(Link, EachWayOfFailingHasItsOwnWords) {
    EXPECT_THAT(failure_through({"no-such-launcher"}), HasSubstr("`no-such-launcher` cannot be started"));
    EXPECT_THAT(failure_through(launcher("echo 'Permission denied' >&2; exit 255")),
                AllOf(HasSubstr("status 255"), HasSubstr("It said: Permission denied")));
    EXPECT_THAT(failure_through(launcher("echo warpglass-worker protocol 999")), HasSubstr("version 999"));
    EXPECT_THAT(failure_through(launcher("printf 'warpglass-worker protocol 9\\r\\n'")),
                HasSubstr("terminal"));
    EXPECT_THAT(failure_through(launcher(greet_ + "exit 5")), HasSubstr("was lost (status 5)"));
    EXPECT_THAT(failure_through(launcher(greet_ + "echo chatter; exec cat")), HasSubstr("makes no sense"));
    EXPECT_THAT(failure_through(launcher("exec yes")), HasSubstr("No worker answered"));
}

TEST_F(Link, AStallEnds) {
    const ScopedVariable patience("WARPGLASS_PATIENCE", "1");
    EXPECT_THAT(failure_through(launcher(greet_ + "exec sleep 100")), HasSubstr("silent for 1 s"));
}

TEST_F(Link, WithoutAWorkerEverythingIsMissingForThatReason) {
    const Machine machine = find_machine({"no-such-launcher"});
    EXPECT_FALSE(machine.gpu);
    EXPECT_THAT(render(machine.nvrtc.missing.value_or(Message{})), HasSubstr("no-such-launcher"));
}

TEST(Toolkit, FindsToolkitsUnpackedWheelsAndPythonsWheelsInThatOrder) {
    const ScratchFolder folder;
    const std::vector<std::string> files{
        folder.write("tool[kit]/lib64/libsample.so.12", ""),
        folder.write("data/warpglass/nvidia/cu13/lib/libsample.so.13", ""),
        folder.write("venv/lib/python3.12/site-packages/nvidia/cuda_sample/lib/libsample.so.12", "")};
    folder.write("venv/bin/python3", "");
    const ScopedVariable home("CUDA_HOME", folder / "tool[kit]");
    const ScopedVariable data("XDG_DATA_HOME", folder / "data");
    const ScopedVariable path("PATH", folder / "venv/bin");
    const auto first_three = [](int newest_major) {
        std::vector<std::string> found = library_candidates("sample", "WARPGLASS_SAMPLE", newest_major);
        found.resize(3);
        return found;
    };
    EXPECT_EQ(first_three(13), files);
    EXPECT_THAT(first_three(12), testing::ElementsAre(files[0], files[2], testing::Not(files[1])));

    const ScopedVariable chosen("WARPGLASS_SAMPLE", "/chosen.so");
    EXPECT_THAT(library_candidates("sample", "WARPGLASS_SAMPLE", 13), testing::ElementsAre("/chosen.so"));
}

class Builds : public testing::Test {
protected:
    void SetUp() override {
        if (worker_.machine().nvrtc.missing) {
            GTEST_SKIP() << "needs NVRTC";
        }
    }

    ScratchFolder cache_;
    Worker worker_{{"env", "-u", "WARPGLASS_NO_CACHE", "XDG_CACHE_HOME=" + cache_.path()}};
    BuildRequest request_{.cuda = "extern \"C\" __global__ void one(int* out) { *out = 1; }"};
};

TEST_F(Builds, TheSameRequestIsCompiledOnce) {
    const Build first = worker_.build(request_);
    const Build second = worker_.build(request_);
    EXPECT_THAT(first.code, HasSubstr(".target sm_90a"));
    EXPECT_FALSE(first.cached);
    EXPECT_TRUE(second.cached);
    EXPECT_EQ(second.code, first.code);
    EXPECT_EQ(second.seconds, first.seconds);

    request_.use_cache = false;
    EXPECT_FALSE(worker_.build(request_).cached);
}

TEST_F(Builds, AnotherTargetFormOrTextIsCompiledAnew) {
    worker_.build(request_);
    request_.arch = Arch::sm_80;
    EXPECT_THAT(worker_.build(request_).code, HasSubstr(".target sm_80"));
    request_.cubin = true;
    EXPECT_THAT(worker_.build(request_).code, testing::StartsWith("\177ELF"));
    EXPECT_THAT(worker_.build(request_).log, HasSubstr("registers"));
    request_.cuda += " ";
    EXPECT_FALSE(worker_.build(request_).cached);
}

TEST_F(Builds, ADamagedEntryIsNotUsed) {
    const Build first = worker_.build(request_);
    const std::vector<std::string> entries = paths_matching(cache_.path(), "warpglass/nvrtc/*");
    ASSERT_EQ(entries.size(), 1);
    std::filesystem::resize_file(entries[0], std::filesystem::file_size(entries[0]) - 100);
    const Build second = worker_.build(request_);
    EXPECT_FALSE(second.cached);
    EXPECT_EQ(second.code, first.code);
}

TEST_F(Builds, RejectedCudaIsOurFault) {
    try {
        worker_.build({.cuda = "nonsense here;"});
        FAIL() << "it compiled";
    } catch (const UserError& error) {
        EXPECT_EQ(error.diagnostic().code, Code::internal);
        EXPECT_THAT(error.what(), HasSubstr("kernel.cu(1): error"));
    }
}

}  // namespace
}  // namespace warpglass
