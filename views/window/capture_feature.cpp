// Capture a Run: starts the user's own program, and only when they press the button that says so.
#include <QAction>
#include <QCoreApplication>
#include <QFileInfo>
#include <QInputDialog>
#include <QMenu>
#include <QProcess>

#include "core/driver/recorded_run.h"
#include "core/eval/project_files.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

constexpr int keptErrorBytes = 400;

class CaptureFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(CaptureFeature)

public:
    explicit CaptureFeature(MainWindow& window) : QObject(&window), window_(window) {
        QAction* action =
            window.menu("kernel")->addAction(tr("Capture Values from a Run…"), this, &CaptureFeature::ask);
        action->setObjectName("capture");
        action->setEnabled(false);
        const auto enable = [this, action] {
            action->setEnabled(window_.document() != nullptr && !window_.document()->path().isEmpty() &&
                               program_.state() == QProcess::NotRunning);
        };
        connect(&window, &MainWindow::documentChanged, action, enable);
        connect(&program_, &QProcess::stateChanged, action, enable);
        program_.setStandardInputFile(QProcess::nullDevice());
        program_.setStandardOutputFile(QProcess::nullDevice());
        connect(&program_, &QProcess::readyReadStandardError, this,
                [this] { errors_ = (errors_ + program_.readAllStandardError()).right(keptErrorBytes); });
        connect(&program_, &QProcess::finished, this, &CaptureFeature::conclude);
        connect(&window, &MainWindow::ending, this, [this] { program_.disconnect(); });
        window.addBusyTest([this] { return program_.state() != QProcess::NotRunning; });
    }

private:
    void ask() {
        const QString own = QFileInfo(window_.document()->path()).path();
        const QString root = toText(project_root_of(own.toStdString()));
        const QString folder = root.isEmpty() ? own : root;
        QInputDialog dialog(&window_);
        dialog.setWindowTitle(tr("Capture Values from a Run"));
        dialog.setLabelText(toHtml(tr("This runs your program in `%1`. The values that it gives each "
                                      "TileLang kernel then serve here.")
                                       .arg(folder)));
        dialog.setTextValue(command_);
        dialog.setOkButtonText(tr("Run This Program"));
        if (dialog.exec() == QDialog::Accepted && !dialog.textValue().trimmed().isEmpty()) {
            command_ = dialog.textValue();
            start(folder);
        }
    }

    void start(const QString& folder) {
        try {
            recording_.emplace();
        } catch (const UserError& error) {
            tell(NoticeBar::Tone::Error, toText(error.diagnostic().message));
            return;
        }
        QStringList words;
        for (const std::string& word : Recording::around({})) {
            words << toText(word);
        }
        errors_.clear();
        program_.setWorkingDirectory(folder);
        program_.start(words.front(), words.mid(1) + QProcess::splitCommand(command_));
        window_.notice().post(NoticeBar::Tone::Information, tr("`%1` is running.").arg(command_));
        window_.notice().addChoice(tr("Stop"), [this] { program_.terminate(); });
    }

    void conclude(int status) {
        QStringList names;
        for (const RecordedKernel& kernel : recording_.value().kernels()) {
            names << '`' + toText(kernel.kernel) + '`';
        }
        if (names.isEmpty()) {
            const QString lastError = QString::fromUtf8(errors_).trimmed().section('\n', -1);
            tell(NoticeBar::Tone::Error, (toText(nothing_recorded(status)) + '\n' + lastError).trimmed());
            return;
        }
        tell(NoticeBar::Tone::Information, tr("Values were recorded for %1.").arg(names.join(", ")));
        window_.link().compile();
    }

    void tell(NoticeBar::Tone tone, const QString& text) {
        window_.notice().post(tone, text);
        window_.notice().addChoice(tr("Dismiss"), {});
    }

    MainWindow& window_;
    QString command_ = "python3 ";
    std::optional<Recording> recording_;
    QByteArray errors_;
    QProcess program_;
};

}  // namespace

void addCapture(MainWindow& window) {
    new CaptureFeature(window);
}

}  // namespace warpglass::views
