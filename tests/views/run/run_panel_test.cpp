#include "views/run/run_panel.h"

#include <gmock/gmock.h>

#include <QLabel>
#include <QPlainTextEdit>
#include <QTemporaryDir>
#include <QTest>
#include <QThread>
#include <QToolButton>

#include <cmath>

#include "core/types/npy.h"
#include "views/run/heat_map.h"
#include "views/run/inputs_menu.h"
#include "views/run/summary_card.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;

// A copy of 128 nibbles in which every fourth was lost to a race.
RunReport lostNibbles() {
    TensorJudgement judged{.expected = zeros(DType::int4, {128}),
                           .elements = ElementVerdicts::none_judged(128),
                           .judged = 128,
                           .wrong = 32,
                           .largest_error = 7};
    RunReport run{.blocks = 1,
                  .blocks_run = 1,
                  .blocks_computed = 1,
                  .tensors = {judged.expected},
                  .tensor_names = {"B"},
                  .writers = {{}}};
    for (int element = 0; element < 128; ++element) {
        const bool lost = element % 4 == 1;
        store_element(judged.expected.bytes.data(), DType::int4, element, 1 + (element % 7));
        store_element(run.tensors[0].bytes.data(), DType::int4, element, lost ? 0 : 1 + (element % 7));
        judged.elements.set(element, lost ? ElementVerdict::wrong : ElementVerdict::agrees);
        run.writers[0].push_back({.block = 0, .thread = element, .line = 10});
    }
    run.judgement = {.verdict = Verdict::mismatch, .blocks_judged = 1, .tensors = {judged}};
    run.diagnostics = {{.code = Code::race,
                        .span = {.line = 9},
                        .message = verbatim("Threads 0 and 1 both write byte 0 of `staged` on line 9, and "
                                            "nothing orders them. One of the two stores is lost.")}};
    return run;
}

RunReport timedGemm(double seconds) {
    constexpr int64_t side = 512;
    TensorJudgement judged{.expected = zeros(DType::float16, {side, side}),
                           .elements = ElementVerdicts::none_judged(side * side),
                           .largest_error = 0.0625,
                           .bound = 0.125};
    for (int64_t element = 0; element < side * side; ++element) {
        store_element(judged.expected.bytes.data(), DType::float16, element,
                      from_double(200 * std::sin(static_cast<double>(element * element)), DType::float16));
        judged.elements.set(element, element < 128 * side && element % side < 128
                                         ? ElementVerdict::agrees
                                         : ElementVerdict::not_judged);
    }
    return {.on = Place::gpu,
            .device = "Test GPU",
            .blocks = 16,
            .blocks_run = 16,
            .blocks_computed = 16,
            .tensors = {judged.expected},
            .tensor_names = {"C"},
            .judgement = {.verdict = Verdict::within_tolerance, .blocks_judged = 1, .tensors = {judged}},
            .timing = Timing{.seconds = seconds,
                             .flops = 1.4e11,
                             .bytes = 1e8,
                             .baseline = "cuBLAS",
                             .baseline_seconds = 2e-4,
                             .peak_flops = 1e15,
                             .peak_bytes_per_second = 4e12}};
}

class RunPanelTest : public testing::Test {
protected:
    void SetUp() override {
        panel.resize(430, 370);
        panel.show();
        session.open("kernel.py", "first");
        settle();
    }

    void settle() {
        ASSERT_TRUE(QTest::qWaitFor([&] { return !session.isBusy() && !panel.isBusy(); }, 60000));
    }

    void runWith(const RunReport& report) {
        answer = [report](const RunOptions&) { return report; };
        session.run();
        settle();
    }

    template <typename Widget>
    Widget& child() {
        return *panel.findChild<Widget*>();
    }

    std::string allLabels() const {
        std::string text;
        for (const QLabel* label : panel.findChildren<QLabel*>()) {
            text += label->isVisible() ? label->text().toStdString() : "";
        }
        return text;
    }

    // Paints the panel, and keeps the picture if WARPGLASS_PICTURES names a folder.
    QImage picture(const QString& name) {
        QCoreApplication::processEvents();
        const QImage image = panel.grab().toImage();
        if (qEnvironmentVariableIsSet("WARPGLASS_PICTURES")) {
            image.save(qEnvironmentVariable("WARPGLASS_PICTURES") + "/run-" + name + ".png");
        }
        return image;
    }

    std::function<RunReport(const RunOptions&)> answer;
    Session session{
        Toolchain{.compile =
                      [](const std::string& source, const CompileOptions&) {
                          return Report{.text = source, .plan = LaunchPlan{}, .cuda = {source}};
                      },
                  .run = [this](const Report&, const RunOptions& options) { return answer(options); }}};
    Selection selection;
    RunPanel panel{session, selection};
};

TEST_F(RunPanelTest, SaysWhatWouldFillIt) {
    EXPECT_THAT(panel.emptySentence().toStdString(), HasSubstr("Run the kernel"));
    EXPECT_LE(panel.minimumSizeHint().width(), 320);
}

TEST_F(RunPanelTest, LeadsFromAFindingToTheDebuggerAndShowsWhatWasPrinted) {
    std::optional<Code> asked;
    QObject::connect(&session, &Session::debugRequested,
                     [&](const Diagnostic& fault) { asked = fault.code; });
    auto& link = *panel.findChild<QToolButton*>("debugFinding");
    RunReport run = lostNibbles();
    run.printed = {"x = 1", "<b>"};
    runWith(run);
    picture("printed");
    ASSERT_TRUE(link.isVisible());
    link.click();
    EXPECT_EQ(asked, Code::race);
    EXPECT_TRUE(child<QPlainTextEdit>().isVisible());
    EXPECT_EQ(child<QPlainTextEdit>().toPlainText(), "x = 1\n<b>");

    runWith(timedGemm(2e-4));
    EXPECT_FALSE(link.isVisible());
    EXPECT_TRUE(child<HeatMap>().isVisible());
}

TEST_F(RunPanelTest, ShowsLostNibblesAndSelectsTheirThread) {
    runWith(lostNibbles());
    auto& map = child<HeatMap>();
    const QImage image = picture("nibbles");
    const auto cornerOf = [&](int element) {
        return image.pixelColor(map.mapTo(&panel, map.cellRect(element).topLeft().toPoint()) + QPoint(1, 1));
    };
    EXPECT_EQ(cornerOf(21), color(Token::Error));
    EXPECT_NE(cornerOf(22), color(Token::Error));
    EXPECT_THAT(allLabels(), HasSubstr("32 of 128 nibbles were lost"));

    QTest::mouseClick(&map, Qt::LeftButton, {}, map.cellRect(21).center().toPoint());
    EXPECT_EQ(selection.current().thread, 21);
    EXPECT_EQ(selection.current().line, 10);
    EXPECT_THAT(allLabels(), HasSubstr("B[21] = 0 · should be 1"));
    QTest::keyClick(&map, Qt::Key_Right);
    EXPECT_EQ(selection.current().thread, 22);

    theme().setMode(ThemeMode::Dark);
    panel.resize(390, 280);
    picture("nibbles-small-dark");
    theme().setMode(ThemeMode::Light);
}

TEST_F(RunPanelTest, GivesAHangItsWholeMessageAndNoPicture) {
    RunReport hang = lostNibbles();
    hang.judgement = {};
    hang.diagnostics[0].code = Code::deadlock;
    hang.diagnostics[0].message.verbatim += " " + hang.diagnostics[0].message.verbatim;
    runWith(hang);
    picture("hang");
    EXPECT_FALSE(child<HeatMap>().isVisible());
    QTest::mouseClick(&child<SummaryCard>(), Qt::LeftButton, {}, {100, 90});
    EXPECT_EQ(selection.current().line, 9);
}

TEST_F(RunPanelTest, GivesTheSpeedBesideTheLibrary) {
    runWith(timedGemm(2.5e-4));
    picture("gemm");
    const RunSummary& summary = child<SummaryCard>().summary();
    EXPECT_EQ(summary.place, "Test GPU · 1 of 16 blocks judged");
    ASSERT_EQ(summary.figures.size(), 4U);
    EXPECT_EQ(summary.figures[2].value, "560");
    EXPECT_EQ(summary.figures[3].value, "0.80×");
}

TEST_F(RunPanelTest, ZoomKeepsTheElementUnderThePointer) {
    runWith(timedGemm(2.5e-4));
    auto& map = child<HeatMap>();
    const QPointF pointer = map.cellRect(20000).center();
    map.zoomBy(64, pointer);
    picture("zoomed");
    EXPECT_EQ(map.elementAt(pointer), 20000);
    EXPECT_GT(map.cellRect(0).width(), 40);
}

TEST_F(RunPanelTest, KeepsAHistoryOfOneFile) {
    runWith(timedGemm(4e-4));
    session.compile("second");
    runWith(timedGemm(2.3e-4));
    session.cancelRun();
    ASSERT_EQ(panel.history().entries().size(), 2U);
    EXPECT_EQ(panel.history().entries()[1].change, "edited");
    ASSERT_TRUE(panel.showView("history"));
    const QImage history = picture("history");
    ASSERT_TRUE(panel.showView("roofline"));
    EXPECT_NE(picture("roofline"), history);
    session.open("other.py", "third");
    EXPECT_TRUE(panel.history().entries().empty());
}

TEST_F(RunPanelTest, ShowsProgressAndCancels) {
    answer = [](const RunOptions& options) -> RunReport {
        options.progress.advanced(verbatim("Half way"), 0.5);
        while (true) {
            options.progress.stop_if_cancelled();
            QThread::msleep(1);
        }
    };
    session.run();
    ASSERT_TRUE(QTest::qWaitFor([&] { return allLabels().find("Half way") != std::string::npos; }, 60000));
    picture("running");
    for (QToolButton* button : panel.findChildren<QToolButton*>()) {
        if (button->text() == "Cancel") {
            button->click();
        }
    }
    EXPECT_FALSE(session.isRunning());
    EXPECT_THAT(allLabels(), testing::Not(HasSubstr("Half way")));
}

TEST_F(RunPanelTest, RunsFromALoadedTensor) {
    const QTemporaryDir folder;
    runWith(lostNibbles());
    auto& inputs = child<InputsMenu>();
    write_npy(folder.filePath("B.npy").toStdString(), lostNibbles().tensors[0]);
    double given = 0;
    answer = [&](const RunOptions& options) {
        given = value_of(options.inputs.at("A"), 2);
        return lostNibbles();
    };
    inputs.load("A", folder.filePath("B.npy"));
    settle();
    EXPECT_EQ(given, 3);

    inputs.load("A", folder.filePath("absent.npy"));
    settle();
    EXPECT_THAT(allLabels(), HasSubstr("absent.npy"));
}

}  // namespace
}  // namespace warpglass::views
