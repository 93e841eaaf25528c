// A file that only launches kernels leads on to the first of them, and offers the others.
#include <QCoreApplication>
#include <QFileInfo>
#include <QPointer>

#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

constexpr size_t mostOffered = 4;

class LauncherFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(LauncherFeature)

public:
    explicit LauncherFeature(MainWindow& window) : QObject(&window), window_(window) {
        connect(&window, &MainWindow::fileOpened, this, &LauncherFeature::follow);
        window.addBusyTest([this] { return job_.isActive(); });
    }

private:
    void follow(const QString& path) {
        const QPointer<Document> launcher = window_.document();
        if (!launcher || window_.session().isForeign()) {
            return;
        }
        const FrontEndOptions options{.folder = QFileInfo(path).path().toStdString(),
                                      .arch = window_.session().options().arch,
                                      .unsaved_modules = window_.link().unsavedModules()};
        job_.start([this, launcher, path, source = launcher->bytes(),
                    options = options](const Progress& progress) mutable {
            options.progress = progress;
            return [this, launcher, path, kernels = launched_kernels(source, options)] {
                if (!kernels.empty() && launcher && launcher == window_.document()) {
                    offer(path, kernels);
                }
            };
        });
    }

    void offer(const QString& launcher, const std::vector<LaunchedKernel>& kernels, size_t shown = 0) {
        window_.showKernel(kernels[shown], launcher);
        NoticeBar& notice = window_.notice();
        notice.post(NoticeBar::Tone::Information,
                    tr("`%1` launches `%2`, which is shown with the values that it passes.")
                        .arg(QFileInfo(launcher).fileName(), toText(kernels[shown].name)));
        for (size_t step = 1; step < std::min(kernels.size(), mostOffered + 1); ++step) {
            const size_t other = (shown + step) % kernels.size();
            notice.addChoice(
                tr("Show %1").arg(toText(kernels[other].name)), [this, launcher, kernels, other] {
                    QMetaObject::invokeMethod(
                        this, [this, launcher, kernels, other] { offer(launcher, kernels, other); },
                        Qt::QueuedConnection);
                });
        }
        notice.addChoice(tr("Dismiss"), {});
    }

    MainWindow& window_;
    BackgroundJob job_;
};

}  // namespace

void addLaunchers(MainWindow& window) {
    new LauncherFeature(window);
}

}  // namespace warpglass::views
