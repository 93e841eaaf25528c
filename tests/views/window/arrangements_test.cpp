// The arrangements of the panels, through the real window.
#include <QDockWidget>
#include <QTabBar>

#include "tests/views/window/window_fixture.h"

namespace warpglass::views {
namespace {

class Arrangements : public WindowTest {
protected:
    QDockWidget& dock(const char* name) const { return *window->workbench().dock(name); }

    std::string inFront() const {
        settle();
        QStringList names;
        for (const QDockWidget* each : window->workbench().docks()) {
            if (window->workbench().isInFront(each)) {
                names << each->objectName();
            }
        }
        return names.join(' ').toStdString();
    }
};

TEST_F(Arrangements, WritingHasRoomForLongLinesAndForProblems) {
    open();
    EXPECT_EQ(inFront(), "path layout problems parameters");
    EXPECT_GE(editor().width(), 860);
    EXPECT_GE(dock("problems").width(), 600);
    EXPECT_EQ(editor().SendScintilla(QsciScintilla::SCI_WRAPCOUNT, 5), 1);  // 103 columns
}

TEST_F(Arrangements, EachHasItsKeyAndItsPanels) {
    open();
    press(Qt::Key_2, Qt::ControlModifier);
    EXPECT_EQ(inFront(), "path layout");
    EXPECT_GE(dock("layout").width(), 750);
    press(Qt::Key_3, Qt::ControlModifier);
    EXPECT_EQ(inFront(), "path speed");
    press(Qt::Key_4, Qt::ControlModifier);
    EXPECT_EQ(inFront(), "problems debugger");
    press(Qt::Key_1, Qt::ControlModifier);
    EXPECT_EQ(inFront(), "path layout problems parameters");
    EXPECT_EQ(window->size(), QSize(1440, 900));
}

TEST_F(Arrangements, TheCursorStaysInSight) {
    open(QByteArray(20, '\n') + tileKernel);
    editor().goTo(gemmLine + 20);
    press(Qt::Key_3, Qt::ControlModifier);
    EXPECT_TRUE(eventually(
        [this] { return editor().viewport()->rect().contains(editor().pointBelow(gemmLine + 20)); }));
}

TEST_F(Arrangements, ATabOrACommandBringsAPanelForward) {
    open();
    auto* tabs = dock("path").titleBarWidget()->findChild<QTabBar*>();
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
    press(Qt::Key_F5);
    EXPECT_EQ(inFront(), "code run problems parameters");
    const QRect code = dock("code").geometry();
    EXPECT_FALSE(dock("code").isAncestorOf(window->workbench().childAt(code.left(), code.center().y())))
        << "the grip is covered";
    window->action("speed.show")->trigger();
    EXPECT_EQ(inFront(), "path speed");
    EXPECT_TRUE(window->action("arrangement.speed")->isChecked());
}

TEST_F(Arrangements, EachKeepsItsChangesAcrossAStart) {
    open();
    dock("parameters").toggleViewAction()->trigger();
    press(Qt::Key_2, Qt::ControlModifier);
    ASSERT_TRUE(window->close());
    start();
    EXPECT_EQ(inFront(), "path layout");
    EXPECT_FALSE(dock("parameters").isHidden());
    press(Qt::Key_1, Qt::ControlModifier);
    EXPECT_EQ(inFront(), "path layout problems");
}

TEST_F(Arrangements, AProjectsListStaysThroughThem) {
    open();
    window->openFile(folder);
    settle();
    press(Qt::Key_2, Qt::ControlModifier);
    EXPECT_EQ(inFront(), "path layout project");
}

}  // namespace
}  // namespace warpglass::views
