// The state file and the recovery copies: shared by two windows, damaged, and written by the first release.
#include <QDir>
#include <QDockWidget>
#include <QJsonDocument>
#include <QLockFile>

#include "tests/views/window/window_fixture.h"
#include "views/hosts/host_list.h"

namespace warpglass::views {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class StoredState : public WindowTest {
protected:
    StoredState() { QDir().mkpath(stateFolder() + "/recovery"); }

    QString stateFile() const { return stateFolder() + "/state-1.json"; }
    QString copy() const { return stateFolder() + "/recovery/sample.json"; }
    static HostList& hostsOf(const MainWindow& of) { return *of.findChild<HostList*>(); }

    QByteArray sample(const QString& name) const {
        return read(WARPGLASS_SOURCE_DIR "/tests/views/window/stored/" + name)
            .replace("/home/user/kernels", folder.toUtf8());
    }

    QString unsavedText() const {
        return QJsonDocument::fromJson(sample("recovery-sample.json"))["text"].toString();
    }

    void placeSampleFiles() const {
        write(folder + "/a.py", unsavedText().remove("# unsaved one").toUtf8());
        write(folder + "/gemm.py", read(WARPGLASS_SOURCE_DIR "/resources/examples/gemm.py"));
    }

    std::unique_ptr<MainWindow> anotherWindow() const {
        auto other = std::make_unique<MainWindow>(stateFolder());
        other->restore(loadState(stateFolder()));
        return other;
    }

    Document& tab(const QString& name) const {
        for (Document* document : window->tabs().documents()) {
            if (document->name() == name) {
                return *document;
            }
        }
        throw std::invalid_argument("no tab " + name.toStdString());
    }

    std::string notices() const {
        QString text;
        for (const QWidget* widget : window->findChildren<QWidget*>()) {
            const auto* bar = dynamic_cast<const NoticeBar*>(widget);
            text += bar != nullptr && bar->isVisible() ? bar->text() + '\n' : QString();
        }
        return text.toStdString();
    }

    QStringList backups() const {
        QStringList paths;
        for (const QFileInfo& file : QDir(stateFolder()).entryInfoList({"*.bak"})) {
            paths << file.filePath();
        }
        return paths;
    }
};

TEST_F(StoredState, TheFirstReleasesSamplesOpenWhole) {
    placeSampleFiles();
    write(stateFile(), sample("state-1.json"));
    write(copy(), sample("recovery-sample.json"));
    // The second round reads what the first has written.
    for (int round = 0; round < 2; ++round) {
        start();
        ASSERT_EQ(window->tabs().count(), 3);
        EXPECT_EQ(tab("a.py").editor()->text(), unsavedText());
        EXPECT_EQ(tab("a.py").notice()->text(), "Your unsaved text was recovered.");
        EXPECT_EQ(tab("gemm.py").choices(), (Choices{.settings = {{"M", "256"}}, .arch = Arch::sm_80}));
        EXPECT_EQ(tab("gemm.py").editor()->currentLine(), 31);
        EXPECT_THAT(tab("gemm.py").editor()->breakpoints(), ElementsAre(31));
        EXPECT_EQ(window->document(), &tab("lesson-one_warp.py"));
        EXPECT_EQ(parameter("K"), "16");
        EXPECT_EQ(window->section("lessons")["current"], ":/lessons/01-one-mma");
        EXPECT_EQ(window->section("lessons")["step"], 1);
        EXPECT_TRUE(window->workbench().dock("lesson")->isVisible());
        EXPECT_THAT(hostsOf(*window).hosts(), ElementsAre(Host{"local", "env A=1"}));
        EXPECT_THAT(hostsOf(*window).chosen(), ElementsAre("env", "A=1"));
        EXPECT_EQ(window->recentFiles(), (QStringList{folder + "/gemm.py", folder + "/a.py"}));
        EXPECT_EQ(notices(), "");
        window->writeState();
    }
}

TEST_F(StoredState, AFileThatIsAwayKeepsItsParametersUntilItIsForgotten) {
    write(stateFile(), sample("state-1.json"));
    start();
    EXPECT_THAT(notices(), HasSubstr("gemm.py` could not be opened again"));
    window->writeState();
    placeSampleFiles();
    QFile::remove(folder + "/a.py");
    start();
    EXPECT_EQ(tab("gemm.py").choices().settings.at("M"), "256");
    click(*window, "Forget");
    window->writeState();
    start();
    EXPECT_EQ(notices(), "");
}

TEST_F(StoredState, TwoWindowsKeepEachOthersHostsBreakpointsAndParameters) {
    open();
    hostsOf(*window).setEntries({{"old", "ssh old"}, {"kept", "ssh kept"}});
    editor().setBreakpoints({11, 12});
    window->writeState();
    const std::unique_ptr<MainWindow> second = anotherWindow();

    hostsOf(*window).setEntries({{"kept", "ssh kept"}, {"first", "ssh first"}});
    editor().setBreakpoints({12, 13});
    session().setOptions({.settings = {{"K", "64"}}, .arch = Arch::sm_80});
    write(folder + "/first.py", tileKernel);
    ASSERT_TRUE(window->openFile(folder + "/first.py"));
    session().setOptions({.settings = {{"K", "96"}}});
    ASSERT_TRUE(window->close());

    hostsOf(*second).setEntries({{"old", "ssh old"}, {"kept", "ssh kept"}, {"second", "ssh second"}});
    second->document()->editor()->setBreakpoints({11, 12, 14});
    second->session().setOptions({.settings = {{"dtype", "'uint8'"}}});
    second->writeState();
    ASSERT_TRUE(second->close());

    start();
    EXPECT_THAT(hostsOf(*window).hosts(),
                UnorderedElementsAre(Host{"kept", "ssh kept"}, Host{"first", "ssh first"},
                                     Host{"second", "ssh second"}));
    EXPECT_THAT(tab("tile.py").editor()->breakpoints(), ElementsAre(12, 13, 14));
    EXPECT_EQ(tab("tile.py").choices(),
              (Choices{.settings = {{"K", "64"}, {"dtype", "'uint8'"}}, .arch = Arch::sm_80}));
    EXPECT_EQ(tab("first.py").choices().settings.at("K"), "96");
}

TEST_F(StoredState, TwoWindowsThatEachOpenAFileKeepItsChoices) {
    const std::unique_ptr<MainWindow> second = anotherWindow();
    open();
    session().setOptions({.kernel = "tile", .settings = {{"K", "64"}}, .arch = Arch::sm_80});
    ASSERT_TRUE(window->close());
    ASSERT_TRUE(second->openFile(path()));
    ASSERT_TRUE(second->close());
    start();
    EXPECT_EQ(tab("tile.py").choices(),
              (Choices{.kernel = "tile", .settings = {{"K", "64"}}, .arch = Arch::sm_80}));
}

TEST_F(StoredState, AClosedTabGoesUnlessAnotherWindowHasIt) {
    open();
    window->writeState();
    const std::unique_ptr<MainWindow> second = anotherWindow();
    ASSERT_TRUE(second->tabs().closeTab(0));
    ASSERT_TRUE(second->close());
    ASSERT_TRUE(window->close());
    start();
    ASSERT_EQ(window->tabs().count(), 1);
    ASSERT_TRUE(window->tabs().closeTab(0));
    ASSERT_TRUE(window->close());
    start();
    EXPECT_EQ(window->tabs().count(), 0);
}

TEST_F(StoredState, ASecondWindowLeavesTheChoicesOfTheFirstsUnsavedText) {
    start();
    window->tabs().openText("edited.py", tileKernel);
    session().setOptions({.settings = {{"K", "128"}}});
    type(1, 1, "#");
    ASSERT_TRUE(window->document()->writeRecovery());
    window->writeState();
    ASSERT_TRUE(anotherWindow()->close());
    start();
    EXPECT_EQ(tab("edited.py").choices().settings.at("K"), "128");
}

TEST_F(StoredState, ADamagedOrLaterFileIsKeptAndNamed) {
    const QByteArray whole = sample("state-1.json");
    for (const QByteArray& bytes :
         {whole.left(900), QByteArray(whole).replace("\"version\": 1", "\"version\": 2"),
          QByteArray(R"({"version": 1, "sections": ["hosts"]})")}) {
        write(stateFile(), bytes);
        start();
        ASSERT_EQ(backups().size(), 1);
        EXPECT_THAT(notices(), HasSubstr(backups().front().toStdString()));
        ASSERT_TRUE(window->close());
        start();
        EXPECT_EQ(notices(), "");
        EXPECT_EQ(read(backups().front()), bytes);
        QFile::remove(backups().front());
    }
}

TEST_F(StoredState, AFileThatIsSpoiledLaterIsKeptToo) {
    open();
    window->writeState();
    write(stateFile(), "{\"version\": 2}");
    window->writeState();
    ASSERT_EQ(backups().size(), 1);
    EXPECT_EQ(read(backups().front()), "{\"version\": 2}");
    EXPECT_THAT(notices(), HasSubstr(".bak"));
    EXPECT_EQ(loadState(stateFolder()).state.currentFile, path());
}

TEST_F(StoredState, WhatALaterVersionAddedIsCarriedAlong) {
    write(stateFile(), R"({"version": 1, "later": 7, "preferences": {"minimap": true}})");
    open();
    window->setPreferences({.theme = ThemeMode::Light, .runOnSave = true});
    ASSERT_TRUE(window->close());
    const QJsonDocument stored = QJsonDocument::fromJson(read(stateFile()));
    EXPECT_EQ(stored["later"], 7);
    EXPECT_EQ(stored["preferences"]["minimap"], true);
    EXPECT_EQ(stored["preferences"]["run_on_save"], true);
}

TEST_F(StoredState, ACopyWithAnEmptyOrForeignLockIsRecovered) {
    placeSampleFiles();
    write(copy(), sample("recovery-sample.json"));
    for (const char* lock : {"", "garbage", "4242\nwarpglass\nanother-machine\n0123\n4567\n"}) {
        window.reset();
        write(copy() + ".lock", lock);
        start();
        EXPECT_EQ(tab("a.py").editor()->text(), unsavedText()) << lock;
    }
}

TEST_F(StoredState, ACopyThatCannotBeRecoveredIsNamedAndLeft) {
    write(copy(), sample("recovery-sample.json"));
    QLockFile held(copy() + ".lock");
    ASSERT_TRUE(held.tryLock());
    write(copy() + ".lock", "4242\nwarpglass\nanother-machine\n");
    const QString cut = stateFolder() + "/recovery/cut.json";
    write(cut, sample("recovery-sample.json").left(500));
    start();
    EXPECT_EQ(window->tabs().count(), 0);
    EXPECT_THAT(notices(), testing::AllOf(HasSubstr(copy().toStdString()), HasSubstr(cut.toStdString())));
    ASSERT_TRUE(window->close());
    EXPECT_EQ(read(copy()), sample("recovery-sample.json"));
    EXPECT_EQ(read(cut).size(), 500);
}

}  // namespace
}  // namespace warpglass::views
