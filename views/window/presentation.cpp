// The window's part of presentation mode. The program enlarges it, by starting again at another scale.
#include <QGuiApplication>
#include <QScreen>

#include <algorithm>

#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/panel/notice_bar.h"
#include "views/window/main_window.h"

namespace warpglass::views {

void MainWindow::present(const QScreen& screen, double factor) {
    isPresenting_ = true;
    // Only a window that is drawn offscreen is larger than its screen.
    if (QGuiApplication::platformName() == "offscreen") {
        resize(size() / factor);
    } else {
        setWindowState(Qt::WindowNoState);
        setGeometry(screen.geometry());
        setWindowState(Qt::WindowFullScreen);
    }
    Q_EMIT presentingChanged();
}

void MainWindow::togglePresenting() {
    if (writeAllForReopening()) {
        Q_EMIT restartWanted(!isPresenting_);
    } else {
        notice_->post(NoticeBar::Tone::Warning, tr("The window must reopen for this, and unsaved text could "
                                                   "not be copied to disk. Save your files first."));
        notice_->addChoice(tr("Dismiss"), {});
    }
    Q_EMIT presentingChanged();
}

bool MainWindow::writeAllForReopening() {
    writeState();
    return std::ranges::all_of(tabs_->documents(), &Document::writeRecovery);
}

}  // namespace warpglass::views
