// File > Export Kernel: the compiled kernel as a file that needs no warpglass.
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>

#include "core/export/export.h"
#include "views/document/document.h"
#include "views/document/editor_tabs.h"
#include "views/document/source_file.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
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
        update();
    }

private:
    void add(const QString& title, const char* name, ExportForm form) {
        QAction* action = menu_->addAction(title);
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, [this, form] { exportAs(form); });
    }

    void update() {
        const Session& session = window_.session();
        for (QAction* action : menu_->actions()) {
            action->setEnabled(window_.document() != nullptr && session.canRun() && !session.isCompiling());
        }
    }

    QString choosePath(const Report& report, ExportForm form) const {
        const QString suffix = toText(suffix_of(form));
        const QDir folder = QFileInfo(window_.document()->path()).dir();
        QFileDialog dialog(&window_, tr("Export the Kernel"),
                           folder.filePath(toText(report.kernel) + "_exported" + suffix), '*' + suffix);
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(suffix);
        return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
    }

    bool isOpen(const QString& path) const {
        for (int tab = 0; tab < window_.tabs().count() && QFileInfo::exists(path); ++tab) {
            if (QFileInfo(window_.tabs().pathAt(tab)) == QFileInfo(path)) {
                return true;
            }
        }
        return false;
    }

    void post(NoticeBar::Tone tone, const QString& text) const {
        window_.notice().post(tone, text);
        window_.notice().addChoice(tr("Dismiss"), [] {});
    }

    void exportAs(ExportForm form) {
        const ReportPtr report = window_.session().latest();
        ExportedKernel exported;
        try {
            exported = export_kernel(*report, form);
        } catch (const UserError& error) {
            post(NoticeBar::Tone::Error, toText(error.diagnostic().message));
            return;
        }
        const QString path = choosePath(*report, form);
        if (path.isEmpty()) {
            return;
        }
        if (isOpen(path)) {
            post(NoticeBar::Tone::Error,
                 tr("`%1` is open in a tab. Close it first, or choose another name.").arg(path));
            return;
        }
        try {
            writeFile(path, QByteArray::fromStdString(exported.text));
        } catch (const UserError& error) {
            post(NoticeBar::Tone::Error, toText(error.diagnostic().message));
            return;
        }
        const QString done =
            tr("Wrote `%1`, for %2. Call `%3`.")
                .arg(QFileInfo(path).fileName(), toText(name_of(report->arch)), toText(exported.function));
        const bool isBehind = window_.document() != nullptr && window_.document()->isModified();
        post(NoticeBar::Tone::Information,
             isBehind
                 ? done + ' ' + tr("It is the kernel as last compiled, and the text has unsaved changes.")
                 : done);
    }

    MainWindow& window_;
    QMenu* menu_;
};

}  // namespace

void addExports(MainWindow& window) {
    new Exports(window);
}

}  // namespace warpglass::views
