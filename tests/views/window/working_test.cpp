// Editing, compiling, fixing, selecting and running, driven through the window.
#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

#include "tests/views/window/window_fixture.h"
#include "views/run/heat_map.h"
#include "views/welcome/examples.h"

namespace warpglass::views {
namespace {

using Working = WindowTest;

constexpr auto fatal = QAbstractItemModelTester::FailureReportingMode::Fatal;

TEST_F(Working, ANoteMovesUnderALineThatLeavesItNoRoom) {
    open();
    const auto hasRowAt = [&](int width) {
        editor().setFixedWidth(width);
        for (int turn = 0; turn < 3; ++turn) {
            editor().ensureLineVisible(gemmLine - 1);
            editor().grab();
            QCoreApplication::processEvents();
        }
        return editor().SendScintilla(QsciScintilla::SCI_ANNOTATIONGETLINES, gemmLine - 1) > 0;
    };
    int width = 900;
    while (width > 250 && !hasRowAt(width)) {
        width -= 20;
    }
    EXPECT_GT(width, 250);
    EXPECT_FALSE(hasRowAt(900));
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Working, ASaveCompilesAndABrokenOneLeavesThePanelsStale) {
    open();
    ASSERT_TRUE(session().latest()->ok());
    EXPECT_TRUE(editor().noteOn(gemmLine).startsWith("wgmma.m64n64k32"));

    type(gemmLine, 13, "$");
    EXPECT_TRUE(window->isWindowModified());
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_TRUE(read(path()).contains("$T.gemm"));
    EXPECT_EQ(editor().underlineAt(gemmLine, 13), Severity::error);
    for (const char* name : {"path", "layout", "code"}) {
        EXPECT_TRUE(window->workbench().panel(name)->showsStaleBanner()) << name;
    }

    press(Qt::Key_Backspace);
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(editor().underlineAt(gemmLine, 13), std::nullopt);
    EXPECT_FALSE(window->workbench().panel("layout")->showsStaleBanner());
}

TEST_F(Working, AFixThatSetsAParameterIsOneClickAndOneUndo) {
    open(QByteArray(tileKernel).replace("K=32", "K=8"));
    ASSERT_EQ(session().diagnostics().at(0).code, Code::gemm_k);
    auto* list = named<QListView>("Problems");
    const QAbstractItemModelTester tester(list->model(), fatal);
    const QModelIndex fix = list->model()->index(1, 0);
    list->scrollTo(fix);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(fix).center());
    settle();
    EXPECT_TRUE(session().latest()->ok());
    const std::string fixed = parameter("K");
    EXPECT_NE(fixed, "8");
    EXPECT_FALSE(window->isWindowModified());

    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(parameter("K"), "8");
    press(Qt::Key_Y, Qt::ControlModifier);
    EXPECT_EQ(parameter("K"), fixed);
}

TEST_F(Working, AFixThatEditsFollowsItsLineAndIsOneUndo) {
    open();
    editor().insertAt("# moved\n", 0, 0);
    const QString before = editor().text();
    session().requestFix({.set = {{"dtype", "uint8"}}, .edits = {{{4, 12, 4, 14}, "64"}}});
    settle();
    EXPECT_EQ(parameter("K"), "64");
    EXPECT_THAT(parameter("dtype"), testing::HasSubstr("uint8"));
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(editor().text(), before);
    EXPECT_EQ(parameter("K"), "32");
    EXPECT_TRUE(session().options().settings.empty());
}

TEST_F(Working, AFixForALineThatHasChangedIsNotApplied) {
    open();
    type(4, 10, " ");
    const QString before = editor().text();
    session().requestFix({.edits = {{{4, 12, 4, 14}, "64"}}});
    EXPECT_EQ(editor().text(), before);
    EXPECT_TRUE(window->document()->notice()->isVisible());
}

TEST_F(Working, TheKeyboardReachesAProblemAndItsFix) {
    open(QByteArray(tileKernel).replace("K=32", "K=8"));
    editor().goTo(1);
    press(Qt::Key_F8);
    EXPECT_EQ(editor().currentLine(), gemmLine);
    press(Qt::Key_Return, Qt::AltModifier);
    auto* menu = editor().findChild<QMenu*>();
    ASSERT_NE(menu, nullptr);
    QTest::keyClick(menu, Qt::Key_Return);
    settle();
    EXPECT_TRUE(session().latest()->ok());
}

TEST_F(Working, AssumedValuesPointToTheParametersPanel) {
    open(QByteArray(tileKernel).replace("K=32", "K"));
    const QString text = named<QListView>("Problems")->model()->index(0, 0).data().toString();
    EXPECT_THAT(text.toStdString(), testing::HasSubstr("Set your own in the Parameters panel"));
}

TEST_F(Working, AMisspeltNameIsCalledSoAndMendedByAKey) {
    open(QByteArray(tileKernel).replace("T.gemm", "T.gemn"));
    const QModelIndex problem = named<QListView>("Problems")->model()->index(0, 0);
    EXPECT_THAT(problem.data(Qt::AccessibleTextRole).toString().toStdString(),
                testing::StartsWith("line 13 · spelling"));
    press(Qt::Key_Return, Qt::AltModifier);
    QTest::keyClick(editor().findChild<QMenu*>(), Qt::Key_Return);
    EXPECT_EQ(editor().text(), tileKernel);
}

TEST_F(Working, TheNextProblemIsAnErrorBeforeAWarning) {
    open(QByteArray(tileKernel).replace("K=32", "K").replace("transpose_B", "transpose_b"));
    editor().goTo(1);
    ASSERT_FALSE(editor().diagnosticsOn(4).empty());
    press(Qt::Key_F8);
    EXPECT_EQ(editor().currentLine(), gemmLine);
    EXPECT_EQ(editor().currentColumn(), 31);
}

TEST_F(Working, TheStatusLineSaysWhenTheTextIsAheadOfTheCompile) {
    open();
    const auto* hint = named<QLabel>("Edits since the compile");
    type(1, 1, "# ");
    settle();
    EXPECT_TRUE(hint->text().contains("Ctrl+B"));
    press(Qt::Key_B, Qt::ControlModifier);
    EXPECT_TRUE(hint->text().isEmpty());
}

TEST_F(Working, ARacesOtherSideIsALinkInProblems) {
    start();
    window->action("debug.huntRace")->trigger();
    settle();
    const Diagnostic race = session().diagnostics().at(0);
    ASSERT_EQ(race.code, Code::race);
    const int other = race.related.at(0).span.line;
    ASSERT_NE(other, race.span.line);
    auto* list = named<QListView>("Problems");
    const QModelIndex link = list->model()->index(2, 0);
    EXPECT_TRUE(
        link.data(Qt::AccessibleTextRole).toString().startsWith(QString("go to line %1: ").arg(other)));
    editor().goTo(1);
    list->scrollTo(link);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(link).center());
    EXPECT_EQ(editor().currentLine(), other);
}

TEST_F(Working, ManyTabsKeepTheirNamesAndAreAllListed) {
    open();
    QDir(folder).mkdir("old");
    for (const char* name :
         {"/layer_norm_forward.py", "/layer_norm_backward.py", "/flash_attention.py", "/dequantize_gemm.py",
          "/grouped_gemm.py", "/rotary_embedding.py", "/old/tile.py"}) {
        write(folder + name, tileKernel);
        window->openFile(folder + name);
    }
    settle();
    const auto* tabs = named<QTabBar>("Open files");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        EXPECT_GT(tabs->tabRect(tab).width(), tabs->fontMetrics().horizontalAdvance(tabs->tabText(tab)));
    }
    EXPECT_EQ(tabs->tabText(7), "old/tile.py");
    EXPECT_TRUE(tabs->rect().contains(tabs->tabRect(7)));
    QMenu* list = named<QToolButton>("List the open files")->menu();
    Q_EMIT list->aboutToShow();
    list->actions().at(1)->trigger();
    EXPECT_EQ(window->document()->name(), "layer_norm_forward.py");
}

TEST_F(Working, TheCursorAndThePanelsShareOneSelection) {
    open();
    const Selected& selected = window->selection().current();
    EXPECT_EQ(selected.line, gemmLine);
    editor().goTo(gemmLine - 1, 23);
    ASSERT_TRUE(eventually([&] { return selected.line == gemmLine - 1; }));
    EXPECT_EQ(selected.buffer, "b");
    EXPECT_TRUE(editor().hoverText(gemmLine, 23).contains("64 × 32 int8, shared, 2 KiB"));

    // The panels still count the lines of the text that was compiled.
    editor().insertAt("\n\n", 0, 0);
    auto* steps = window->workbench().panel("path")->findChild<QAbstractItemView*>();
    ASSERT_NE(steps, nullptr);
    steps->scrollToTop();
    QTest::mouseClick(steps->viewport(), Qt::LeftButton, {},
                      steps->visualRect(steps->model()->index(0, 0)).center());
    const int firstStepLine = session().report()->path.front().span.line;
    EXPECT_EQ(selected.line, firstStepLine);
    EXPECT_EQ(editor().currentLine(), firstStepLine + 2);
}

TEST_F(Working, ARunTakesTheTextOnViewAndIsJudged) {
    open();
    editor().replaceAllText(QString(tileKernel).replace("K=32", "K=64"));
    press(Qt::Key_F5);
    ASSERT_NE(session().lastRun().run, nullptr);
    EXPECT_EQ(session().lastRun().run->judgement.verdict, Verdict::exact);
    EXPECT_EQ(parameter("K"), "64");
    EXPECT_EQ(read(path()), tileKernel);
}

TEST_F(Working, TheHeatMapFollowsAndChangesTheSelection) {
    open();
    press(Qt::Key_F5);
    auto* map = window->findChild<HeatMap*>();
    window->selection().selectElement("A", 70, std::nullopt, nullptr);
    EXPECT_EQ(map->sheet()->name(), "A");
    EXPECT_EQ(map->current(), 70);

    window->selection().selectElement("C", 0, std::nullopt, nullptr);
    map->choose(2);
    EXPECT_EQ(window->selection().current(),
              (Selected{.line = gemmLine + 1, .buffer = "C", .element = 2, .thread = 1}));
}

TEST_F(Working, CompilingWhileTypingAndRunningOnSaveAreOptions) {
    open();
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(session().lastRun().run, nullptr);
    window->setPreferences({.compileWhileTyping = true, .runOnSave = true});
    type(4, 14, "0");
    EXPECT_TRUE(eventually([&] { return parameter("K") == "320"; }));
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_NE(session().lastRun().run, nullptr);
}

TEST_F(Working, TheTableAndThePickersCompileAgain) {
    open(QByteArray(tileKernel) + "tile(64)\ntile(128)\n");
    auto* variants = named<QComboBox>("Variant");
    EXPECT_EQ(variants->currentText(), "K=64");
    QTest::keyClick(variants, Qt::Key_Down);
    settle();
    EXPECT_EQ(parameter("K"), "128");

    QAbstractItemModel* table = named<QTableView>("Parameters")->model();
    const QAbstractItemModelTester tester(table, fatal);
    table->setData(table->index(0, 1), "96");
    settle();
    EXPECT_EQ(parameter("K"), "96");
    EXPECT_EQ(variants->currentIndex(), -1);
    table->setData(table->index(0, 1), "64x(");
    settle();
    EXPECT_FALSE(session().latest()->ok());
    EXPECT_EQ(table->index(0, 1).data().toString(), "64x(");
    table->setData(table->index(0, 1), "");
    settle();
    EXPECT_EQ(parameter("K"), "64");

    QTest::keyClick(named<QComboBox>("Target"), Qt::Key_Up);
    settle();
    EXPECT_TRUE(editor().noteOn(gemmLine).startsWith("mma.m16n8k32"));
}

TEST_F(Working, OfSeveralKernelsThatAreNeverCalledTheFirstIsShown) {
    open(QByteArray(tileKernel) + QByteArray(tileKernel).replace("def tile", "def other"));
    EXPECT_TRUE(session().latest()->ok());
    EXPECT_EQ(session().latest()->kernel, "tile");
    QTest::keyClick(named<QComboBox>("Kernel"), Qt::Key_Down);
    settle();
    EXPECT_EQ(session().latest()->kernel, "other");
}

TEST_F(Working, EachTabKeepsItsOwnChoicesAndRun) {
    open();
    session().setArch(Arch::sm_80);
    press(Qt::Key_F5);
    press(Qt::Key_N, Qt::ControlModifier);
    EXPECT_EQ(session().lastRun().run, nullptr);
    EXPECT_TRUE(session().latest()->ok());
    EXPECT_EQ(session().latest()->arch, Arch::sm_90a);
    press(Qt::Key_W, Qt::ControlModifier);
    EXPECT_NE(session().lastRun().run, nullptr);
    EXPECT_EQ(session().latest()->kernel, "tile");
    EXPECT_EQ(session().latest()->arch, Arch::sm_80);
    press(Qt::Key_W, Qt::ControlModifier);
    EXPECT_EQ(session().latest(), nullptr);
    EXPECT_TRUE(named<QWidget>("Welcome")->isVisible());
}

TEST_F(Working, ThePaletteRunsCommandsAndGoesToLines) {
    open();
    press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    QTest::keyClicks(named<QLineEdit>("Command palette"), "target 86");
    press(Qt::Key_Return);
    EXPECT_EQ(session().latest()->arch, Arch::sm_86);
    press(Qt::Key_G, Qt::ControlModifier);
    QTest::keyClicks(named<QLineEdit>("Command palette"), "9");
    press(Qt::Key_Return);
    EXPECT_EQ(editor().currentLine(), 9);
    press(Qt::Key_Slash, Qt::ControlModifier);
    EXPECT_TRUE(editor().text(8).contains("# acc"));
}

TEST_F(Working, AllPanelsFitASmallScreenAndComeBackFromMaximized) {
    open();
    window->resize(1280, 720);
    settle();
    Workbench& workbench = window->workbench();
    window->selection().selectLine(4, nullptr);
    const Selected before = window->selection().current();
    press(Qt::Key_1, Qt::AltModifier);
    workbench.toggleOnly(workbench.dock("layout"));
    settle();
    EXPECT_EQ(window->selection().current(), before);
    EXPECT_EQ(workbench.dock("layout")->width(), 1280);
    workbench.toggleOnly(workbench.dock("layout"));
    settle();
    EXPECT_EQ(window->size(), QSize(1280, 720));
    for (const char* name : {"path", "layout", "code", "run"}) {
        window->action(QString("panel-") + name)->trigger();
        settle();
        const Panel* panel = workbench.panel(name);
        const QRect seen = QRect(panel->mapTo(window.get(), QPoint()), panel->size()) & window->rect();
        EXPECT_TRUE(panel->isVisible()) << name;
        EXPECT_GE(seen.width(), 350) << name;
        EXPECT_GE(seen.height(), 230) << name;
    }
}

// A widget that is made visible before it has a parent flashes up as a window, and takes the focus.
TEST_F(Working, NoOtherWindowFlashesUp) {
    struct Watch : QObject {
        bool eventFilter(QObject* watched, QEvent* event) override {
            if (event->type() == QEvent::Show && watched->isWidgetType() && watched->parent() == nullptr) {
                shown.emplace_back(watched->metaObject()->className());
            }
            return false;
        }
        std::vector<std::string> shown;
    } watch;
    QCoreApplication::instance()->installEventFilter(&watch);
    open();
    window->openFile(folder + "/absent.py");
    window->openFile(folder + "/absent too.py");
    press(Qt::Key_F5);
    EXPECT_THAT(watch.shown, testing::ElementsAre("warpglass::views::MainWindow"));
}

TEST_F(Working, EveryControlHasAnAccessibleName) {
    open();
    press(Qt::Key_F5);
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        const bool hasNoWords = (button != nullptr && button->text().isEmpty()) ||
                                widget->inherits("QComboBox") || widget->inherits("QAbstractItemView");
        if (hasNoWords && widget->isVisible() && widget->focusPolicy() != Qt::NoFocus) {
            EXPECT_FALSE(widget->accessibleName().isEmpty())
                << widget->metaObject()->className() << " in "
                << widget->parentWidget()->metaObject()->className();
        }
    }
}

TEST_F(Working, EveryExampleOpensWithATitleAndAKernel) {
    start();
    ASSERT_FALSE(allExamples().empty());
    for (const Example& example : allExamples()) {
        SCOPED_TRACE(example.fileName.toStdString());
        EXPECT_NE(example.title, example.fileName);
        EXPECT_FALSE(example.summary.isEmpty());
        window->openExample(example);
        ASSERT_TRUE(eventually([&] { return !session().isCompiling(); }));
        EXPECT_TRUE(session().latest()->program);
        EXPECT_EQ(session().latest()->arch, example.arch.value_or(Arch::sm_90a));
    }
}

}  // namespace
}  // namespace warpglass::views
