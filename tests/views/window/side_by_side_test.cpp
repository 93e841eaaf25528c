#include <QAction>
#include <QClipboard>
#include <QDockWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QSvgRenderer>
#include <QToolButton>

#include "tests/views/window/window_fixture.h"
#include "views/layout/layout_canvas.h"
#include "views/side_by_side/layout_side.h"
#include "views/side_by_side/side_by_side_page.h"
#include "views/side_by_side/source_bar.h"

namespace warpglass::views {
namespace {

using testing::HasSubstr;

class SideBySide : public WindowTest {
protected:
    SideBySidePage& page() const { return *named<SideBySidePage>("Side by Side"); }
    void enter() const { press(Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier); }

    int64_t marked(size_t side) const {
        return std::ranges::count(page().side(side).scene().picture.cells, true, &PictureCell::contested);
    }

    // Through the button on view. Both files must be pictures with more in them than a background.
    void expectSaves(const QString& name, const char* words) {
        for (QAction* action : named<QToolButton>("Save the Picture")->menu()->actions()) {
            answeringDialogs([action] { action->trigger(); }, folder + '/' + name, QMessageBox::Yes);
        }
        EXPECT_TRUE(QSvgRenderer(folder + '/' + name + ".svg").isValid());
        EXPECT_THAT(read(folder + '/' + name + ".svg").toStdString(), HasSubstr(words));
        EXPECT_FALSE(QImage(folder + '/' + name + ".png").allGray());
        window->activateWindow();
        ASSERT_TRUE(eventually([this] { return window->isActiveWindow(); }));
    }
};

TEST_F(SideBySide, OpensWithNoKernelOnMmaBesideWgmmaAndLinksThePointer) {
    start();
    const QWidget* welcome = window->page();
    enter();
    EXPECT_THAT(page().side(1).source().title().toStdString(), HasSubstr("wgmma"));
    EXPECT_THAT(page().verdict().toStdString(), HasSubstr("No element moves"));
    auto* canvas = page().side(0).findChild<LayoutCanvas*>();
    QTest::mouseMove(canvas, canvas->viewport().cellRect(9, 5).center().toPoint());
    EXPECT_EQ(page().side(1).scene().cursor, (9 * 16) + 5);
    expectSaves("pair", "No element moves");
    press(Qt::Key_Escape);
    EXPECT_EQ(window->page(), welcome);
}

TEST_F(SideBySide, MarksWhatMustChangeThreadInAPastedLayout) {
    start();
    enter();
    page().side(0).copyAs(layouts::Notation::tilelang);
    // With the two halves of each quad exchanged in the lower 8 rows.
    page().side(1).source().showText(
        QApplication::clipboard()->text().replace("j // 2", "(j // 2 ^ i // 8 * 2)"));
    settle();
    EXPECT_EQ(marked(0), 64);
    EXPECT_EQ(marked(1), 64);
    EXPECT_THAT(page().verdict().toStdString(), HasSubstr("64 of 128 elements must change thread"));

    QTest::keyClicks(named<QPlainTextEdit>("The layout's text"), "(");
    settle();
    EXPECT_EQ(page().side(1).view(), nullptr);
    EXPECT_EQ(marked(0), 0);
}

TEST_F(SideBySide, PutsASwizzleBesideNoneAndFollowsItsEdit) {
    open(QByteArray(tileKernel).replace("K=32", "K=128"));
    window->document()->resetChoices({.arch = Arch::sm_80});
    press(Qt::Key_B, Qt::ControlModifier);
    window->selection().select({.buffer = "a"}, nullptr);
    enter();
    EXPECT_THAT(page().side(0).summary().toStdString(), HasSubstr("no bank conflicts"));
    for (const char* cost : {"8-way", "4-way", "2-way", "no bank conflicts"}) {
        EXPECT_THAT(page().side(1).summary().toStdString(), HasSubstr(cost));
        page().side(1).copyAs(layouts::Notation::cute);
        QTest::keyClick(page().side(1).findChild<QSpinBox*>(), Qt::Key_Up);
        settle();
    }
    EXPECT_EQ(QApplication::clipboard()->text().toStdString(), "Sw<3,4,3> o _0 o (_64,_128):(_128,_1)");
}

TEST_F(SideBySide, TheAtlasSavesItsPicturesAndLeadsHere) {
    start();
    session().requestAtlas("cp.async.bulk.tensor");
    settle();
    expectSaves("tma", "swizzle");
    const char* const opcode = "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64";
    session().requestAtlas(opcode);
    settle();
    expectSaves("row", "8 × 4");
    const QWidget* atlas = window->page();
    named<QToolButton>("Put It Beside Another Layout, or Copy It as Code")->click();
    settle();
    EXPECT_THAT(page().side(0).source().title().toStdString(), HasSubstr(opcode));
    press(Qt::Key_Escape);
    EXPECT_EQ(window->page(), atlas);
}

TEST_F(SideBySide, AnyPanelOnViewIsSavedAsAPicture) {
    open();
    Q_EMIT window->menu("file")->aboutToShow();
    for (QAction* action : window->findChild<QMenu*>("panel-pictures")->actions()) {
        if (action->text().startsWith(window->workbench().dock("path")->windowTitle())) {
            answeringDialogs([action] { action->trigger(); }, folder + "/path", QMessageBox::Yes);
        }
    }
    EXPECT_TRUE(read(folder + "/path.svg").contains("wgmma"));
}

}  // namespace
}  // namespace warpglass::views
