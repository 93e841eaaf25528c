#include "views/layout/layout_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QListView>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QTest>

#include "tests/kernels/layouts.h"
#include "views/layout/layout_canvas.h"
#include "views/layout/layout_file.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using layout_kernels::options;
using testing::Contains;
using testing::HasSubstr;

class LayoutPanelTest : public testing::Test {
protected:
    LayoutPanelTest() {
        panel_.resize(430, 400);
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

    QPoint middleOf(int row, int column) const {
        return canvas_->viewport().cellRect(row, column).center().toPoint();
    }

    void click(int row, int column) {
        QTest::mouseClick(canvas_, Qt::LeftButton, {}, middleOf(row, column));
        settle();
    }

    void switchTheRule() {
        panel_.findChild<QCheckBox*>()->click();
        settle();
    }

    std::vector<std::string> labels() const {
        std::vector<std::string> texts;
        for (const QLabel* label : panel_.findChildren<QLabel*>()) {
            if (label->isVisible()) {
                texts.push_back(label->text().toStdString());
            }
        }
        return texts;
    }

    const Scene& scene() const { return model_.scene(); }
    auto litCells() const { return std::count(scene().lit.begin(), scene().lit.end(), true); }
    auto markedCells() const {
        const std::vector<PictureCell>& cells = scene().picture.cells;
        return std::count_if(cells.begin(), cells.end(),
                             [](const PictureCell& cell) { return cell.contested; });
    }

    Session session_{realToolchain()};
    Selection selection_;
    LayoutPanel panel_{session_, selection_};
    LayoutModel& model_ = panel_.model();
    LayoutCanvas* canvas_ = panel_.findChild<LayoutCanvas*>();
    QAbstractItemModelTester journeyTester_{&model_.journey(),
                                            QAbstractItemModelTester::FailureReportingMode::Fatal};
    QAbstractItemModelTester registerTester_{&model_.registers(),
                                             QAbstractItemModelTester::FailureReportingMode::Fatal};
};

TEST_F(LayoutPanelTest, OpensOnTheAccumulatorAndPaintsEachThreadsColour) {
    EXPECT_FALSE(panel_.emptySentence().isEmpty());
    open(options("multiply", {{"M", "16"}, {"N", "8"}, {"K", "16"}, {"threads", "32"}}));
    EXPECT_EQ(model_.buffer(), "acc");
    const QPoint corner = canvas_->viewport().cellRect(9, 3).topLeft().toPoint() + QPoint(2, 2);
    EXPECT_EQ(canvas_->grab().toImage().pixelColor(corner), QColor(colour_of(scene().picture, 5)));
    EXPECT_EQ(canvas_->describeCell(canvas_->cellAt(middleOf(9, 3))).toStdString(),
              "acc[9, 3]\nthread 5 (warp 0, lane 5)\nregister 3");
}

TEST_F(LayoutPanelTest, ARefusedKernelGetsASentenceAndNoBlankTensor) {
    open(options("multiply", {{"K", "4"}}));
    EXPECT_THAT(panel_.emptySentence().toStdString(), HasSubstr("Once a kernel compiles"));
}

TEST_F(LayoutPanelTest, AClickSelectsTheElementAndShowsWhatFeedsIt) {
    open(options("multiply"));
    click(5, 9);
    EXPECT_EQ(selection_.current(), (Selected{.buffer = "acc", .element = 5 * 64 + 9, .thread = 20}));
    EXPECT_EQ(model_.registers().rowCount(), 32);
    EXPECT_EQ(model_.registers().index(1).data().toString().simplified().toStdString(), "r1 [5, 1]");

    const QModelIndex row = model_.journey().indexOfBuffer("a@17");
    EXPECT_THAT(row.data(Qt::AccessibleTextRole).toString().toStdString(),
                HasSubstr("a@17[5, 0:64]: threads 20–23"));
    for (QListView* list : panel_.findChildren<QListView*>()) {
        if (list->model() == &model_.journey()) {
            list->setCurrentIndex(row);
        }
    }
    settle();
    EXPECT_EQ(scene().view->entry.name, "a@17");
    EXPECT_EQ(litCells(), 64);
    EXPECT_EQ(selection_.current().line, layout_kernels::gemm_line);
}

TEST_F(LayoutPanelTest, ArrowKeysMoveTheSelection) {
    open(options("transpose"));
    click(31, 0);
    QTest::keyClick(canvas_, Qt::Key_Down);
    QTest::keyClick(canvas_, Qt::Key_Right);
    settle();
    EXPECT_THAT(canvas_->accessibleDescription().toStdString(), testing::StartsWith("staged[1, 0, 1]"));
}

TEST_F(LayoutPanelTest, FollowsTheEditorsLine) {
    open(options("multiply"));
    selection_.selectLine(layout_kernels::copy_b_line, nullptr);
    settle();
    EXPECT_EQ(scene().view->entry.name, "b");
    EXPECT_EQ(model_.access()->trace.kind, AccessKind::write);
    selection_.selectLine(layout_kernels::gemm_line, nullptr);
    settle();
    EXPECT_EQ(scene().view->entry.name, "b");
    EXPECT_EQ(model_.access()->trace.kind, AccessKind::read);
}

TEST_F(LayoutPanelTest, FollowsAnOutputElementIntoItsOwnBlock) {
    open(options("multiply"));
    selection_.selectElement("C", 130 * 256 + 70, std::nullopt, nullptr);
    settle();
    EXPECT_THAT(canvas_->accessibleDescription().toStdString(), testing::StartsWith("C[130, 70]"));
    EXPECT_EQ(model_.journey().indexOfBuffer("acc").data().toString().toStdString(), "acc[2, 6]");
}

TEST_F(LayoutPanelTest, IsolatesAThreadOrItsWarp) {
    open(options("multiply"));
    selection_.selectThread(37, nullptr);
    model_.isolate(Isolation::Thread);
    EXPECT_EQ(litCells(), 32);
    model_.isolate(Isolation::Warp);
    EXPECT_EQ(litCells(), 32 * 32);
}

TEST_F(LayoutPanelTest, WithoutTheRuleEveryByteIsContested) {
    open(options("nibbles"));
    EXPECT_EQ(scene().picture.options.arrangement, Arrangement::bytes);
    EXPECT_EQ(markedCells(), 0);
    EXPECT_THAT(labels(), Contains("No byte has two writers"));
    switchTheRule();
    EXPECT_FALSE(session_.report()->rules.byte_ownership);
    EXPECT_EQ(markedCells(), 128);
    EXPECT_THAT(labels(), Contains("Bytes with two writers: 64"));
}

TEST_F(LayoutPanelTest, TheBankViewComparesWithAndWithoutTheSwizzle) {
    open(options("multiply"));
    model_.showBuffer("a", layout_kernels::gemm_line);
    panel_.showView("banks");
    settle();
    EXPECT_THAT(scene().bankWords, testing::Each(1));
    EXPECT_EQ(litCells(), 64);
    EXPECT_THAT(labels(), Contains("1-way with it, 8-way without"));
    const std::vector<bool> first = scene().lit;
    model_.setStep(1);
    EXPECT_NE(scene().lit, first);
    switchTheRule();
    EXPECT_THAT(scene().bankWords, Contains(8).Times(4));
    EXPECT_EQ(markedCells(), 64);
    EXPECT_THAT(labels(), Contains("1-way with it, 8-way without"));
}

TEST_F(LayoutPanelTest, ZoomingVisitsFewerCellsAndSurvivesACompile) {
    open(options("multiply"));
    EXPECT_EQ(canvas_->viewport().visibleCells(scene().picture).size(), QSize(64, 64));
    canvas_->zoomBy(8);
    const QRect zoomed = canvas_->viewport().visibleCells(scene().picture);
    EXPECT_LE(zoomed.width(), 10);
    EXPECT_TRUE(zoomed.contains(32, 32));
    session_.compile(layout_kernels::source() + "\n");
    settle();
    EXPECT_EQ(canvas_->viewport().visibleCells(scene().picture), zoomed);
}

TEST_F(LayoutPanelTest, ExportsFilesThatOtherProgramsRead) {
    open(options("nibbles"));
    const QTemporaryDir folder;
    const auto save = [&](const QString& name) {
        return saveLayout(*scene().view, scene().picture.options, folder.filePath(name)).toStdString();
    };
    ASSERT_EQ(save("a.svg") + save("a.png"), "");
    EXPECT_TRUE(QSvgRenderer(folder.filePath("a.svg")).isValid());
    EXPECT_EQ(QImage(folder.filePath("a.png")).pixelColor(9, 9), QColor(colour_of(scene().picture, 0)));
    EXPECT_THAT(save("missing/a.csv"), HasSubstr("Could not write"));
    EXPECT_THAT(save("a.doc"), HasSubstr(".svg, .png or .csv"));
}

}  // namespace
}  // namespace warpglass::views
