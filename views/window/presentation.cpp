// Presentation mode. It raises Qt's scale factor, so every font, icon, margin and painted view grows alike
// and stays sharp, and no widget needs to know.
#include <dlfcn.h>

#include <QApplication>
#include <QScreen>

#include <algorithm>
#include <cmath>
#include <utility>

#include "views/panel/notice_bar.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

// The least room in which the window is comfortable.
constexpr QSizeF comfortableSize(1280, 720);

using SetFactor = void (*)(qreal);

// QHighDpiScaling::setGlobalFactor, which is what QT_SCALE_FACTOR calls. Qt has no public way to change the
// factor while it runs, and looking this one up spares the build Qt's private headers.
SetFactor findSetFactor() {
    return reinterpret_cast<SetFactor>(dlsym(RTLD_DEFAULT, "_ZN15QHighDpiScaling15setGlobalFactorEd"));
}

void enlargeBy(double factor) {
    const double usual = qEnvironmentVariable("QT_SCALE_FACTOR").toDouble();
    // Qt warns if any window exists, even a closed menu's. Those take the new factor when they next open.
    const QtMessageHandler handler =
        qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    findSetFactor()((usual > 0 ? usual : 1) * factor);
    qInstallMessageHandler(handler);
}

// In quarters, which keep lines crisp.
double factorFor(const QSize& room) {
    const double fits =
        std::min(room.width() / comfortableSize.width(), room.height() / comfortableSize.height());
    return std::clamp(std::floor(fits * 4) / 4, 1.25, 3.0);
}

}  // namespace

void MainWindow::setPresenting(bool presenting) {
    if (presenting == isPresenting()) {
        return;
    }
    if (findSetFactor() == nullptr) {
        notice_->post(NoticeBar::Tone::Information, tr("This version of Qt cannot be enlarged while it runs. "
                                                       "Start warpglass with `QT_SCALE_FACTOR=1.5`."));
        notice_->addChoice(tr("Dismiss"), {});
        Q_EMIT presentingChanged();
        return;
    }
    QScreen* const shownOn = screen();
    QWidget* const focused = focusWidget();
    // Only a window that is drawn offscreen is larger than its screen.
    const bool fillsScreen = QGuiApplication::platformName() != "offscreen";
    const QSize room = fillsScreen ? shownOn->size() : size();
    const std::optional<Placing> before = std::exchange(beforePresenting_, std::nullopt);
    if (presenting) {
        beforePresenting_ = Placing{saveGeometry(), normalGeometry(), windowState()};
    }
    const bool wasShown = isVisible();
    hide();
    destroy();
    enlargeBy(presenting ? factorFor(room) : 1);
    setWindowState(Qt::WindowNoState);
    if (before) {
        setGeometry(before->rectangle);
        setWindowState(before->state);
    } else if (fillsScreen) {
        setGeometry(shownOn->geometry());
        setWindowState(Qt::WindowFullScreen);
    } else {
        resize(room / factorFor(room));
    }
    setVisible(wasShown);
    activateWindow();
    if (focused != nullptr) {
        focused->setFocus();
    }
    Q_EMIT presentingChanged();
}

}  // namespace warpglass::views
