// How the window brings back, and writes down, its files and its arrangement.
#include <QCryptographicHash>
#include <QFileInfo>
#include <QScreen>

#include "views/document/document.h"
#include "views/document/editor_link.h"
#include "views/document/editor_tabs.h"
#include "views/editor/annotated_edit.h"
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

// Returns the index of the tab with no file that was on view, if one was.
std::optional<int> restoreTabs(MainWindow& window, const SavedState& state) {
    EditorTabs& tabs = window.tabs();
    std::optional<int> current;
    const auto resume = [&](int index, const OpenFile& file) {
        if (Document* document = tabs.documentAt(index)) {
            document->resetChoices(file.choices);
            document->editor()->goTo(file.line);
            current = file.isCurrent ? index : current;
        }
    };
    for (const OpenFile& file : state.files) {
        if (file.text) {
            tabs.openText(file.name, *file.text);
            resume(tabs.currentIndex(), file);
        } else if (QFileInfo::exists(file.path) && window.openFile(file.path)) {
            resume(tabs.currentIndex(), file);
        }
    }
    tabs.showFile(state.currentFile);
    const int reopened = tabs.count();
    tabs.recoverUnsaved();
    for (int index = reopened; index < tabs.count(); ++index) {
        const Document* recovered = tabs.documentAt(index);
        if (const OpenFile* file = recovered != nullptr && recovered->path().isEmpty()
                                       ? findRecord(state.files, *recovered)
                                       : nullptr) {
            resume(index, *file);
        }
    }
    return current;
}

}  // namespace

void MainWindow::restore(const SavedState& state) {
    sections_ = state.sections;
    preferences_.language = state.preferences.language;
    setPreferences(state.preferences);
    if (!restoreGeometry(state.geometry)) {
        resize(size().boundedTo(screen()->availableSize()));
    }
    workbench_->arrange(state.arrangement);
    if (const std::optional<int> current = restoreTabs(*this, state)) {
        tabs_->setCurrentIndex(*current);
    }
    link_->compile();
    recentFiles_ = state.recentFiles;
    welcome_->setRecentFiles(recentFiles_);
    Q_EMIT restored();
}

void MainWindow::writeState() {
    stateTimer_.stop();
    if (stateFolder_.isEmpty()) {
        return;
    }
    SavedState state{.preferences = preferences_,
                     .currentFile = tabs_->pathAt(tabs_->currentIndex()),
                     .recentFiles = recentFiles_,
                     .geometry = beforePresenting_ ? beforePresenting_->saved : saveGeometry(),
                     .arrangement = workbench_->arrangement(),
                     .sections = sections_};
    for (int index = 0; index < tabs_->count(); ++index) {
        if (const Document* each = tabs_->documentAt(index); each == nullptr) {
            state.files.push_back({tabs_->pathAt(index)});
        } else {
            state.files.push_back(recordOf(*each, each == document()));
        }
    }
    try {
        storeState(stateFolder_, state);
    } catch (const UserError& error) {
        status_->showMessage(
            tr("The window's state was not saved. %1").arg(toText(error.diagnostic().message)), 5000);
    }
}

}  // namespace warpglass::views
