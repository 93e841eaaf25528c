// Saves, changes from outside, recovery and the saved state, driven through the window.
#include <sys/resource.h>

#include <QDir>
#include <QDockWidget>
#include <QMessageBox>
#include <QSaveFile>

#include <csignal>

#include "tests/views/window/window_fixture.h"

namespace warpglass::views {
namespace {

class NothingIsLost : public WindowTest {
protected:
    QStringList recoveryCopies() const { return QDir(stateFolder() + "/recovery").entryList({"*.json"}); }
    bool noticeSays(const char* words) const {
        return window->document()->notice()->isVisible() &&
               window->document()->notice()->text().contains(words);
    }

    // As most editors save: by renaming a new file over the old one.
    void saveFromOutside(const char* parameters) const {
        QSaveFile file(path());
        ASSERT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(QByteArray(tileKernel).replace("K=32", parameters));
        ASSERT_TRUE(file.commit());
    }

    bool closeAnswering(QMessageBox::StandardButton answer) const {
        QTimer::singleShot(0, [this, answer] { window->findChild<QMessageBox*>()->button(answer)->click(); });
        return window->close();
    }
};

TEST_F(NothingIsLost, ASaveKeepsTheEncodingTheMarkAndTheLineEnds) {
    for (const QByteArray& head :
         {QByteArray("\xef\xbb\xbf# caf\xc3\xa9\r\n"), QByteArray("# coding: latin-1 \xe9\r\n")}) {
        const QByteArray body = QByteArray(tileKernel).replace("\n", "\r\n");
        open(head + body);
        EXPECT_TRUE(editor().text(0).endsWith("é\n"));
        editor().append("x = 1\n");
        press(Qt::Key_S, Qt::ControlModifier);
        EXPECT_EQ(read(path()), head + body + "x = 1\r\n");
        EXPECT_TRUE(session().latest()->ok());
    }
}

TEST_F(NothingIsLost, ASaveKeepsALinkAndThePermissions) {
    write(folder + "/real.py", "");
    QFile::setPermissions(folder + "/real.py", QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QFile::link(folder + "/real.py", path());
    open();
    type(1, 1, "#");
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_TRUE(QFileInfo(path()).isSymLink());
    EXPECT_TRUE(read(folder + "/real.py").startsWith("#import"));
    EXPECT_TRUE(QFileInfo(folder + "/real.py").permission(QFile::ExeOwner));
}

TEST_F(NothingIsLost, ACharacterThatTheEncodingLacksStopsTheSave) {
    const QByteArray original = QByteArray("# coding: latin-1\n") + tileKernel;
    open(original);
    editor().append("# 块\n");
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_TRUE(noticeSays("was not saved"));
    EXPECT_TRUE(noticeSays("Line 17, column 3"));
    EXPECT_EQ(editor().currentLine(), 17);
    EXPECT_EQ(read(path()), original);
    EXPECT_TRUE(window->document()->isModified());
}

TEST_F(NothingIsLost, ASaveThatRunsOutOfRoomLeavesTheFileWhole) {
    open();
    type(1, 1, "#");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{.rlim_cur = 100, .rlim_max = before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const bool saved = window->tabs().save(window->document());
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_FALSE(saved);
    EXPECT_TRUE(noticeSays("was not saved"));
    EXPECT_EQ(read(path()), tileKernel);
    EXPECT_TRUE(editor().text().startsWith("#import"));
}

TEST_F(NothingIsLost, AChangeFromOutsideReloadsAndCompilesEachTime) {
    open();
    saveFromOutside("K=64");
    EXPECT_TRUE(eventually([&] { return parameter("K") == "64"; }));
    saveFromOutside("K=96");
    EXPECT_TRUE(eventually([&] { return parameter("K") == "96"; }));
    EXPECT_FALSE(window->document()->isModified());
}

TEST_F(NothingIsLost, AChangeFromOutsideAsksWhereThereAreEdits) {
    open();
    type(1, 1, "#");
    saveFromOutside("K=64");
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_TRUE(noticeSays("Another program"));
    EXPECT_TRUE(read(path()).contains("K=64"));
    choose("Keep Mine");
    editor().setFocus();
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(read(path()), QByteArray("#") + tileKernel);

    type(1, 1, "#");
    saveFromOutside("K=96");
    ASSERT_TRUE(eventually([&] { return noticeSays("Another program"); }));
    choose("Load Theirs");
    EXPECT_EQ(parameter("K"), "96");
    editor().undo();
    EXPECT_TRUE(editor().text().startsWith("##import"));
}

TEST_F(NothingIsLost, TheTextOfARemovedFileStays) {
    open();
    QFile::remove(path());
    ASSERT_TRUE(eventually([&] { return noticeSays("removed"); }));
    EXPECT_TRUE(window->document()->isModified());
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(read(path()), tileKernel);
}

TEST_F(NothingIsLost, UnsavedTextSurvivesAKill) {
    // The process that is killed runs this test again from its start, and must find the same folder.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    if (qEnvironmentVariableIsSet("WARPGLASS_TEST_FOLDER")) {
        temporary.remove();
        folder = qEnvironmentVariable("WARPGLASS_TEST_FOLDER");
    }
    qputenv("WARPGLASS_TEST_FOLDER", folder.toLocal8Bit());
    const auto typeAndDie = [this] {
        open();
        type(4, 14, "0");
        window->newFile();
        type(1, 1, "#");
        eventually([this] { return recoveryCopies().size() == 2; });
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(typeAndDie(), testing::KilledBySignal(SIGKILL), "");
    qunsetenv("WARPGLASS_TEST_FOLDER");

    start();
    ASSERT_EQ(window->tabs().count(), 2);
    window->tabs().showFile(path());
    EXPECT_TRUE(
        window->tabs().documentAt(1 - window->tabs().currentIndex())->editor()->text().startsWith("#import"));
    settle();
    EXPECT_TRUE(noticeSays("recovered"));
    EXPECT_EQ(parameter("K"), "320");
    EXPECT_EQ(read(path()), tileKernel);
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(recoveryCopies().size(), 1);
}

TEST_F(NothingIsLost, RecoveredTextIsNotSavedOverALaterChangeUntilTheUserSaysSo) {
    open();
    type(1, 1, "#");
    ASSERT_TRUE(window->document()->writeRecovery());
    window.reset();
    saveFromOutside("K=64");
    // A second crash must not make the question go away.
    for (int crashes = 0; crashes < 2; ++crashes) {
        start();
        EXPECT_TRUE(noticeSays("has changed on disk since"));
        press(Qt::Key_S, Qt::ControlModifier);
        EXPECT_TRUE(noticeSays("Not saved"));
        EXPECT_TRUE(read(path()).contains("K=64"));
        ASSERT_TRUE(window->document()->writeRecovery());
    }
    EXPECT_FALSE(closeAnswering(QMessageBox::Save));
    EXPECT_TRUE(read(path()).contains("K=64"));
    choose("Keep Mine");
    EXPECT_TRUE(window->tabs().save(window->document()));
    EXPECT_EQ(read(path()), QByteArray("#") + tileKernel);
}

TEST_F(NothingIsLost, AChangeThatCannotBeLoadedIsNotSavedOver) {
    open();
    write(path(), "x = '\xff'\n");
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_FALSE(window->tabs().save(window->document()));
        EXPECT_EQ(read(path()), "x = '\xff'\n");
    }
}

TEST_F(NothingIsLost, OneFileInTwoWindowsKeepsTheFirstSave) {
    open();
    MainWindow second(stateFolder());
    ASSERT_TRUE(second.openFile(path()));
    second.document()->editor()->append("# second\n");
    editor().append("# first\n");
    EXPECT_TRUE(window->tabs().save(window->document()));
    EXPECT_FALSE(second.tabs().save(second.document()));
    EXPECT_TRUE(read(path()).endsWith("# first\n"));
}

TEST_F(NothingIsLost, ASecondWindowLeavesALivingOnesTextAlone) {
    open();
    type(1, 1, "#");
    ASSERT_TRUE(window->document()->writeRecovery());
    MainWindow second(stateFolder());
    second.restore({});
    EXPECT_EQ(second.tabs().count(), 0);
}

TEST_F(NothingIsLost, ClosingAsksAboutEdits) {
    open();
    type(1, 1, "#");
    ASSERT_TRUE(window->document()->writeRecovery());
    EXPECT_FALSE(closeAnswering(QMessageBox::Cancel));
    EXPECT_EQ(recoveryCopies().size(), 1);
    EXPECT_TRUE(closeAnswering(QMessageBox::Discard));
    EXPECT_TRUE(recoveryCopies().isEmpty());
    EXPECT_EQ(read(path()), tileKernel);
}

TEST_F(NothingIsLost, TabsWithNoFileComeBackWithTheirChoices) {
    start();
    window->tabs().openText("example.py", tileKernel);
    settle();
    session().setOptions({.kernel = "tile", .settings = {{"K", "64"}}, .arch = Arch::sm_80});
    window->tabs().openText("edited.py", tileKernel);
    settle();
    session().setOptions({.settings = {{"K", "128"}}, .arch = Arch::sm_80});
    type(1, 1, "#");
    ASSERT_TRUE(window->document()->writeRecovery());
    window->tabs().setCurrentIndex(0);
    window->writeState();

    start();
    ASSERT_EQ(window->tabs().count(), 2);
    EXPECT_EQ(window->document()->name(), "example.py");
    EXPECT_FALSE(window->document()->isModified());
    EXPECT_EQ(window->document()->choices().kernel, "tile");
    EXPECT_EQ(window->document()->choices().arch, Arch::sm_80);
    EXPECT_EQ(parameter("K"), "64");
    EXPECT_TRUE(window->tabs().documentAt(1)->isModified());
    EXPECT_EQ(window->tabs().documentAt(1)->choices().settings.at("K"), "128");
}

TEST_F(NothingIsLost, EachFileThatCannotBeOpenedIsNamed) {
    start();
    EXPECT_FALSE(window->openFile(folder + "/first.py"));
    EXPECT_FALSE(window->openFile(folder + "/second.py"));
    EXPECT_TRUE(window->notice().text().contains("first.py"));
    EXPECT_TRUE(window->notice().text().contains("second.py"));
}

TEST_F(NothingIsLost, FilesChoicesAndTheArrangementComeBack) {
    open();
    session().setOptions({.settings = {{"K", "64"}}, .arch = Arch::sm_80, .rules = {.swizzle = false}});
    editor().goTo(gemmLine);
    window->workbench().dock("run")->toggleViewAction()->trigger();
    window->setPreferences({.theme = ThemeMode::Light, .runOnSave = true});
    window->workbench().resizeDocks({window->workbench().dock("path")}, {470}, Qt::Horizontal);
    settle();
    const QSize pathSize = window->workbench().dock("path")->size();
    ASSERT_TRUE(window->close());

    start();
    EXPECT_EQ(window->workbench().dock("path")->size(), pathSize);
    EXPECT_EQ(parameter("K"), "64");
    EXPECT_EQ(session().latest()->arch, Arch::sm_80);
    EXPECT_TRUE(session().latest()->rules.swizzle);
    EXPECT_EQ(editor().currentLine(), gemmLine);
    EXPECT_FALSE(window->workbench().dock("run")->isVisible());
    EXPECT_TRUE(window->workbench().dock("code")->isVisible());
    EXPECT_TRUE(window->preferences().runOnSave);
}

TEST_F(NothingIsLost, DamagedStateAndUnreadableFilesCostOnlyAMessage) {
    QDir().mkpath(stateFolder() + "/recovery");
    write(stateFolder() + "/state-1.json",
          R"({"version": 1, "files": [7, {"path": 3}], "arrangement": "AAAA"})");
    write(stateFolder() + "/recovery/later.json", R"({"version": 2, "text": "x"})");
    write(path(), "x = '\xff'\n");
    start();
    for (const QString& unreadable : {path(), folder + "/absent.py", folder + "/absent.cu"}) {
        EXPECT_FALSE(window->openFile(unreadable));
        EXPECT_TRUE(window->notice().text().contains(unreadable));
    }
    EXPECT_EQ(window->tabs().count(), 0);
    EXPECT_EQ(recoveryCopies().size(), 1);
}

}  // namespace
}  // namespace warpglass::views
