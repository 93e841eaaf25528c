// The `warpglass` program itself, and its languages.
#include <QDir>
#include <QMenuBar>
#include <QProcess>

#include "core/eval/builtin_table.h"
#include "tests/views/window/window_fixture.h"
#include "views/editor/line_notes.h"
#include "views/session/text.h"
#include "views/window/language.h"

namespace warpglass::views {
namespace {

class Program : public WindowTest {
protected:
    // On a host with no display and no fonts.
    int run(const QStringList& arguments) {
        write(path(), tileKernel);
        write(folder + "/fonts.conf", "<fontconfig/>");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"}) {
            environment.remove(name);
        }
        environment.insert("FONTCONFIG_FILE", folder + "/fonts.conf");
        environment.insert("XDG_DATA_HOME", stateFolder());
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(QCoreApplication::applicationDirPath() + "/warpglass", arguments);
        process.waitForFinished(-1);
        complaint = process.readAllStandardError().toStdString();
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

    std::string complaint;
};

TEST_F(Program, TakesAScreenshotAndLeavesTheSavedStateAlone) {
    const QString out = folder + "/out.png";
    ASSERT_EQ(run({path(), "--set", "K=64", "--on", "sim", "--theme", "dark", "--size", "1280x720",
                   "--screenshot", out}),
              0)
        << complaint;
    const QImage picture(out);
    ASSERT_EQ(picture.size(), QSize(1280, 720));
    EXPECT_LT(picture.pixelColor(640, 3).lightness(), 64);
    EXPECT_FALSE(QDir(stateFolder()).exists());
}

TEST_F(Program, PresentsASmallerWindowAtALargerScale) {
    const QString out = folder + "/out.png";
    ASSERT_EQ(run({"--size", "2560x1440", "--screenshot", out}), 0) << complaint;
    const QImage usual(out);
    ASSERT_EQ(run({"--present", "--size", "2560x1440", "--screenshot", out}), 0) << complaint;
    const QImage presented(out);
    EXPECT_EQ(presented.size(), usual.size());
    // The first colour along the left edge is the menu bar's.
    const auto barHeight = [](const QImage& picture) {
        int y = 0;
        while (y < picture.height() && picture.pixel(0, y) == picture.pixel(0, 0)) {
            ++y;
        }
        return y;
    };
    EXPECT_NEAR(barHeight(presented), 2 * barHeight(usual), 4);
}

TEST_F(Program, AScreenshotReplacesOnlyAPicture) {
    EXPECT_EQ(run({"--screenshot", path()}), 2);
    EXPECT_THAT(complaint, testing::HasSubstr("not a picture"));
    EXPECT_EQ(read(path()), tileKernel);
    const QString out = folder + "/out.png";
    ASSERT_TRUE(QImage(1, 1, QImage::Format_RGB32).save(out));
    EXPECT_EQ(run({"--screenshot", out}), 0);
    EXPECT_GT(QImage(out).width(), 1);
}

TEST_F(Program, SaysWhatIsWrongWithItsArguments) {
    EXPECT_EQ(run({"--arch", "sm_1"}), 2);
    EXPECT_THAT(complaint, testing::HasSubstr("sm_90a"));
    EXPECT_EQ(run({folder + "/absent.py", "--screenshot", folder + "/out.png"}), 2);
    EXPECT_THAT(complaint, testing::HasSubstr("absent.py"));
    EXPECT_EQ(run({"--screenshot", folder + "/absent/out.png"}), 2);
    EXPECT_EQ(run({path()}), 3);
    EXPECT_THAT(complaint, testing::HasSubstr("no display"));
    EXPECT_EQ(run({"--help"}), 0);
}

TEST_F(Program, SpeaksChineseInItsMenusAndItsDiagnostics) {
    installLanguage("zh_CN");
    open(QByteArray(tileKernel).replace("K=32", "K=8"));
    const QString menu = window->menuBar()->actions().front()->text();
    const QString message = toText(session().diagnostics().at(0).message);
    installLanguage("en");
    EXPECT_EQ(menu, "文件(&F)");
    EXPECT_TRUE(message.contains(QRegularExpression(R"(\p{Han})"))) << message.toStdString();
    EXPECT_TRUE(message.contains("`K`"));
}

TEST_F(Program, DescribesEveryBuiltinInChinese) {
    installLanguage("zh_CN");
    for (const BuiltinEntry& entry : all_builtins()) {
        EXPECT_TRUE(describeBuiltin(toText(entry.name)).contains(QRegularExpression(R"(\p{Han})")))
            << entry.name;
    }
    installLanguage("en");
}

}  // namespace
}  // namespace warpglass::views
