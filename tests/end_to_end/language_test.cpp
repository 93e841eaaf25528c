// Prints, assertions, layouts, strides, explicit waits and embedded C, from text to values.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/device/child_process.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Subject kernel(const std::string& name, Settings settings = {}, Arch arch = Arch::sm_90a) {
    return Subject::from("language.py", name, arch, std::move(settings));
}

Placement placement_of(const Report& report, const std::string& name) {
    const auto found = std::ranges::find_if(report.placements,
                                            [&](const Placement& each) { return each.buffer->name == name; });
    return found == report.placements.end() ? Placement{} : *found;
}

int line_of(const Subject& subject, const std::string& words) {
    return 1 + static_cast<int>(std::ranges::count(subject.text.substr(0, subject.text.find(words)), '\n'));
}

TEST(Printing, TilesComeInOrderAndValuesFromEachThread) {
    const RunReport run = kernel("printing").simulate({{"A", tensor_of({2, 2}, {1.5, 2, 3, -4})}});
    EXPECT_THAT(run.printed, ElementsAre("block 0: loaded row[0] = 1.5", "block 0: loaded row[1] = 2",
                                         "block 1: loaded row[0] = 3", "block 1: loaded row[1] = -4",
                                         "block 1, thread 33: 100%: 7"));
}

TEST(Asserting, AFailureNamesItsLineThreadAndMessage) {
    const Subject subject = kernel("asserting");
    Values values(64, 2);
    EXPECT_TRUE(subject.gives({{"A", tensor_of({64}, values)}}, "B", values));
    values[41] = 3;
    for (const Place place : {Place::sim, Place::reference}) {
        const RunReport run =
            run_kernel(subject.compiled(), {.on = place, .inputs = {{"A", tensor_of({64}, values)}}});
        const Diagnostic* failure = find_diagnostic(run.diagnostics, Code::assertion, Severity::error);
        ASSERT_NE(failure, nullptr);
        EXPECT_EQ(failure->span.line, line_of(subject, "too large"));
        EXPECT_THAT(render(failure->message), AllOf(HasSubstr("thread 41"), HasSubstr("too large")));
    }
}

TEST(AuthoredLayouts, SharedMemoryFollowsThemWithTheBestInstructionThatCan) {
    struct Case {
        std::string order;
        int64_t index;  // of the element [3, 9]
        std::string multiply;
        std::string load;
    };
    const Tensor a = integers({64, 128}, 1);
    const Tensor b = integers({64, 128}, 2);
    for (const auto& [order, index, multiply, load] :
         std::vector<Case>{{"swizzled", 209, "wgmma", "cp.async.bulk"},
                           {"half", 97, "wgmma", "cp.async.bulk"},
                           {"spelt", 209, "wgmma", "cp.async.bulk"},
                           {"linear", 201, "mma", "cp.async.bulk"},
                           {"padded", 225, "mma", "cp.async.cg"},
                           {"odd", 204, "mma", "ld.global"},
                           {"transposed", 579, "mma", "ld.global"}}) {
        SCOPED_TRACE(order);
        const Subject subject = kernel("laid_out", {{"order", order}});
        const Report report = subject.compiled();
        EXPECT_EQ(bit_offsets(placement_of(report, "a").memory.value()).at((3 * 64) + 9), index * 16);
        EXPECT_THAT(instructions_of(report, "gemm"), Contains(StartsWith(multiply)));
        EXPECT_THAT(instructions_of(report, "copy"), Contains(StartsWith(load)));
        EXPECT_EQ(all_messages(report.diagnostics).find("another layout") != std::string::npos,
                  multiply == "mma");
        EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}}, "C", product(a, b)));
    }
    EXPECT_THAT(all_messages(kernel("laid_out", {{"order", "colliding"}}).compiled().diagnostics),
                HasSubstr("`a[0, 63]` and `a[1, 0]`"));
}

TEST(AuthoredLayouts, AFragmentIsHeldByTheThreadsNamed) {
    const auto owners = [](const std::string& order) {
        const Subject subject = kernel("held", {{"order", order}});
        const Tensor a = integers({16, 24}, 1);
        EXPECT_TRUE(subject.gives({{"A", a}}, "B", product(a, integers({1, 24}, 0, 1, 1)))) << order;
        return owners_of(placement_of(subject.compiled(), "a").registers.value()).at((5 * 24) + 9);
    };
    EXPECT_THAT(owners("columns"), ElementsAre(Owner{21, 2}));
    EXPECT_THAT(owners("twice"), ElementsAre(Owner{10, 9}, Owner{11, 9}));
    EXPECT_THAT(all_messages(kernel("held", {{"order", "scrambled"}}).compiled().diagnostics),
                HasSubstr("is not used"));
    EXPECT_THAT(all_messages(kernel("held", {{"order", "beyond"}}).compiled().diagnostics),
                HasSubstr("`a[2, 16]` to thread 64"));
}

TEST(Strides, ValuesAreGivenAndReturnedInTheDeclaredShape) {
    const Tensor a = integers({20, 32}, 1, -99, 99);
    for (const Settings& settings :
         std::vector<Settings>{{{"step", "1"}}, {{"step", "1"}, {"pitch", "33"}}, {{"step", "3"}}}) {
        for (const char* output : {"B", "C"}) {
            EXPECT_TRUE(kernel("strided", settings).gives({{"A", a}}, output, values_of(a)));
        }
    }
    EXPECT_THAT(instructions_of(kernel("strided", {{"step", "1"}}).compiled(), "copy"),
                Contains(StartsWith("cp.async.bulk.tensor")));
}

TEST(AsyncCopy, TheAuthorsWaitIsTheOnlyOne) {
    const Tensor a = integers({2, 512}, 1);
    Values first = values_of(a);
    first.resize(512);
    for (const Arch arch : {Arch::sm_75, Arch::sm_80, Arch::sm_90a}) {
        EXPECT_TRUE(kernel("prefetching", {{"pending", "1"}}, arch).gives({{"A", a}}, "B", first));
    }
    const RunReport early = kernel("prefetching", {{"pending", "2"}}).simulate();
    EXPECT_NE(find_diagnostic(early.diagnostics, Code::race, Severity::error), nullptr)
        << all_messages(early.diagnostics);
}

TEST(RegisterBudgets, AreEmittedOnlyIfTheyCanBeGranted) {
    const Subject fitting = kernel("budgeted", {{"wanted", "240"}});
    EXPECT_THAT(
        fitting.compiled().cuda.text,
        AllOf(HasSubstr("setmaxnreg.inc"), HasSubstr("fence.proxy.async"), HasSubstr("atom.release.gpu")));
    EXPECT_TRUE(fitting.gives({}, "B", Values(384, 1)));
    const Report greedy = kernel("budgeted", {{"wanted", "248"}}).compiled();
    EXPECT_THAT(greedy.cuda.text, Not(HasSubstr("setmaxnreg")));
    EXPECT_THAT(all_messages(greedy.diagnostics), HasSubstr("2048 registers more"));
}

TEST(Pointers, AnArgumentBecomesTheTensorMadeFromIt) {
    EXPECT_TRUE(kernel("pointed_to").gives({{"A", tensor_of({4}, {-2, -3, 5, 1})}}, "B", {-2, -2, 5, 5}));
}

TEST(Sampling, NeedsNoBarrierThatAGemmChooses) {
    const RunReport run =
        run_kernel(kernel("chosen_barrier", {}, Arch::sm_100a).compiled(), {.on = Place::sim, .blocks = 1});
    EXPECT_EQ(all_messages(run.diagnostics), "");
    EXPECT_EQ(run.blocks_run, 1);
}

TEST(EmbeddedC, IsPassedOnButNotSimulated) {
    const Subject subject = kernel("embedded");
    EXPECT_THAT(subject.compiled().cuda.text, HasSubstr("pair[1] = first;"));
    const RunReport run = subject.simulate();
    const Diagnostic* refusal = find_diagnostic(run.diagnostics, Code::unsupported, Severity::error);
    ASSERT_NE(refusal, nullptr);
    EXPECT_EQ(refusal->span.line, line_of(subject, "T.call_extern"));
}

TEST(EmbeddedC, ClangsErrorsAreAtTheirPythonLines) {
    if (!sibling_program("warpglass-clang")) {
        GTEST_SKIP() << "the clang helper is not built";
    }
    EXPECT_EQ(all_messages(kernel("embedded").compiled().diagnostics), "");
    for (const auto& [right, wrong] :
         {std::pair<std::string, std::string>{"= first;", "= frist;"}, {"\"swap_and_add\"", "\"swap\""}}) {
        Subject subject = kernel("embedded");
        subject.text.replace(subject.text.find(right), right.size(), wrong);
        const Report report = subject.compiled();
        const Diagnostic* error = find_diagnostic(report.diagnostics, Code::syntax, Severity::error);
        ASSERT_NE(error, nullptr) << wrong;
        EXPECT_EQ(error->span.line, line_of(subject, wrong));
    }
}

}  // namespace
}  // namespace warpglass
