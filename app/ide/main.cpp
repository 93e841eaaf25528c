// warpglass: the IDE.
#include <QApplication>
#include <QFileInfo>
#include <QStandardPaths>

#include <clocale>
#include <cstdio>

#include "app/ide/arguments.h"
#include "app/ide/projection.h"
#include "app/ide/screenshot.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/lessons/lesson_output.h"
#include "views/panel/notice_bar.h"
#include "views/window/language.h"
#include "views/window/lesson_feature.h"
#include "views/window/main_window.h"

namespace warpglass::ide {
namespace {

using views::MainWindow;

constexpr int usageStatus = 2;
constexpr int missingStatus = 3;
constexpr int reopenStatus = -1;

// Returns whether all of the files were opened.
bool start(MainWindow& window, const Arguments& arguments, const std::optional<Projection>& projection) {
    RunOptions runOptions = window.session().runOptions();
    runOptions.on = arguments.on;
    runOptions.via = arguments.via;
    window.session().setRunOptions(runOptions);
    if (arguments.size) {
        window.resize(*arguments.size);
    }
    bool opened = true;
    for (const QString& file : arguments.files) {
        opened = window.openFile(file) && opened;
    }
    if (opened && window.document() != nullptr && arguments.choices != views::Choices()) {
        window.document()->resetChoices(arguments.choices);
        window.link().compile();
    }
    auto* lessons = window.findChild<views::LessonFeature*>();
    for (const QString& folder : arguments.lessonFolders) {
        lessons->addFolder(folder);
    }
    if (projection) {
        window.present(projection->screen(), projection->factor);
    }
    window.show();
    if (!arguments.lesson.isEmpty()) {
        lessons->open(arguments.lesson, arguments.lessonStep);
    }
    window.findMachine();
    return opened;
}

QString stateFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation);
}

// For where the window would open.
Projection firstProjection(const Arguments& arguments) {
    QWidget standIn;
    standIn.resize(MainWindow::usualSize);
    if (arguments.screenshot.isEmpty()) {
        standIn.restoreGeometry(views::loadState(stateFolder()).state.geometry);
    }
    standIn.resize(arguments.size.value_or(standIn.size()));
    return projectionFor(standIn);
}

int takeScreenshot(const Arguments& arguments, const std::optional<Projection>& projection) {
    views::installLanguage(arguments.language.value_or("en"));
    views::theme().setMode(arguments.theme.value_or(views::ThemeMode::Light));
    MainWindow window;
    if (!start(window, arguments, projection)) {
        refuse(Code::usage, {}, verbatim(window.notice().text().toStdString()));
    }
    saveScreenshot(window, arguments);
    return 0;
}

// A change of language or of size closes the window. The next opens from the state and the recovery copies.
int showWindow(Arguments& arguments, const std::optional<Projection>& projection,
               std::optional<Restart>& next) {
    const QString folder = stateFolder();
    const views::LoadedState loaded = views::loadState(folder);
    views::Preferences preferences = loaded.state.preferences;
    preferences.theme = arguments.theme.value_or(preferences.theme);
    preferences.language = arguments.language.value_or(preferences.language);
    views::installLanguage(preferences.language);
    views::theme().setMode(preferences.theme);

    MainWindow window(folder);
    window.restore(loaded, preferences);
    start(window, arguments, projection);
    arguments = {.on = arguments.on, .via = arguments.via, .lastingWords = arguments.lastingWords};
    QObject::connect(&window, &MainWindow::languageChanged, &window, [&window] {
        // Where a text cannot be copied to disk, the language waits for the next start.
        if (window.writeAllForReopening()) {
            QApplication::exit(reopenStatus);
        }
    });
    QObject::connect(&window, &MainWindow::restartWanted, &window, [&](bool presenting) {
        next = {arguments.lastingWords, presenting ? std::optional(projectionFor(window)) : std::nullopt};
        QApplication::exit();
    });
    return QApplication::exec();
}

int checkLessons(const QString& folder) {
    bool isSound = true;
    for (const views::LessonEntry& entry : views::readLessons(folder)) {
        const QStringList faults = views::lessonFaults(entry);
        isSound = isSound && faults.isEmpty();
        std::puts(qUtf8Printable(faults.isEmpty() ? entry.folder + ": ok" : faults.join('\n')));
    }
    return isSound ? 0 : 1;
}

int exportLesson(const Arguments& arguments) {
    QStringList folders = QStringList{views::bundledLessons} + arguments.lessonFolders;
    if (const QString own = stateFolder() + "/lessons"; QFileInfo::exists(own)) {
        folders << own;
    }
    const QString language = arguments.language.value_or("en");
    views::installLanguage(language);
    views::saveLessonPage(views::findLesson(folders, arguments.lesson), language.toStdString(),
                          arguments.lessonPage);
    return 0;
}

// Qt would abort where it finds no display.
void choosePlatform(const Arguments& arguments) {
    if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return;
    }
    if (!arguments.screenshot.isEmpty()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    } else if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        refuse(Code::missing_tool, {},
               verbatim(
                   "There is no display. Use warpglass-cli, or add --screenshot OUT.png to see the window."));
    }
}

// With no desktop, Qt remarks on the lack of one at each step.
void reportQtMessage(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
    if (!message.startsWith("This plugin does not support") && !message.contains("XDG_RUNTIME_DIR")) {
        std::fprintf(stderr, "%s\n", qUtf8Printable(message));
    }
}

// Qt's Markdown reader needs fonts, so these commands need a platform, though they show nothing.
int runLessonCommand(int argc, char** argv, const Arguments& arguments) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler(reportQtMessage);
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    return arguments.checkedLessons.isEmpty() ? exportLesson(arguments)
                                              : checkLessons(arguments.checkedLessons);
}

int runProgram(int argc, char** argv) {
    QStringList words;
    for (int index = 0; index < argc; ++index) {
        words << QString::fromLocal8Bit(argv[index]);
    }
    Arguments arguments = parseArguments(words);
    QCoreApplication::setApplicationName("warpglass");
    QGuiApplication::setDesktopFileName("warpglass");
    QCoreApplication::setApplicationVersion(WARPGLASS_VERSION);
    if (arguments.asksForHelp || arguments.asksForVersion) {
        const QCoreApplication application(argc, argv);
        std::fputs(arguments.asksForHelp ? qUtf8Printable(helpText()) : "warpglass " WARPGLASS_VERSION "\n",
                   stdout);
        return 0;
    }
    if (!arguments.checkedLessons.isEmpty() || !arguments.lessonPage.isEmpty()) {
        return runLessonCommand(argc, argv, arguments);
    }
    choosePlatform(arguments);
    if (!arguments.screenshot.isEmpty()) {
        qInstallMessageHandler(reportQtMessage);
    }
    const std::optional<Projection> projection = takeProjection();
    const std::unique_ptr<QApplication> application = makeApplication(argc, argv, projection);
    // Qt takes the user's locale for the C library too, where a decimal comma would spoil the compiler's
    // numbers.
    std::setlocale(LC_NUMERIC, "C");
    if (arguments.presents && !projection) {
        restart({words.mid(1), firstProjection(arguments)});
    }
    if (!arguments.screenshot.isEmpty()) {
        return takeScreenshot(arguments, projection);
    }
    std::optional<Restart> next;
    int status = reopenStatus;
    while (status == reopenStatus) {
        status = showWindow(arguments, projection, next);
    }
    if (next) {
        restart(*next);
    }
    return status;
}

}  // namespace
}  // namespace warpglass::ide

int main(int argc, char** argv) {
    using namespace warpglass;
    try {
        return ide::runProgram(argc, argv);
    } catch (const UserError& error) {
        std::fprintf(stderr, "warpglass: %s\n", error.what());
        return error.diagnostic().code == Code::missing_tool ? ide::missingStatus : ide::usageStatus;
    }
}
