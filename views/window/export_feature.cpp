// File > Export Kernel: the compiled kernel as a file that needs no warpglass.
#include <QDir>
#include <QFileInfo>
#include <QMenu>

#include <optional>
#include <utility>

#include "core/export/export.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/panel/notice_bar.h"
#include "views/panel/result_files.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/theme/icons.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

class Exports : public QObject {
    Q_DECLARE_TR_FUNCTIONS(Exports)

public:
    explicit Exports(MainWindow& window) : QObject(&window), window_(window) {
        QMenu* file = window.menu("file");
        menu_ = new QMenu(tr("&Export Kernel"), file);
        menu_->setIcon(icon("export"));
        add(tr("As &CUDA with a Launcher…"), "export.cu", ExportForm::cu);
        add(tr("As a &PyTorch Module…"), "export.python", ExportForm::python);
        // The second group of the menu is that of Save.
        const QList<QAction*> entries = file->actions();
        QList<QAction*> separators = entries;
        separators.removeIf([](const QAction* entry) { return !entry->isSeparator(); });
        file->insertMenu(separators.value(1), menu_);
        connect(&window.session(), &Session::compiled, this, &Exports::update);
        connect(&window.session(), &Session::compileStarted, this, &Exports::update);
        connect(&window, &MainWindow::documentChanged, this, &Exports::update);
        // Queued, so that no dialog opens before the panels have seen the compile.
        connect(&window.session(), &Session::compiled, this, &Exports::exportWanted, Qt::QueuedConnection);
        connect(&window, &MainWindow::documentChanged, this, [this] { wanted_.reset(); });
        update();
    }

private:
    void add(const QString& title, const char* name, ExportForm form) {
        QAction* action = menu_->addAction(title);
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, [this, form] { request(form); });
    }

    void update() {
        const Session& session = window_.session();
        for (QAction* action : menu_->actions()) {
            action->setEnabled(window_.document() != nullptr && session.canRun() && !session.isForeign() &&
                               !session.isCompiling());
        }
    }

    void post(NoticeBar::Tone tone, const QString& text) const {
        window_.notice().post(tone, text);
        window_.notice().addChoice(tr("Dismiss"), [] {});
    }

    // What is exported is the text in the tabs, so it may have to be compiled first.
    void request(ExportForm form) {
        window_.link().refresh();
        wanted_ = form;
        exportWanted();
    }

    void exportWanted() {
        if (!wanted_ || window_.session().isCompiling()) {
            return;
        }
        const ExportForm form = std::exchange(wanted_, {}).value();
        if (!window_.session().canRun()) {
            post(NoticeBar::Tone::Error, tr("Nothing was exported: the kernel no longer compiles."));
            return;
        }
        try {
            exportAs(form);
        } catch (const UserError& error) {
            post(NoticeBar::Tone::Error,
                 tr("Nothing was exported. %1").arg(toText(error.diagnostic().message)));
        }
    }

    void exportAs(ExportForm form) {
        const ReportPtr report = window_.session().latest();
        const bool isUnsaved = window_.document()->isModified() || !are_current(report->modules, {});
        const ExportedKernel exported = export_kernel(*report, form);
        const QDir folder = QFileInfo(window_.document()->path()).dir();
        const QString path =
            chooseResultFile(&window_, window_.session(), tr("Export the Kernel"),
                             folder.filePath(toText(report->kernel) + "_exported" + toText(suffix_of(form))));
        if (path.isEmpty()) {
            return;
        }
        writeFile(path, QByteArray::fromStdString(exported.text));
        const QString done =
            tr("Wrote `%1`, for %2. Call `%3`.")
                .arg(QFileInfo(path).fileName(), toText(name_of(report->arch)), toText(exported.function));
        post(NoticeBar::Tone::Information,
             isUnsaved ? done + ' ' + tr("It includes your unsaved changes.") : done);
    }

    MainWindow& window_;
    QMenu* menu_;
    std::optional<ExportForm> wanted_;
};

}  // namespace

void addExports(MainWindow& window) {
    new Exports(window);
}

}  // namespace warpglass::views
