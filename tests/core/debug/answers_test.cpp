// The debugger's questions, the fixes for a run's faults, and fields that are packed by hand.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "core/debug/field_journey.h"
#include "core/debug/hunt.h"
#include "core/debug/repair.h"
#include "core/debug/watch.h"
#include "core/inspect/buffer_picture.h"
#include "core/support/source_edits.h"

namespace warpglass::debug {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Question::Kind;

std::string kernels_in(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/core/debug/kernels/" + name).rdbuf();
    return text.str();
}

std::shared_ptr<const Report> packed(const std::string& kernel) {
    return std::make_shared<const Report>(
        compile(kernels_in("packed.py"), {.kernel = kernel, .arch = Arch::sm_80}));
}

Finding asked(Kind kind, const std::string& subject = "", const std::string& kernel = "averages") {
    return ask(packed(kernel), {}, {kind, subject}, {}, nullptr);
}

std::vector<std::string> steps_of(const Finding& found) {
    std::vector<std::string> steps;
    for (const Witness& witness : found.fault.value().witnesses) {
        steps.push_back(render(witness.what));
    }
    return steps;
}

TEST(Question, TheFirstNaNIsFoundInItsBlockWithWhatMadeIt) {
    const Finding found = asked(Kind::not_a_number);
    EXPECT_EQ(found.replay->course().block, 1);
    EXPECT_THAT(steps_of(found)[0], HasSubstr("nan to `Mean[1, 5]`"));
    EXPECT_THAT(steps_of(found), Contains(HasSubstr("`weight[5]` = 0, from line 56")));
    EXPECT_FALSE(asked(Kind::infinity).fault);
}

TEST(Question, AHistoryGoesBackToTheInputsAndItsMomentsToo) {
    const Finding found = asked(Kind::history, "Mean[2, 9]");
    EXPECT_EQ(found.replay->course().block, 2);
    EXPECT_THAT(steps_of(found),
                Contains(testing::AllOf(HasSubstr("`total[9]`"), HasSubstr("from line 59 with k = 3"))));
    EXPECT_THAT(steps_of(found), Contains(testing::AllOf(HasSubstr("`A[2, 3, 9]`"), HasSubstr("as given"))));
    const std::vector<Witness>& steps = found.fault.value().witnesses;
    EXPECT_LT(steps[1].moment.value(), steps[0].moment.value());
}

TEST(Question, AHistoryCrossesAGemm) {
    EXPECT_THAT(steps_of(asked(Kind::history, "Y[3, 5]", "dequantised")), Contains(HasSubstr("`W[5, ")));
}

TEST(Question, AWriteIsFoundByItsElementOrItsByte) {
    EXPECT_THAT(steps_of(asked(Kind::write, "Mean[1, 2]")), ElementsAre(HasSubstr("to `Mean[1, 2]`")));
    EXPECT_THAT(steps_of(asked(Kind::byte_write, "weight[14]")), ElementsAre(HasSubstr("to `weight[3]`")));
    EXPECT_THROW(asked(Kind::write, "Mean[3, 0]"), UserError);
    EXPECT_THROW(asked(Kind::write, "Mean"), UserError);
}

TEST(Question, AConditionStopsWhereAWatchHolds) {
    const Finding found = asked(Kind::condition, "k == 2 and weight[5] == 0");
    const Snapshot there = found.replay->at(found.fault.value().moment, 0, Stride::statement, {});
    EXPECT_EQ(Watch("block * 100 + k * 10 + (weight[4] << 2)").text(there, 0), "124");
    EXPECT_THROW(Watch("nothing").text(there, 0), UserError);
    EXPECT_THROW(asked(Kind::condition, "nothing > 1"), UserError);
}

struct Mistake {
    const char* kernel;
    const char* right;
    const char* wrong;
    const char* cause;
};

class Repair : public testing::TestWithParam<Mistake> {};

TEST_P(Repair, OneCauseIsToldOnceAndItsFixWorks) {
    const Mistake& mistake = GetParam();
    const std::string right = kernels_in("mendable.py");
    std::string text = right;
    text.replace(text.find(mistake.right), std::string_view(mistake.right).size(), mistake.wrong);
    const CompileOptions options{.kernel = mistake.kernel};
    const RunOptions on_simulator{.on = Place::sim};
    const Report report = compile(text, options);
    std::vector<Diagnostic> said = run_kernel(report, on_simulator).diagnostics;
    add_repair(said, report, options, on_simulator);
    ASSERT_EQ(std::ranges::count(said, Severity::error, &Diagnostic::severity), 1);
    EXPECT_THAT(render(said[0].message), HasSubstr(mistake.cause));
    EXPECT_TRUE(said[0].code == Code::uninitialized || !said[0].related.empty());
    const RunReport mended =
        run_kernel(compile(with_edits(text, said[0].fixes.at(0).edits), options), on_simulator);
    EXPECT_TRUE(mended.is_clean());
    EXPECT_EQ(mended.tensors.back().bytes,
              run_kernel(compile(right, options), {.on = Place::reference}).tensors.back().bytes);
}

INSTANTIATE_TEST_SUITE_P(
    Planted, Repair,
    testing::Values(
        Mistake{"handed_over", "filled, k % 2", "filled, (k + 1) % 2", "parity"},
        Mistake{"handed_over", "arrive_count=128", "arrive_count=256", "count of arrivals"},
        Mistake{"handed_over", "T.clear(total)", "pass", "Clear or fill `total`"},
        Mistake{"handed_over", "T.barrier_arrive(filled)", "pass", "arrival at `filled` is missing"},
        Mistake{"numbered", "T.named_barrier_arrive(1, 256)", "pass", "barrier is missing"},
        Mistake{"copied_ahead", "T.ptx_wait_group(0)", "pass", "Nothing waits for the copy"},
        Mistake{"summed", "T.atomic_add(total[i], A[i, j])", "total[i] += A[i, j]", "no barrier can help"}));

TEST(Fields, AnInterleavedWordIsDrawnInItsOrder) {
    const BufferView view = view_buffer(*packed("dequantised"), "words");
    const Picture picture =
        picture_of(view, {Arrangement::bytes, Colouring::order, default_picture(view).access});
    std::vector<int> order(8);
    std::ranges::transform(std::span(picture.cells).first(8), order.begin(), &PictureCell::key);
    EXPECT_THAT(order, ElementsAre(0, 2, 4, 6, 1, 3, 5, 7));
    EXPECT_EQ(default_picture(view).arrangement, Arrangement::bytes);
}

TEST(Fields, ANibbleIsFollowedIntoTheOperandWithItsValues) {
    const auto report = packed("dequantised");
    RunOptions options;
    Tensor& words = options.inputs["W"] = zeros(DType::uint32, {16, 4});
    store_element(words.bytes.data(), words.dtype, (3 * 4) + 1, 0xb0000);
    std::vector<std::string> stops;
    for (const FlowStop& stop :
         follow_field(*report, options, follow_element(*report, "words", {3, 1}), {16, 4}, {})) {
        stops.push_back(stop.buffer + testing::PrintToString(stop.box.first) + render(stop.value));
    }
    stops.resize(4);
    EXPECT_THAT(stops, ElementsAre("W{ 3, 1 }bits 16–19 are 11", "words{ 3, 1 }bits 16–19 are 11",
                                   "w{ 3, 9 }= 3", "w@19{ 9, 3 }= 3"));
}

TEST(Fields, AThreadsOwnLoopIsFollowedInFull) {
    EXPECT_EQ(view_buffer(*packed("one_word_each"), "W").accesses.at(0).fields.at(5).size(), 8);
}

TEST(Fields, UpdatersInTwoArmsAreRefusedWithNoFixThatWouldDropOne) {
    const auto report = packed("in_two_arms");
    EXPECT_EQ(report->diagnostics.at(0).code, Code::race);
    EXPECT_TRUE(report->diagnostics[0].fixes.empty());
}

TEST(Fields, TwoUpdatersOfAByteAreRefusedWithAFixThatWorks) {
    const auto report = packed("halves");
    ASSERT_EQ(report->diagnostics.size(), 1);
    EXPECT_EQ(report->diagnostics[0].code, Code::race);
    const Report mended =
        compile(with_edits(report->text, report->diagnostics[0].fixes.at(0).edits), {.kernel = "halves"});
    const RunReport run = run_kernel(mended, {.on = Place::sim});
    EXPECT_TRUE(run.is_clean());
    ASSERT_TRUE(packed("in_turns")->ok());
    EXPECT_EQ(run.tensors[1].bytes, run_kernel(*packed("in_turns"), {.on = Place::sim}).tensors[1].bytes);
}

}  // namespace
}  // namespace warpglass::debug
