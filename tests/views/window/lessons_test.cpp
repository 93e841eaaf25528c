// Lessons and presentation mode, in the real window.
#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

#include "tests/views/window/window_fixture.h"
#include "views/lessons/lesson_player.h"
#include "views/session/text.h"
#include "views/window/language.h"
#include "views/window/lesson_feature.h"

namespace warpglass::views {
namespace {

using lessons::Task;
using testing::HasSubstr;

class Lessons : public WindowTest {
protected:
    LessonFeature& feature() const { return *window->findChild<LessonFeature*>(); }
    LessonPlayer& player() const { return *window->findChild<LessonPlayer*>(); }
    bool isShown(const char* panel) const { return window->workbench().dock(panel)->isVisible(); }

    std::string reply() const {
        return window->findChild<QLabel*>("lesson-reply")->accessibleName().toStdString();
    }

    void begin(const QString& name, int step) const {
        feature().open(name, step);
        settle();
    }

    void click(const QString& name) const {
        QTest::mouseClick(named<QAbstractButton>(name), Qt::LeftButton);
        settle();
    }

    void guess(const QString& text) const {
        auto* field = named<QLineEdit>("Your answer");
        field->setText(text);
        QTest::keyClick(field, Qt::Key_Return);
        settle();
    }

    void rewrite(const QString& text) const {
        editor().replaceAllText(text);
        press(Qt::Key_B, Qt::ControlModifier);
    }

    // By the means that a learner has.
    void give(const lessons::Answer& answer) const {
        const lessons::Step& step = player().step();
        if (step.task == Task::predict) {
            guess(QString::number(answer.number));
        } else if (step.task == Task::choose) {
            click(toText(player().question()->options.at(answer.number)));
        } else if (step.task == Task::click) {
            window->selection().selectElement(window->selection().current().buffer, answer.number, {},
                                              nullptr);
            settle();
        } else if (answer.report) {
            rewrite(toText(answer.report->text));
        } else {
            click("Check");
        }
    }
};

TEST_F(Lessons, EveryStepIsPlayedWithAWrongAnswerAndThenTheRightOne) {
    start();
    const std::vector<LessonEntry> entries = readLessons(bundledLessons);
    ASSERT_GE(entries.size(), 10U);
    for (const LessonEntry& entry : entries) {
        ASSERT_TRUE(entry.lesson) << entry.failure.toStdString();
        begin(toText(entry.lesson->name), 0);
        for (const lessons::Step& step : entry.lesson->steps) {
            SCOPED_TRACE(entry.lesson->name + ": " + step.title.in("").text());
            ASSERT_EQ(session().latest()->text, step.before.source);
            if (step.task != Task::read) {
                EXPECT_TRUE(isShown(step.before.panels.at(0).panel.c_str()));
                const lessons::Answer right = lessons::Tutor(step).solution();
                give({.number = right.number == 0 ? 1 : 0});
                EXPECT_TRUE(player().attempt() && !player().isSolved());
                give(right);
            }
            ASSERT_TRUE(player().isSolved()) << reply();
            EXPECT_EQ(session().latest()->text, step.after.source);
            EXPECT_EQ(session().latest()->rules, step.after.rules);
            EXPECT_EQ(session().lastRun().report == session().latest(),
                      step.after.runs && step.task != Task::edit);
            click(&step == &entry.lesson->steps.back() ? "Finish" : "Next");
        }
        EXPECT_EQ(player().progress().solved(entry).size(), entry.lesson->steps.size());
        EXPECT_EQ(window->tabs().count(), 0);
    }
}

TEST_F(Lessons, TheOpenOneIsExportedFromTheMenu) {
    start();
    begin("13-proxy-fence", 0);
    saveThrough("lesson.export", folder + "/fence");
    EXPECT_THAT(window->notice().text().toStdString(), HasSubstr("Wrote"));
    EXPECT_THAT(read(folder + "/fence.html").toStdString(), HasSubstr("<h1>The proxy fence</h1>"));
}

TEST_F(Lessons, StartFromTheWelcomePageAndResumeAfterARestart) {
    start();
    click("Lessons");
    click("1. One warp, one mma");
    click("Show Me");
    click("Next");
    guess("many");
    EXPECT_THAT(reply(), HasSubstr("whole number"));
    guess("２,０４８");
    EXPECT_TRUE(player().isSolved());
    click("Next");
    window->close();

    installLanguage("zh_CN");
    start();
    installLanguage("en");
    EXPECT_EQ(player().question().value().title, "结果存放在哪里");
    EXPECT_EQ(player().progress().solved(player().entry()), (std::set{0, 1}));
    EXPECT_EQ(window->tabs().count(), 1);
    EXPECT_TRUE(isShown("lesson"));
}

TEST_F(Lessons, LeaveTheUsersFileAndArrangementAlone) {
    open();
    type(1, 1, "# mine");
    window->workbench().dock("code")->toggleViewAction()->trigger();
    begin("04-banks", 0);
    EXPECT_FALSE(session().options().rules.swizzle);
    EXPECT_FALSE(isShown("run"));
    window->writeState();
    const QByteArray savedInTheLesson = loadState(stateFolder()).state.arrangement;

    press(Qt::Key_Tab, Qt::ControlModifier);
    EXPECT_TRUE(isShown("run") && !isShown("code") && !isShown("lesson"));
    EXPECT_TRUE(session().options().rules.swizzle);
    press(Qt::Key_Tab, Qt::ControlModifier);
    EXPECT_TRUE(isShown("lesson"));

    press(Qt::Key_W, Qt::ControlModifier);
    EXPECT_FALSE(player().isPlaying());
    EXPECT_TRUE(isShown("run") && !isShown("code") && !isShown("lesson"));
    EXPECT_TRUE(editor().text().startsWith("# mine"));
    EXPECT_EQ(read(path()), tileKernel);
    window->workbench().arrange(savedInTheLesson);
    EXPECT_TRUE(isShown("run") && !isShown("code") && !isShown("lesson"));
}

TEST_F(Lessons, KeepTheLearnersOwnWork) {
    start();
    begin("01-one-mma", 1);
    rewrite(editor().text().replace("N=8", "N=64"));
    EXPECT_TRUE(player().hasStrayed());
    click("Skip");
    EXPECT_FALSE(editor().text().contains("N=64"));
    editor().undo();
    ASSERT_TRUE(editor().text().contains("N=64"));

    const Document* saved = window->document();
    ASSERT_TRUE(window->document()->saveTo(path()));
    click("Skip");
    EXPECT_NE(window->document(), saved);
    EXPECT_TRUE(saved->editor()->text().contains("N=64"));

    type(1, 1, "# notes");
    window->workbench().dock("lesson")->close();
    settle();
    EXPECT_FALSE(player().isPlaying());
    EXPECT_TRUE(editor().text().startsWith("# notes"));
}

TEST_F(Lessons, ATeachersBrokenLessonIsLocatedAndHidesNoOther) {
    const QByteArray text = read(":/lessons/01-one-mma/lesson.txt");
    for (const QString name : {"/class/good", "/class/bad"}) {
        QDir().mkpath(folder + name);
        write(folder + name + "/one_warp.py", read(":/lessons/01-one-mma/one_warp.py"));
        write(folder + name + "/lesson.txt", name.endsWith("bad")
                                                 ? "title: T\nsumary: S\n"
                                                 : QByteArray(text).replace("One warp, one mma", "Ours"));
    }
    start();
    feature().addFolder(folder + "/class");
    window->close();
    start();
    press(Qt::Key_L, Qt::ControlModifier | Qt::ShiftModifier);
    QString faults;
    for (const QLabel* label : window->page()->findChildren<QLabel*>()) {
        faults += label->text();
    }
    EXPECT_THAT(faults.toStdString(), HasSubstr("/class/bad/lesson.txt:2:"));
    named<QAbstractButton>("1. Ours")->click();
    settle();
    EXPECT_EQ(player().entry().folder, folder + "/class/good");
    EXPECT_TRUE(player().question());
    EXPECT_THROW(feature().open("bad"), UserError);
    EXPECT_THROW(feature().open("good", 99), UserError);
}

using Presentation = WindowTest;

TEST_F(Presentation, AsksForARestartOnceAllIsOnDisk) {
    open();
    type(1, 1, "#");
    const QString text = editor().text();
    std::vector<bool> wanted;
    QObject::connect(&*window, &MainWindow::restartWanted,
                     [&](bool presenting) { wanted.push_back(presenting); });
    const QByteArray geometry = window->saveGeometry();
    press(Qt::Key_F11, Qt::ControlModifier);

    start();
    EXPECT_EQ(editor().text(), text);
    QObject::connect(&*window, &MainWindow::restartWanted,
                     [&](bool presenting) { wanted.push_back(presenting); });
    window->present(*window->screen(), 1.25);
    EXPECT_TRUE(window->action("present")->isChecked());
    window->action("present")->trigger();
    EXPECT_THAT(wanted, testing::ElementsAre(true, false));
    EXPECT_EQ(loadState(stateFolder()).state.geometry, geometry);
}

using SavedSections = WindowTest;

// The file was written by version 0.1, with the Code panel closed.
TEST_F(SavedSections, AStateOfTheFirstReleaseOpensWholeAndKeepsANewSection) {
    write(path(), tileKernel);
    QDir().mkpath(stateFolder());
    write(stateFolder() + "/state-1.json",
          read(WARPGLASS_SOURCE_DIR "/tests/views/window/first_release_state.json")
              .replace("/FOLDER", folder.toUtf8()));
    for (int round = 0; round < 2; ++round) {
        start();
        EXPECT_EQ(window->tabs().count(), 2);
        EXPECT_EQ(window->document()->path(), path());
        EXPECT_EQ(parameter("K"), "64");
        EXPECT_EQ(session().options().arch, Arch::sm_89);
        EXPECT_EQ(window->recentFiles(), QStringList{path()});
        EXPECT_EQ(window->preferences().theme, ThemeMode::Light);
        QStringList shown;
        ASSERT_TRUE(eventually([this] { return window->workbench().dock("code")->isHidden(); }));
        for (const QDockWidget* dock : window->workbench().docks()) {
            shown << (dock->isHidden() ? QStringList() : QStringList{dock->objectName()});
        }
        EXPECT_EQ(shown.join(' ').toStdString(), "path layout run problems parameters");
        EXPECT_EQ(window->section("other")["kept"].toBool(), round == 1);
        window->setSection("other", {{"kept", true}});
        window->action("panel-lesson")->trigger();
        EXPECT_TRUE(window->workbench().dock("lesson")->isVisible());
        window->workbench().dock("lesson")->hide();
        window->close();
    }
}

using Shortcuts = WindowTest;

TEST_F(Shortcuts, NoTwoCommandsShareAKey) {
    open();
    std::map<QString, QString> taken;
    for (const QAction* action : window->findChildren<QAction*>()) {
        const bool isGlobal = action->shortcutContext() == Qt::WindowShortcut;
        for (const QKeySequence& keys : isGlobal ? action->shortcuts() : QList<QKeySequence>()) {
            EXPECT_TRUE(taken.emplace(keys.toString(), action->text()).second)
                << keys.toString().toStdString();
        }
    }
    EXPECT_TRUE(taken.contains("F5"));
}

}  // namespace
}  // namespace warpglass::views
