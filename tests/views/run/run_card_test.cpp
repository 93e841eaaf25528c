// The card is green only where everything was checked, and says why where it is not.
#include <gmock/gmock.h>

#include <QTest>
#include <QThread>
#include <QToolButton>

#include <atomic>
#include <fstream>
#include <sstream>

#include "views/run/run_panel.h"
#include "views/run/summary_card.h"
#include "views/run/tensor_sheet.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;
using Tone = RunSummary::Tone;

class RunCard : public testing::Test {
protected:
    void open(const std::string& kernel, const Settings& settings) {
        std::ostringstream text;
        text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/core/run/kernels/verdicts.py").rdbuf();
        panel.resize(430, 420);
        panel.show();
        session.open("verdicts.py", text.str(), {.kernel = kernel, .settings = settings});
        session.setRunOptions({.on = Place::sim, .most_arithmetic = 1'000'000, .record_writers = true});
        session.run();
    }

    void settle() {
        ASSERT_TRUE(QTest::qWaitFor([&] { return !session.isBusy(); }, 60000));
    }

    const RunSummary& card() const { return panel.findChild<SummaryCard*>()->summary(); }

    std::atomic<bool> holds = false;
    Session session{
        Toolchain{.compile = compile, .run = [this](const Report& report, const RunOptions& options) {
                      while (holds) {
                          options.progress.stop_if_cancelled();
                          QThread::msleep(1);
                      }
                      return run_kernel(report, options);
                  }}};
    Selection selection;
    RunPanel panel{session, selection};
};

TEST_F(RunCard, NamesEachWarningAndIsNotGreen) {
    const std::vector<std::tuple<std::string, Settings, std::string>> cases{
        {"forgets_one", {}, "never written"},
        {"through_scratch", {{"written", "64"}, {"read", "64"}, {"value", "-1.0"}}, "NaNs"},
        {"wraps", {{"how", "sum"}, {"dtype", "int8"}}, "wraps"},
        {"by_index", {{"how", "add"}}, "Repeated indices"},
        {"weighted", {{"by_thread", "True"}}, "Not judged"}};
    for (const auto& [kernel, settings, title] : cases) {
        open(kernel, settings);
        settle();
        EXPECT_EQ(card().tone, Tone::Unsure) << kernel;
        EXPECT_THAT(card().title.toStdString(), HasSubstr(title));
    }
}

TEST_F(RunCard, MarksTheElementsThatNothingWrote) {
    open("stores", {{"how", "short_grid"}, {"start", "0"}});
    settle();
    const TensorSheet sheet(session.lastRun().run, 2);
    EXPECT_TRUE(sheet.isUnwritten(192) && !sheet.isUnwritten(191));
    EXPECT_THAT(sheet.describe(192).toStdString(), HasSubstr("never written"));
}

TEST_F(RunCard, OffersToJudgeTheBlocksThatASampleLeftOut) {
    open("one_bad_block", {{"fault", "none"}});
    settle();
    EXPECT_EQ(card().tone, Tone::Unsure);
    EXPECT_THAT(card().place.toStdString(), HasSubstr("of 24 blocks judged"));
    auto& link = *panel.findChild<QToolButton*>("judgeEveryBlock");
    ASSERT_TRUE(link.isVisible());
    link.click();
    settle();
    EXPECT_EQ(card().tone, Tone::Good);
    EXPECT_FALSE(link.isVisible() || session.runOptions().all_blocks);
}

TEST_F(RunCard, GetsAFirstResultFromALongRun) {
    open("one_bad_block", {{"fault", "none"}, {"blocks", "2400"}});
    ASSERT_TRUE(QTest::qWaitFor([&] { return card().tone == Tone::Pending; }, 60000));
    EXPECT_THAT(card().place.toStdString(), HasSubstr("of 2,400 blocks judged"));
}

TEST_F(RunCard, ShowsAFirstResultOnlyWhileTheRunGoesOn) {
    open("forgets_one", {});
    settle();
    holds = true;
    session.run();
    const RunReport first{
        .blocks = 9, .provisional = true, .judgement = {.verdict = Verdict::exact, .blocks_judged = 1}};
    panel.showFirstResult({session.report(), std::make_shared<RunReport>(first)});
    EXPECT_EQ(card().tone, Tone::Pending);
    session.cancelRun();
    EXPECT_EQ(card().tone, Tone::Unsure);
}

}  // namespace
}  // namespace warpglass::views
