// Measures the IDE on one file: start-up, the time from a save to painted panels, and memory.
//
//     window_benchmark [FILE]
#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/panel/panel.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

constexpr int starts = 5;
constexpr int saves = 21;

double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) * 1e-6;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values.at(values.size() / 2);
}

// Waits for the compile in progress, and then until each panel that shows it has been painted.
class PaintWatch : public QObject {
public:
    explicit PaintWatch(MainWindow& window) : window_(window) {}

    void wait() {
        while (window_.session().isCompiling()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        for (const char* name : {"path", "layout", "code", "run"}) {
            Panel* panel = window_.workbench().panel(name);
            unpainted_.insert(panel);
            panel->installEventFilter(this);
            panel->update();
        }
        while (!unpainted_.empty()) {
            QCoreApplication::processEvents();
        }
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Paint) {
            unpainted_.erase(watched);
        }
        return false;
    }

private:
    MainWindow& window_;
    std::set<QObject*> unpainted_;
};

bool openAndPaint(MainWindow& window, const QString& path) {
    if (!window.openFile(path)) {
        return false;
    }
    window.show();
    PaintWatch(window).wait();
    return window.session().canRun();
}

// From starting a process until it says that its panels are painted.
double startUpMilliseconds(const QString& path) {
    std::vector<double> times;
    for (int round = 0; round < starts; ++round) {
        QProcess child;
        QElapsedTimer timer;
        timer.start();
        child.start(QCoreApplication::applicationFilePath(), {path, "--once"});
        ensure(child.waitForReadyRead(-1), "the window did not start");
        times.push_back(millisecondsOf(timer));
        child.waitForFinished(-1);
    }
    return median(times);
}

double peakMebibytes() {
    QFile status("/proc/self/status");
    ensure(status.open(QIODevice::ReadOnly), "/proc is missing");
    return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
}

void measure(MainWindow& window, const QString& path) {
    std::vector<double> totals;
    std::vector<double> compiles;
    for (int round = 0; round < saves; ++round) {
        ensure(QTest::qWaitFor([&window] { return !window.isBusy(); }, 120000), "the window stayed busy");
        // A line at the top moves every other line, so that no panel can keep what it had.
        window.document()->editor()->insertAt("# edit\n", 0, 0);
        QCoreApplication::processEvents();
        QElapsedTimer timer;
        timer.start();
        window.tabs().save(window.document());
        PaintWatch(window).wait();
        totals.push_back(millisecondsOf(timer));
        compiles.push_back(window.session().compileSeconds() * 1e3);
    }
    std::printf("save to painted panels  %7.1f ms  (median of %d; %.1f times the compile's own %.1f ms)\n",
                median(totals), saves, median(totals) / median(compiles), median(compiles));
    std::printf("start to painted panels %7.1f ms  (median of %d)\n", startUpMilliseconds(path), starts);
    std::printf("peak resident memory    %7.1f MiB (the window's process, without its helpers)\n",
                peakMebibytes());
}

}  // namespace
}  // namespace warpglass::views

int main(int argc, char** argv) {
    using namespace warpglass::views;
    if (qEnvironmentVariableIsEmpty("DISPLAY")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    theme().setMode(ThemeMode::Light);
    const QString original =
        QApplication::arguments().value(1, WARPGLASS_SOURCE_DIR "/resources/examples/gemm.py");
    const QTemporaryDir folder;
    const QString copy = folder.filePath("kernel.py");
    MainWindow window;
    if (!QFile::copy(original, copy) || !openAndPaint(window, copy)) {
        std::fprintf(stderr, "%s cannot be read, or does not compile.\n", qUtf8Printable(original));
        return EXIT_FAILURE;
    }
    if (QApplication::arguments().contains("--once")) {
        std::puts("painted");
        std::fflush(stdout);
    } else {
        measure(window, original);
    }
    return EXIT_SUCCESS;
}
