// How the window brings back, and writes down, its files and its arrangement.
#include <QBoxLayout>
#include <QCryptographicHash>
#include <QFileInfo>
#include <QScreen>

#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/welcome/welcome_page.h"
#include "views/window/main_window.h"
#include "views/window/status_line.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

QString textDigest(const Document& document) {
    return QString::fromLatin1(
        QCryptographicHash::hash(document.editor()->text().toUtf8(), QCryptographicHash::Sha256).toHex());
}

OpenFile recordOf(const Document& document, bool isCurrent) {
    OpenFile file{document.path(), document.choices(), document.editor()->currentLine()};
    if (document.path().isEmpty()) {
        file.name = document.name();
        file.isCurrent = isCurrent;
        if (document.isModified()) {
            file.digest = textDigest(document);
        } else {
            file.text = document.editor()->text();
        }
    }
    return file;
}

// A kill may leave a record older than the recovery copy: then the name alone tells.
const OpenFile* findRecord(const std::vector<OpenFile>& files, const Document& recovered) {
    const QString digest = textDigest(recovered);
    const OpenFile* found = nullptr;
    for (const OpenFile& file : files) {
        if (!file.text && file.name == recovered.name() && (found == nullptr || file.digest == digest)) {
            found = &file;
        }
    }
    return found;
}

struct RestoredTabs {
    std::optional<int> current;   // the tab with no file that was on view, if one was
    std::vector<OpenFile> taken;  // without the edited texts that another window still holds
    std::vector<OpenFile> absent;
    QStringList unrecovered;
};

RestoredTabs restoreTabs(MainWindow& window, const SavedState& state) {
    EditorTabs& tabs = window.tabs();
    RestoredTabs restored;
    const auto resume = [&](int index, const OpenFile& file) {
        restored.taken.push_back(file);
        if (Document* document = tabs.documentAt(index)) {
            document->resetChoices(file.choices);
            document->editor()->goTo(file.line);
            restored.current = file.isCurrent ? index : restored.current;
        }
    };
    for (const OpenFile& file : state.files) {
        if (file.text) {
            tabs.openText(file.name, *file.text);
            resume(tabs.currentIndex(), file);
        } else if (QFileInfo::exists(file.path) && window.openFile(file.path)) {
            resume(tabs.currentIndex(), file);
        } else if (!file.path.isEmpty()) {
            restored.taken.push_back(file);
            restored.absent.push_back(file);
        }
    }
    tabs.showFile(state.currentFile);
    const int reopened = tabs.count();
    restored.unrecovered = tabs.recoverUnsaved();
    for (int index = reopened; index < tabs.count(); ++index) {
        const Document* recovered = tabs.documentAt(index);
        if (const OpenFile* file = recovered != nullptr && recovered->path().isEmpty()
                                       ? findRecord(state.files, *recovered)
                                       : nullptr) {
            resume(index, *file);
        }
    }
    return restored;
}

}  // namespace

void MainWindow::restore(const LoadedState& loaded, const std::optional<Preferences>& preferences) {
    const SavedState& state = loaded.state;
    sections_ = state.sections;
    preferences_.language = preferences.value_or(state.preferences).language;
    setPreferences(preferences.value_or(state.preferences));
    if (!restoreGeometry(state.geometry)) {
        resize(size().boundedTo(screen()->availableSize()));
    }
    workbench_->recall(section("arrangements"));
    workbench_->arrange(state.arrangement);
    RestoredTabs restoredTabs = restoreTabs(*this, state);
    if (restoredTabs.current) {
        tabs_->setCurrentIndex(*restoredTabs.current);
    }
    stored_ = state;
    stored_.files = std::move(restoredTabs.taken);
    absentFiles_ = std::move(restoredTabs.absent);
    // A recovery copy brings back the tab of a file that is gone.
    for (Document* document : tabs_->documents()) {
        resumeAbsent(document);
    }
    link_->compile();
    recentFiles_ = state.recentFiles;
    welcome_->setRecentFiles(recentFiles_);
    warnOfBackup(loaded.backup);
    warnOfAbsentFiles();
    if (!restoredTabs.unrecovered.isEmpty()) {
        addWarning(restoredTabs.unrecovered.join('\n')).addChoice(tr("Dismiss"), {});
    }
    Q_EMIT restored();
}

void MainWindow::resumeAbsent(Document* document) {
    if (const auto file = std::ranges::find(absentFiles_, document->path(), &OpenFile::path);
        file != absentFiles_.end()) {
        document->resetChoices(file->choices);
        absentFiles_.erase(file);
    }
}

// Each has a bar of its own, so that no later notice takes its place unread.
NoticeBar& MainWindow::addWarning(const QString& text) {
    auto* bar = new NoticeBar;
    bars_->addWidget(bar);
    bar->post(NoticeBar::Tone::Warning, text);
    return *bar;
}

void MainWindow::warnOfBackup(const QString& backup) {
    if (!backup.isEmpty()) {
        addWarning(
            tr("The saved tabs, hosts and breakpoints could not all be read: their file is damaged, or "
               "from a later version of warpglass. It is kept as `%1`.")
                .arg(backup))
            .addChoice(tr("Dismiss"), {});
    }
}

// They may be on a disk that is not mounted yet.
void MainWindow::warnOfAbsentFiles() {
    QStringList lines;
    for (const OpenFile& file : absentFiles_) {
        lines << tr("`%1` could not be opened again. Its tab and parameters are kept for when it is back.")
                     .arg(file.path);
    }
    if (!lines.isEmpty()) {
        NoticeBar& bar = addWarning(lines.join('\n'));
        bar.addChoice(tr("Forget"), [this] {
            absentFiles_.clear();
            stateTimer_.start();
        });
        bar.addChoice(tr("Dismiss"), {});
    }
}

SavedState MainWindow::currentState() const {
    SavedState state{.preferences = preferences_,
                     .currentFile = tabs_->pathAt(tabs_->currentIndex()),
                     .recentFiles = recentFiles_,
                     .geometry = isPresenting_ ? stored_.geometry : saveGeometry(),
                     .arrangement = workbench_->arrangement(),
                     .sections = sections_};
    if (const QJsonObject memory = workbench_->memory();
        !memory.isEmpty() || stored_.sections.contains("arrangements")) {
        state.sections["arrangements"] = memory;
    }
    for (int index = 0; index < tabs_->count(); ++index) {
        if (const Document* each = tabs_->documentAt(index); each == nullptr) {
            state.files.push_back({tabs_->pathAt(index)});
        } else {
            state.files.push_back(recordOf(*each, each == document()));
        }
    }
    std::ranges::copy_if(absentFiles_, std::back_inserter(state.files),
                         [this](const OpenFile& file) { return !session_.openFiles().contains(file.path); });
    return state;
}

void MainWindow::writeState() {
    store(currentState());
}

void MainWindow::store(const SavedState& state) {
    stateTimer_.stop();
    if (stateFolder_.isEmpty()) {
        return;
    }
    try {
        warnOfBackup(storeState(stateFolder_, stored_, state));
        stored_ = state;
    } catch (const UserError& error) {
        status_->showMessage(
            tr("The window's state was not saved. %1").arg(toText(error.diagnostic().message)), 5000);
    }
}

}  // namespace warpglass::views
