// The debugger, through the real window.
#include <QListView>
#include <QSpinBox>
#include <QTextBrowser>

#include <algorithm>
#include "tests/views/window/window_fixture.h"
#include "views/debugger/debug_session.h"
#include "views/debugger/timeline_view.h"
#include "views/layout/layout_panel.h"

namespace warpglass::views {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DebuggingTest : public WindowTest {
protected:
    DebugSession& debug() const { return *window->findChild<DebugSession*>(); }
    const Scene& scene() const { return window->findChild<LayoutPanel*>()->model().scene(); }

    int presentLine() const {
        const auto found =
            std::ranges::find_if(editor().marks(), [](const auto& mark) { return mark.second.isPresent; });
        return found == editor().marks().end() ? 0 : found->first;
    }

    int lineOf(const QString& words) const {
        const QString text = editor().text();
        return 1 + static_cast<int>(text.left(text.indexOf(words)).count('\n'));
    }

    void clickMargin(int line) const {
        QTest::mouseClick(editor().viewport(), Qt::LeftButton, {},
                          QPoint(10, editor().pointBelow(line).y() - 5));
    }
};

TEST_F(DebuggingTest, StopsAtABreakpointAndStepsBothWays) {
    open();
    clickMargin(gemmLine);
    EXPECT_THAT(editor().breakpoints(), ElementsAre(gemmLine));
    press(Qt::Key_F6);
    EXPECT_EQ(presentLine(), gemmLine);
    press(Qt::Key_F10);
    EXPECT_EQ(presentLine(), gemmLine + 1);
    EXPECT_EQ(scene().view->entry.name, "acc");
    EXPECT_EQ(scene().live.value().changed, 64 * 64);
    const std::vector<Tensor>& inputs = debug().snapshot()->setting().tensors;
    double product = 0;
    for (int k = 0; k < 32; ++k) {
        product += value_of(inputs[0], (3 * 32) + k) * value_of(inputs[1], (5 * 32) + k);
    }
    EXPECT_EQ(to_double(scene().live->values.at((3 * 64) + 5).bits, DType::int32), product);
    press(Qt::Key_F10, Qt::ShiftModifier);
    EXPECT_EQ(presentLine(), gemmLine);

    auto* timeline = window->findChild<TimelineView*>();
    QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, timeline->pointOf(2, 10));
    settle();
    EXPECT_EQ(debug().snapshot()->warp, 2);
    EXPECT_EQ(debug().snapshot()->moment().round, 11);

    press(Qt::Key_F6, Qt::ControlModifier);
    EXPECT_FALSE(scene().live);
    EXPECT_TRUE(window->workbench().panel("code")->isVisible());
    EXPECT_FALSE(window->workbench().panel("debugger")->isVisible());
    window->writeState();
    start();
    EXPECT_THAT(editor().breakpoints(), ElementsAre(gemmLine));
}

TEST_F(DebuggingTest, AnEditEndsTheSessionAndMovesItsBreakpoints) {
    open();
    clickMargin(gemmLine);
    press(Qt::Key_F6);
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(presentLine(), gemmLine);
    editor().insertAt("# new\n", 0, 0);
    EXPECT_FALSE(debug().snapshot());
    EXPECT_THAT(debug().notice().toStdString(), HasSubstr("edited"));
    EXPECT_EQ(presentLine(), 0);
    press(Qt::Key_F6);
    EXPECT_EQ(presentLine(), gemmLine + 1);
    session().setArch(Arch::sm_80);
    settle();
    EXPECT_FALSE(debug().snapshot());
}

TEST_F(DebuggingTest, ARaceIsOneClickFromItsMoment) {
    start();
    window->action("debug.huntRace")->trigger();
    settle();
    auto* problems = named<QListView>("Problems");
    const QModelIndex row = problems->model()->index(1, 0);
    ASSERT_EQ(row.data().toString().toStdString(), "Show the moment");
    problems->scrollTo(row);
    QTest::mouseClick(problems->viewport(), Qt::LeftButton, {}, problems->visualRect(row).center());
    settle();
    const int reads = lineOf("+= tile");
    const int writes = lineOf("tile[i, j] = A");
    EXPECT_EQ(presentLine(), writes);
    EXPECT_THAT(editor().marks().at(reads).sides, ElementsAre(1));
    EXPECT_THAT(editor().marks().at(writes).sides, ElementsAre(2));
    EXPECT_EQ(scene().view->entry.name, "tile");
    EXPECT_TRUE(scene().live.value().culprit);
    Q_EMIT named<QTextBrowser>("Faults of the block")->anchorClicked(QUrl("side:0/0"));
    settle();
    EXPECT_EQ(presentLine(), reads);
    EXPECT_GE(named<QSpinBox>("Thread")->value(), 128);
}

TEST_F(DebuggingTest, PicksABlockAndCancelsALongRecording) {
    open(R"(import tilelang.language as T
def count():
    @T.prim_func
    def main(B: T.Tensor((3,), "int32")):
        with T.Kernel(3, threads=32) as block:
            total = T.alloc_var("int32")
            total = 0
            for k in T.serial(T.if_then_else(block == 2, 2000000000, 3)):
                total = total + k
            B[block] = total
    return main
)");
    press(Qt::Key_F6);
    named<QSpinBox>("Block, along x")->setValue(1);
    settle();
    EXPECT_EQ(debug().replay()->course().block, 1);
    named<QSpinBox>("Block, along x")->setValue(2);
    QTest::qWait(50);
    EXPECT_TRUE(debug().isBusy());
    debug().cancel();
    press(Qt::Key_F7, Qt::ShiftModifier);
    EXPECT_THAT(debug().notice().toStdString(), HasSubstr("Block 1 matches the source"));
}

}  // namespace
}  // namespace warpglass::views
