#include <QJsonObject>
#include <QProcess>
#include <QTreeWidget>

#include "tests/views/window/window_fixture.h"
#include "views/debugger/debug_session.h"
#include "views/run/sizes_page.h"
#include "views/run/summary_card.h"

namespace warpglass::views {
namespace {

constexpr const char* doubling = R"(import tilelang.language as T


def twice(N=100):
    @T.prim_func
    def main(A: T.Tensor((N,), "int32"), B: T.Tensor((N,), "int32")):
        with T.Kernel(T.ceildiv(N, 32), threads=32) as block:
            for i in T.Parallel(32):
                B[block * 32 + i] = A[block * 32 + i] * (2 + block // 3)
    return main


def ref_program(A):
    open(__file__ + ".ran", "w").close()
    return A * 2
)";

class Formulas : public WindowTest {
protected:
    void SetUp() override {
        WindowTest::SetUp();
        for (const char* one : {"/usr/bin/python3", "python3"}) {
            python = QProcess::execute(one, {"-c", "import numpy"}) == 0 ? one : python;
        }
        if (python.isEmpty()) {
            GTEST_SKIP() << "Python has no NumPy";
        }
        open(doubling);
        session().setPython(python);
    }

    QString title() const { return window->findChild<SummaryCard*>()->summary().title; }
    void accept() const { click(*window->workbench().panel("run"), "Run It in Python"); }

    QString python;
};

TEST_F(Formulas, PythonStartsOnlyWhenAskedAndTheAnswerIsRemembered) {
    press(Qt::Key_F5);
    EXPECT_EQ(title(), "Matches the source exactly");
    EXPECT_FALSE(QFile::exists(path() + ".ran"));
    accept();
    EXPECT_EQ(title(), "Matches the source, but not your formula");
    EXPECT_TRUE(QFile::remove(path() + ".ran"));

    window->writeState();
    start();
    EXPECT_FALSE(QFile::exists(path() + ".ran"));
    editor().setText(QString(doubling).replace(" + block // 3", ""));
    press(Qt::Key_S, Qt::ControlModifier);
    settle();
    EXPECT_EQ(title(), "Matches the source and your formula");
}

TEST_F(Formulas, ADeclinedOfferIsNotMadeAgain) {
    click(*window->workbench().panel("run"), "No");
    window->writeState();
    start();
    EXPECT_EQ(session().offeredFormula(), "");
    EXPECT_FALSE(session().expectation().formula);
}

TEST_F(Formulas, AWrongValueLeadsToItsHistoryAndAWatch) {
    accept();
    click(*window->workbench().panel("run"), "Why?");
    const auto* debug = window->findChild<DebugSession*>();
    ASSERT_NE(debug->currentFault(), nullptr);
    EXPECT_EQ(render(debug->currentFault()->title.value()), "How `B[96]` was made");
    auto* entry = named<QLineEdit>("New watch");
    QTest::keyClicks(entry, "B[96] // A[96]");
    QTest::keyClick(entry, Qt::Key_Return);
    EXPECT_EQ(named<QTreeWidget>("Watches")->topLevelItem(0)->text(1), "3");
}

TEST_F(Formulas, SizesAreSweptAndShrunk) {
    accept();
    window->workbench().panel("run")->showView("sizes");
    auto* sizes = window->findChild<SizesPage*>();
    const auto* list = sizes->findChild<QTreeWidget*>();
    sizes->tryValues("N=64,128 arch=sm_80");
    settle();
    ASSERT_EQ(list->topLevelItemCount(), 2);
    EXPECT_EQ(list->topLevelItem(0)->text(1), "matches");
    EXPECT_THAT(list->topLevelItem(1)->text(1).toStdString(), testing::HasSubstr("differs"));
    sizes->tryValues("");
    settle();
    EXPECT_EQ(list->topLevelItemCount(), 4);
    sizes->shrink();
    settle();
    EXPECT_EQ(list->topLevelItem(0)->text(0), "N=100");
}

}  // namespace
}  // namespace warpglass::views
