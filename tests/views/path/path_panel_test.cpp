#include "views/path/path_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QFile>
#include <QListView>
#include <QTest>

#include <algorithm>
#include "tests/kernels/layouts.h"
#include "views/path/path_delegate.h"
#include "views/path/tiling_diagram.h"

namespace warpglass::views {
namespace {

using layout_kernels::gemm_line;
using layout_kernels::options;
using testing::HasSubstr;

class PathPanelTest : public testing::Test {
protected:
    PathPanelTest() {
        panel_.resize(430, 600);
        panel_.show();
    }

    void settle() {
        ASSERT_TRUE(QTest::qWaitFor([&] { return !session_.isBusy() && !panel_.isBusy(); }, 60000));
        QCoreApplication::processEvents();
    }

    void open(const CompileOptions& compileOptions) {
        session_.open("layouts.py", layout_kernels::source(), compileOptions);
        settle();
    }

    void openExample(const CompileOptions& compileOptions) {
        QFile file(WARPGLASS_SOURCE_DIR "/resources/examples/gemm.py");
        ASSERT_TRUE(file.open(QIODevice::ReadOnly));
        session_.open("gemm.py", file.readAll().toStdString(), compileOptions);
        settle();
    }

    std::string spokenAt(int line) const {
        return panel_.model().indexOfLine(line).data(Qt::AccessibleTextRole).toString().toStdString();
    }

    // Clicks the first point of a card that is such a target.
    void click(int line, const std::function<bool(const PathTarget&)>& isWanted) {
        const QModelIndex index = panel_.model().indexOfLine(line);
        list_->scrollTo(index);
        const QRect card = list_->visualRect(index);
        for (int y = card.top(); y < card.bottom(); y += 8) {
            for (int x = card.left(); x < card.right(); x += 24) {
                if (isWanted(panel_.findChild<PathDelegate*>()->targetAt({x, y}))) {
                    QTest::mouseClick(list_->viewport(), Qt::LeftButton, {}, {x, y});
                    return settle();
                }
            }
        }
        FAIL() << "no such target";
    }

    std::string spoken() const {
        std::string all;
        for (int row = 0; row < panel_.model().rowCount(); ++row) {
            all += panel_.model().index(row).data(Qt::AccessibleTextRole).toString().toStdString() + '\n';
        }
        return all;
    }

    // A run takes twice as long without the producer.
    static Toolchain timedToolchain() {
        Toolchain toolchain = realToolchain();
        toolchain.run = [](const Report& report, const RunOptions&) {
            return RunReport{.on = Place::gpu,
                             .timing = Timing{.seconds = report.rules.producer ? 1e-3 : 2e-3}};
        };
        return toolchain;
    }

    Session session_{timedToolchain()};
    Selection selection_;
    PathPanel panel_{session_, selection_};
    QListView* list_ = panel_.findChild<QListView*>();
    QAbstractItemModelTester tester_{list_->model(), QAbstractItemModelTester::FailureReportingMode::Fatal};
};

TEST_F(PathPanelTest, SaysWhatWouldFillIt) {
    EXPECT_THAT(panel_.emptySentence().toStdString(), HasSubstr("instruction"));
    open(options("multiply"));
    EXPECT_TRUE(panel_.emptySentence().isEmpty());
}

TEST_F(PathPanelTest, ShowsTheInstructionAndHowItTilesTheGemm) {
    open(options("multiply"));
    EXPECT_THAT(spokenAt(gemm_line), HasSubstr("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"));
    EXPECT_THAT(spokenAt(gemm_line),
                HasSubstr("M 64 = 2 warps × 2 × m16\nN 64 = 2 warps × 4 × n8\nK 64 = 4 × k16"));
    EXPECT_THAT(spokenAt(gemm_line), testing::Not(HasSubstr("hardware")));
}

TEST_F(PathPanelTest, ShowsAShallowerInstructionWithItsWarning) {
    open(options("multiply", {{"K", "24"}}));
    EXPECT_THAT(spokenAt(gemm_line), HasSubstr("K 24 = 1 × k16 + 1 × k8"));
    const std::vector<PathNote>& notes =
        panel_.model().row(panel_.model().indexOfLine(gemm_line).row()).notes;
    EXPECT_THAT(notes, testing::Contains(testing::Field(&PathNote::kind, PathNote::Warning)));
}

TEST_F(PathPanelTest, MarksWhatWasNotRunOnHardware) {
    open(options("multiply", {}, Arch::sm_120a));
    const QList<QLabel*> labels = panel_.findChildren<QLabel*>();
    EXPECT_TRUE(std::any_of(labels.begin(), labels.end(), [](const QLabel* label) {
        return label->isVisible() && label->text().contains("sm_120a") && label->text().contains("hardware");
    }));
}

TEST_F(PathPanelTest, DrawsARefusedGemmAndOffersItsFix) {
    open(options("multiply"));
    session_.setOptions(options("multiply", {{"K", "20"}}));
    settle();
    EXPECT_FALSE(panel_.showsStaleBanner());
    EXPECT_THAT(spokenAt(gemm_line), HasSubstr("K 20 = 1 × k16 + 4 left over"));

    std::vector<Fix> requested;
    QObject::connect(&session_, &Session::fixRequested, [&](const Fix& fix) { requested.push_back(fix); });
    const QRect card = list_->visualRect(panel_.model().indexOfLine(gemm_line));
    QPoint point(50, card.top());
    while (card.contains(point) && panel_.findChild<PathDelegate*>()->fixAt(point) == nullptr) {
        point.ry() += 8;
    }
    QTest::mouseClick(list_->viewport(), Qt::LeftButton, {}, point);
    ASSERT_EQ(requested.size(), 1);
    EXPECT_TRUE(requested[0].set.contains("K"));
}

TEST_F(PathPanelTest, KeepsTheLastPathWhileTheFileIsBroken) {
    open(options("multiply"));
    session_.compile("def (");
    settle();
    EXPECT_TRUE(panel_.showsStaleBanner());
    EXPECT_THAT(spokenAt(gemm_line), HasSubstr("mma.sync"));
}

TEST_F(PathPanelTest, ShowsOneVariantAtATime) {
    open(options("any_depth", {}, Arch::sm_90a));
    constexpr int copyLine = 89;
    ASSERT_EQ(panel_.model().variants().size(), 2);
    const QTabBar* const tabs = panel_.findChild<QTabBar*>();
    EXPECT_TRUE(tabs->rect().contains(tabs->tabRect(1)));
    EXPECT_THAT(panel_.model().variants()[0].guard, HasSubstr("K"));
    EXPECT_THAT(spokenAt(copyLine), HasSubstr("\ncp.async.bulk.tensor"));
    ASSERT_TRUE(panel_.showView("general"));
    EXPECT_THAT(spokenAt(copyLine), HasSubstr("\nPassed over: cp.async.bulk.tensor"));
}

TEST_F(PathPanelTest, SharesTheSelection) {
    open(options("multiply"));
    selection_.selectLine(gemm_line, nullptr);
    EXPECT_EQ(list_->currentIndex(), panel_.model().indexOfLine(gemm_line));
    EXPECT_FALSE(selection_.current().step);
    QTest::keyClick(list_, Qt::Key_Down);
    EXPECT_EQ(selection_.current().line, layout_kernels::store_line);
    EXPECT_EQ(session_.report()->path.at(selection_.current().step.value()).operation, "copy");
}

TEST_F(PathPanelTest, KeepsTheCurrentCardInSightAsItIsResized) {
    openExample({});
    selection_.selectLine(panel_.model().row(panel_.model().rowCount() - 1).span.line, nullptr);
    settle();
    panel_.resize(260, 300);
    settle();
    EXPECT_TRUE(list_->viewport()->rect().intersects(list_->visualRect(list_->currentIndex())));
}

TEST_F(PathPanelTest, LinksItsInstructionsToTheAtlas) {
    open(options("multiply"));
    QStringList requested;
    QObject::connect(&session_, &Session::atlasRequested,
                     [&](const QString& opcode) { requested << opcode; });
    click(gemm_line, [](const PathTarget& target) { return target.opcode.startsWith("mma"); });
    click(gemm_line, [](const PathTarget& target) { return target.opcode.startsWith("ldmatrix"); });
    ASSERT_EQ(requested.size(), 2);
    EXPECT_EQ(requested[0], "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
    EXPECT_NE(find_instruction(requested[1].toStdString()), nullptr);
}

TEST_F(PathPanelTest, SwitchesARuleOffAndOnAndShowsItsWorth) {
    openExample({});
    session_.run();
    settle();
    const std::vector<PathStep>& path = session_.report()->path;
    const auto shaped = std::find_if(path.rbegin(), path.rend(), [](const PathStep& step) {
        return std::ranges::count(step.rules, "producer") > 0;
    });
    ASSERT_NE(shaped, path.rend());
    const int line = shaped->span.line;
    const auto isProducer = [](const PathTarget& target) {
        return target.rule != nullptr && target.rule->name == "producer";
    };

    click(line, isProducer);
    EXPECT_FALSE(session_.report()->rules.producer);
    EXPECT_TRUE(session_.pinned().report->rules.producer);
    EXPECT_THAT(spokenAt(line),
                testing::AllOf(HasSubstr("Rule producer: off. Without `producer`, "),
                               HasSubstr("a block has 128 threads, not "), HasSubstr("Run again")));
    session_.run();
    settle();
    EXPECT_THAT(spokenAt(line), HasSubstr("`producer` is worth 2.00×"));

    click(line, isProducer);
    EXPECT_THAT(spokenAt(line), HasSubstr("Rule producer: on. `producer` is worth 2.00×"));
    EXPECT_EQ(session_.pinned().report, nullptr);
    session_.setOptions({.settings = {{"K", "512"}}});
    settle();
    EXPECT_THAT(spoken(), testing::Not(HasSubstr("is worth"))) << "the times are of another problem";
}

TEST_F(PathPanelTest, ShowsEveryRuleThatWasOffFromTheStart) {
    openExample({.rules = {.producer = false, .quick_maths = false}});
    EXPECT_THAT(spoken(), testing::AllOf(HasSubstr("Rule producer: off. Without"),
                                         HasSubstr("`quick-maths` makes no difference")));
}

TEST(PathModel, SaysASentenceOnceThoughItIsBothANoteAndADetail) {
    const auto report = std::make_shared<Report>();
    report->path.push_back({.span = {.line = 3}, .details = {verbatim("Twice."), verbatim("Once.")}});
    report->diagnostics.push_back({Severity::note, Code::slow_path, {.line = 3}, verbatim("Twice.")});
    PathModel model;
    model.setReport(report, false);
    const QString spoken = model.index(0).data(Qt::AccessibleTextRole).toString();
    EXPECT_EQ(spoken.count("Twice."), 1);
    EXPECT_EQ(spoken.count("Once."), 1);
}

TEST(PathModel, ListsItsCardsInTheOrderOfTheSource) {
    const auto report = std::make_shared<Report>();
    for (const int line : {7, 12, 9, 4}) {
        report->path.push_back({.span = {.line = line}});
    }
    PathModel model;
    model.setReport(report, false);
    EXPECT_THAT((std::array{model.row(0).step, model.row(1).step, model.row(2).step, model.row(3).step}),
                testing::ElementsAre(3, 0, 2, 1));
}

TEST(PathModel, CountsWarpsFromTheFirstThatHoldsTheAccumulator) {
    const auto report = std::make_shared<Report>();
    report->path.push_back({.tiling = GemmTiling{.c = "acc"}});
    report->placements.push_back({.buffer = std::make_shared<Buffer>(Buffer{.name = "acc"}),
                                  .registers = RegisterLayout{.first_thread = 128}});
    PathModel model;
    model.setReport(report, false);
    EXPECT_EQ(model.row(0).firstWarp, 4);
}

TEST(TilingDiagram, SaysHowFarInstructionsOverhangTheTile) {
    const Instruction* const row = find_instruction("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
    const GemmTiling tiling{{.m = 16, .n = 104, .k = 16, .units_n = 12, .repeats_n = 2, .depth = {{row, 1}}}};
    EXPECT_EQ(TilingDiagram(tiling).equations().at(1).toStdString(), "N 104 = 12 warps × 2 × n8 − 88 unused");
}

}  // namespace
}  // namespace warpglass::views
