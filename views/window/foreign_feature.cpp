// The launch of a PTX or CUDA file, and a word on what its editor shows.
#include <QAction>
#include <QCoreApplication>
#include <QFileInfo>
#include <QMenu>

#include "core/driver/foreign.h"
#include "views/code/launch_dialog.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

class ForeignFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(ForeignFeature)

public:
    explicit ForeignFeature(MainWindow& window)
        : QObject(&window),
          window_(window),
          action_(window.menu("kernel")->addAction(tr("Edit the Launch…"), this, &ForeignFeature::edit)) {
        action_->setObjectName("launch");
        action_->setEnabled(false);
        connect(&window.session(), &Session::compiled, this, &ForeignFeature::follow);
    }

private:
    std::shared_ptr<const Foreign> foreign() const {
        const ReportPtr& latest = window_.session().latest();
        return latest && window_.document() != nullptr ? latest->foreign : nullptr;
    }

    void follow() {
        const std::shared_ptr<const Foreign> kernel = foreign();
        action_->setEnabled(kernel != nullptr);
        if (!kernel) {
            return;
        }
        NoticeBar& notice = *window_.document()->notice();
        const QString needsLaunch =
            tr("The kernel needs a launch, which gives its grid, tensors and arguments.");
        const auto editLater = [this] {
            QMetaObject::invokeMethod(this, &ForeignFeature::edit, Qt::QueuedConnection);
        };
        if (!notice.isHidden() && notice.text() != needsLaunch) {
            return;
        }
        if (!kernel->draft_launch.empty()) {
            notice.post(NoticeBar::Tone::Warning, needsLaunch);
            notice.addChoice(tr("Write a Launch…"), editLater);
        } else if (window_.document()->isPtx()) {
            notice.post(NoticeBar::Tone::Information,
                        toText(kernel->source_path) == window_.document()->path()
                            ? tr("PTX is read-only here.")
                            : tr("The PTX was made from `%1`, which is shown read-only.")
                                  .arg(QFileInfo(toText(kernel->source_path)).fileName()));
        } else {
            notice.hide();
        }
    }

    void edit() {
        if (const std::shared_ptr<const Foreign> kernel = foreign()) {
            editLaunch(&window_, toText(kernel->launch_path), toText(kernel->draft_launch));
            window_.link().compile();
        }
    }

    MainWindow& window_;
    QAction* action_;
};

}  // namespace

void addForeignKernels(MainWindow& window) {
    new ForeignFeature(window);
}

}  // namespace warpglass::views
