// Capture a Run: starts the user's own program, and only when they press the button that says so.
#include <QAction>
#include <QCoreApplication>
#include <QFileInfo>
#include <QMenu>
#include <QProcess>

#include "core/driver/recorded_run.h"
#include "core/eval/project_files.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/window/capture_dialogs.h"
#include "views/window/features.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

constexpr int keptErrorBytes = 400;
constexpr int mostNamed = 6;

class CaptureFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(CaptureFeature)

public:
    explicit CaptureFeature(MainWindow& window) : QObject(&window), window_(window) {
        QAction* action = window.menu("kernel")->addAction(tr("Capture a Run…"), this, &CaptureFeature::ask);
        action->setObjectName("capture");
        action->setEnabled(false);
        window.menu("kernel")
            ->addAction(tr("Open a Captured Kernel…"), this, &CaptureFeature::choose)
            ->setObjectName("capture.open");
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
        if (const std::optional<CaptureRequest> request = askForProgram(&window_, folder, request_)) {
            request_ = *request;
            start(folder);
        }
    }

    void choose() {
        if (const QString path = chooseCapturedKernel(&window_, recorded_calls_in(usual_calls_folder()));
            !path.isEmpty()) {
            window_.openFile(path);
        }
    }

    void start(const QString& folder) {
        try {
            recording_.emplace("", request_.keepsTensors);
        } catch (const UserError& error) {
            tell(NoticeBar::Tone::Error, toText(error.diagnostic().message));
            return;
        }
        QStringList words;
        for (const std::string& word : recording_.value().around({})) {
            words << toText(word);
        }
        errors_.clear();
        program_.setWorkingDirectory(folder);
        program_.start(words.front(), words.mid(1) + QProcess::splitCommand(request_.command));
        window_.notice().post(NoticeBar::Tone::Information, tr("`%1` is running.").arg(request_.command));
        window_.notice().addChoice(tr("Stop"), [this] { program_.terminate(); });
    }

    void conclude(int status) {
        QStringList names;
        for (const RecordedKernel& kernel : recording_.value().kernels()) {
            names << '`' + toText(kernel.kernel) + '`';
        }
        const std::vector<RecordedCall> calls = recording_.value().calls();
        if (names.isEmpty() && calls.empty()) {
            const QString lastError = QString::fromUtf8(errors_).trimmed().section('\n', -1);
            tell(NoticeBar::Tone::Error, (toText(nothing_recorded(status)) + '\n' + lastError).trimmed());
            return;
        }
        QStringList said;
        if (!names.isEmpty()) {
            said << tr("Values were recorded for %1.").arg(names.join(", "));
        }
        QStringList kept;
        QStringList files;
        for (const RecordedCall& call : calls) {
            for (size_t index = 0; index < call.launches.size(); ++index) {
                kept << '`' + toText(call.name) + '`';
                files << toText(call.ptx_file(index));
            }
        }
        kept.removeDuplicates();
        if (kept.size() > mostNamed) {
            kept = kept.first(mostNamed) << "…";
        }
        if (!kept.isEmpty()) {
            said << tr("The PTX and launch were kept for %1.").arg(kept.join(", "));
        }
        const auto lost =
            std::ranges::find_if(calls, [](const auto& call) { return call.failure.has_value(); });
        if (lost != calls.end()) {
            said << toText(why_not_kept(*lost)).section('\n', 0, 0);
        }
        window_.notice().post(lost != calls.end() ? NoticeBar::Tone::Warning : NoticeBar::Tone::Information,
                              said.join(' '));
        if (files.size() == 1) {
            window_.notice().addChoice(tr("Open the PTX"),
                                       [this, files] { window_.openFile(files.front()); });
        } else if (!calls.empty()) {
            window_.notice().addChoice(tr("Open a Captured Kernel…"), [this] { choose(); });
        }
        window_.notice().addChoice(tr("Dismiss"), {});
        window_.link().compile();
    }

    void tell(NoticeBar::Tone tone, const QString& text) {
        window_.notice().post(tone, text);
        window_.notice().addChoice(tr("Dismiss"), {});
    }

    MainWindow& window_;
    CaptureRequest request_{.command = "python3 "};
    std::optional<Recording> recording_;
    QByteArray errors_;
    QProcess program_;
};

}  // namespace

void addCapture(MainWindow& window) {
    new CaptureFeature(window);
}

}  // namespace warpglass::views
