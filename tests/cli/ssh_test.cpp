// A worker behind a real sshd, with the simulator behind the worker.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/device/launcher.h"
#include "core/device/protocol.h"
#include "core/device/worker.h"
#include "core/run/remote_messages.h"
#include "core/run/remote_run.h"
#include "tests/core/device/loopback_sshd.h"

namespace warpglass {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* tripling = R"(import tilelang.language as T
@T.prim_func
def main(A: T.Tensor((256,), "int32"), B: T.Tensor((256,), "int32")):
    with T.Kernel(2, threads=32) as block:
        for i in T.Parallel(128):
            B[block * 128 + i] = A[block * 128 + i] * 3
)";

class Ssh : public testing::Test {
protected:
    void SetUp() override {
        if (!LoopbackSshd::is_available()) {
            GTEST_SKIP() << "needs openssh-server and openssh-client";
        }
        host_ = std::make_unique<LoopbackSshd>();
        via_ = host_->launcher();
    }

    void TearDown() override {
        end_idle_workers(via_);
        unsetenv("WARPGLASS_PATIENCE");
    }

    Json ask(const Words& words, int status) const {
        Words all{sibling_program("warpglass-cli").value()};
        all.insert(all.end(), words.begin(), words.end());
        all.insert(all.end(), {"--json", "--via", launcher_text(via_)});
        const ProgramResult result = run_program(all, "", 120);
        EXPECT_EQ(result.status, status) << result.output << result.errors;
        return Json::parse(result.output);
    }

    std::string failure_of(const Words& words) const {
        return ask(words, 3)["diagnostics"].back()["message"];
    }

    // In this process, as in the IDE, a worker lasts from one run to the next. Gives the verdict or the
    // error.
    std::string run() const {
        const RunReport result =
            run_through_launcher(compile(tripling, {}), {}, {.on = Place::sim, .via = via_});
        return result.ok() ? std::string(name_of(result.judgement.verdict))
                           : render(result.diagnostics[0].message);
    }

    std::unique_ptr<LoopbackSshd> host_;
    Words via_;
};

TEST_F(Ssh, ABareHostIsOfferedTheWorkerAndThenRunsKernels) {
    const std::string kernel = host_->folder.write("triple.py", tripling);
    EXPECT_THAT(failure_of({"run", kernel}), HasSubstr("--copy-worker"));
    host_->set_profile("printf 'Welcome to box\\nMaintenance on Friday'");
    const Json doctor = ask({"doctor", "--copy-worker"}, 0);
    EXPECT_EQ(doctor["host"]["banner"], "Maintenance on Friday");

    const Json there = ask({"run", kernel, "--on", "sim", "--out", host_->folder / "out"}, 0)["run"];
    EXPECT_EQ(there["verdict"], "exact");
    EXPECT_EQ(there["blocks_run"], 2);
    EXPECT_GT(host_->folder.read("out/B.npy").size(), 1024);
}

TEST_F(Ssh, AWorkerOfAnotherVersionIsNamedAndReplaced) {
    host_->folder.write("home/" + std::string(copied_worker_path),
                        "#!/bin/sh\necho warpglass-worker protocol 2; cat");
    EXPECT_THAT(run(),
                AllOf(HasSubstr("version 2 of"), HasSubstr(wire::dialect()), HasSubstr("--copy-worker")));
    copy_worker(via_);
    EXPECT_EQ(run(), "exact");
}

TEST_F(Ssh, ACopyThatIsCutShortSpoilsNoEarlierOne) {
    copy_worker(via_);
    host_->set_profile("ulimit -f 64");
    EXPECT_THAT(failure_of({"doctor", "--copy-worker"}), HasSubstr("could not be copied"));
    host_->set_profile("");
    EXPECT_EQ(run(), "exact");
    const std::filesystem::directory_iterator files(host_->folder / "home/.local/share/warpglass");
    EXPECT_EQ(std::distance(files, {}), 1);
}

TEST_F(Ssh, AStallAndADroppedLinkAreToldAndTheNextRunReconnects) {
    copy_worker(via_);
    ASSERT_EQ(run(), "exact");
    const size_t logins = host_->logins().size();
    ASSERT_EQ(run(), "exact");
    ASSERT_EQ(host_->logins().size(), logins);

    LoopbackSshd::Login login = host_->logins().back();
    kill(login.command, SIGSTOP);
    setenv("WARPGLASS_PATIENCE", "1", 1);
    EXPECT_THAT(run(), HasSubstr("silent for 1 s"));
    unsetenv("WARPGLASS_PATIENCE");
    kill(login.command, SIGKILL);
    ASSERT_EQ(run(), "exact");

    // The link drops once the request is under way, which is when the worker's owner first looks for a
    // cancel.
    login = host_->logins().back();
    kill(login.command, SIGSTOP);
    bool dropped = false;
    const auto drop = [&] { return !std::exchange(dropped, true) && kill(login.session, SIGKILL) != 0; };
    EXPECT_THAT([&] { Worker(via_, {.cancelled = drop}).machine(); },
                testing::ThrowsMessage<UserError>(HasSubstr("link to the worker was lost (status 255)")));
    kill(login.command, SIGKILL);
    EXPECT_EQ(run(), "exact");
    EXPECT_EQ(host_->logins().size(), logins + 2);
}

TEST_F(Ssh, ALoginThatGoesWrongIsQuoted) {
    host_->set_profile("echo 'This account has expired.'; exit 1");
    EXPECT_THAT(run(), HasSubstr("in place of a greeting: This account has expired."));
    host_->folder.write("user_key.pub", "");
    EXPECT_THAT(run(), AllOf(HasSubstr("could not log in"), HasSubstr("Permission denied")));
}

TEST(Launcher, TextAndWordsGoBothWays) {
    const Words words{"ssh", "-o", "A b", "it's", "", "$HOME;*"};
    EXPECT_EQ(split_launcher(launcher_text(words)), words);
    EXPECT_EQ(with_command({"ssh", "box"}, {"/my tools/worker"}).back(), "'/my tools/worker'");
    EXPECT_EQ(with_command({"srun"}, {"/my tools/worker"}).back(), "/my tools/worker");
    EXPECT_THAT(worker_paths({"srun"}), testing::Not(testing::Contains(copied_worker_path)));
}

TEST(Wire, EveryRuleTravels) {
    static_assert(boost::pfr::tuple_size_v<Rules> == sizeof(Rules));
    CompileOptions sent;
    std::apply([](auto&... rule) { ((rule = !rule), ...); }, wire::Fields<Rules>::of(sent.rules));
    wire::Bytes stream;
    wire::put(stream, sent);
    EXPECT_EQ(wire::take<CompileOptions>(stream).rules, sent.rules);
    EXPECT_FALSE(sent.rules.early_launch);
}

TEST(Wire, ANewFieldChangesTheDigest) {
    struct Before {
        int count;
    };
    struct After {
        int count;
        bool flag;
    };
    EXPECT_NE(wire::layout_digest<std::vector<Before>>(), wire::layout_digest<std::vector<After>>());
}

TEST(Wire, ImpossibleValuesAreRefused) {
    const auto resend = []<typename Value>(const Value& value) {
        wire::Bytes stream;
        wire::put(stream, value);
        wire::take<Value>(stream);
    };
    Message deep;
    for (int level = 0; level < 100; ++level) {
        deep = say("{0}", deep);
    }
    EXPECT_THROW(resend(deep), wire::Malformed);
    EXPECT_THROW(resend(Tensor{}), wire::Malformed);
    EXPECT_THROW(resend(Tensor{.shape = {4}, .bytes = {0, 0, 0, 0}}), wire::Malformed);
    wire::Bytes endless(std::string(8, '\x7F'));
    EXPECT_THROW(wire::take<std::string>(endless), wire::Malformed);
}

}  // namespace
}  // namespace warpglass
