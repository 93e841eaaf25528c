#include <QCoreApplication>
#include <QDesktopServices>
#include <QDir>
#include <QFileInfo>
#include <QLocale>
#include <QMenu>
#include <QUrl>

#include "core/driver/open_values.h"
#include "core/share/page.h"
#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/panel/notice_bar.h"
#include "views/panel/result_files.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/theme/icons.h"
#include "views/window/features.h"
#include "views/window/language.h"
#include "views/window/main_window.h"

namespace warpglass::views {
namespace {

class SharingFeature : public QObject {
    Q_DECLARE_TR_FUNCTIONS(SharingFeature)

public:
    explicit SharingFeature(MainWindow& window)
        : QObject(&window), window_(window), session_(window.session()) {
        auto* action = new QAction(icon("export"), tr("Share as a &Web Page…"), this);
        action->setObjectName("share");
        action->setEnabled(false);
        QMenu* menu = window.menu("file");
        // It joins the commands that save, which end at the second separator.
        QList<QAction*> separators = menu->actions();
        separators.removeIf([](const QAction* each) { return !each->isSeparator(); });
        menu->insertAction(separators.value(1), action);
        connect(action, &QAction::triggered, this, &SharingFeature::chooseFile);
        connect(&window, &MainWindow::documentChanged, action, [this, action] {
            action->setEnabled(window_.document() != nullptr && !session_.isForeign());
        });
        connect(&job_, &BackgroundJob::failed, this, &SharingFeature::complain);
        window.addBusyTest([this] { return job_.isActive(); });
    }

private:
    void chooseFile() {
        const Document& document = *window_.document();
        const QDir folder = document.path().isEmpty() ? QDir::home() : QFileInfo(document.path()).dir();
        const QString suggestion = folder.filePath(QFileInfo(document.name()).completeBaseName() + ".html");
        try {
            const QString path = chooseResultFile(&window_, session_, tr("Share as a Web Page"), suggestion);
            if (!path.isEmpty()) {
                share(path);
            }
        } catch (const UserError& error) {
            complain(toText(error.diagnostic().message));
        }
    }

    // The page is of the text in the editor, saved or not. It has the last run if that is of the same code,
    // and otherwise one on the simulator: sharing never starts a kernel on a GPU.
    void share(const QString& path) {
        window_.link().refresh();
        const Document& document = *window_.document();
        share::PageOptions page{
            .file_name = document.name().toStdString(),
            .language = languageCode().toStdString(),
            .translate = [](const std::string& id) { return toText(Message{.id = id}).toStdString(); }};
        job_.start([this, path, page, source = document.bytes(), options = session_.options(),
                    last = session_.lastRun(),
                    inputs = session_.runOptions()](const Progress& progress) mutable {
            page.progress = options.progress = progress;
            Report report = compile(source, options);
            assume_launch_values(report, Severity::note);
            const bool isSame = last.run && last.report->cuda.text == report.cuda.text &&
                                last.report->text == report.text &&
                                last.report->scalar_values == report.scalar_values;
            if (!isSame) {
                const RunOptions simulated{
                    .on = Place::sim, .inputs = inputs.inputs, .seed = inputs.seed, .progress = progress};
                last.run = report.ok() ? std::make_shared<RunReport>(run_kernel(report, simulated)) : nullptr;
            }
            return [this, path, text = share::page_of(report, last.run.get(), page)] { save(path, text); };
        });
        window_.notice().post(NoticeBar::Tone::Information, tr("Making the page…"));
        window_.notice().addChoice(tr("Stop"), [this] { job_.cancel(); });
    }

    QString languageCode() const {
        const QString& chosen = window_.preferences().language;
        const QString wanted = chosen.isEmpty() ? QLocale().name() : chosen;
        for (const SpokenLanguage& language : allLanguages()) {
            if (language.code.left(2) == wanted.left(2)) {
                return QString(language.code).replace('_', '-');
            }
        }
        return "en";
    }

    void save(const QString& path, const std::string& text) {
        try {
            writeFile(path, QByteArray::fromStdString(text));
        } catch (const UserError& error) {
            complain(toText(error.diagnostic().message));
            return;
        }
        NoticeBar& notice = window_.notice();
        notice.post(NoticeBar::Tone::Information,
                    tr("Wrote `%1` (%2).").arg(path, bytesText(std::ssize(text))));
        notice.addChoice(tr("Open in the Browser"),
                         [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); });
        notice.addChoice(tr("Dismiss"), {});
    }

    void complain(const QString& reason) {
        window_.notice().post(NoticeBar::Tone::Error, tr("The page was not written. %1").arg(reason));
        window_.notice().addChoice(tr("Dismiss"), {});
    }

    MainWindow& window_;
    Session& session_;
    BackgroundJob job_;
};

}  // namespace

void addSharing(MainWindow& window) {
    new SharingFeature(window);
}

}  // namespace warpglass::views
