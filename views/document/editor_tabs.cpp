#include "views/document/editor_tabs.h"

#include <QAbstractButton>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

#include "views/document/document.h"
#include "views/editor/annotated_edit.h"
#include "views/editor/find_bar.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/theme/theme.h"

namespace warpglass::views {

EditorTabs::EditorTabs(QString recoveryFolder, QWidget* parent)
    : QWidget(parent),
      recoveryFolder_(std::move(recoveryFolder)),
      bar_(new QTabBar),
      pages_(new QStackedWidget),
      findBar_(new FindBar) {
    bar_->setAccessibleName(tr("Open files"));
    bar_->setTabsClosable(true);
    bar_->setMovable(true);
    bar_->setExpanding(false);
    bar_->setElideMode(Qt::ElideNone);
    bar_->setUsesScrollButtons(true);
    bar_->setSelectionBehaviorOnRemove(QTabBar::SelectPreviousTab);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 4, 0);
    row->addWidget(bar_, 1);
    row->addWidget(makeFileList());
    column->addLayout(row);
    column->addWidget(pages_, 1);
    column->addWidget(findBar_);

    connect(bar_, &QTabBar::currentChanged, this, &EditorTabs::showCurrent);
    connect(bar_, &QTabBar::tabCloseRequested, this, &EditorTabs::closeTab);
    connect(bar_, &QTabBar::tabMoved, this, [this](int from, int to) {
        QWidget* page = pages_->widget(from);
        pages_->removeWidget(page);
        pages_->insertWidget(to, page);
        pages_->setCurrentWidget(shown_);
        Q_EMIT tabsChanged();
    });
}

// Tabs keep their names and scroll, so this reaches those that are out of sight.
QWidget* EditorTabs::makeFileList() {
    QToolButton* button = makeToolButton("list", tr("List the open files"), [] {});
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (int index = 0; index < count(); ++index) {
            QAction* action =
                menu->addAction(bar_->tabText(index), this, [this, index] { setCurrentIndex(index); });
            action->setCheckable(true);
            action->setChecked(index == currentIndex());
        }
    });
    return button;
}

Document* EditorTabs::open(const QString& path) {
    if (showFile(path)) {
        return currentDocument();
    }
    auto document = std::make_unique<Document>(recoveryFolder_);
    document->load(path);
    return add(std::move(document));
}

Document* EditorTabs::openText(const QString& name, const QString& text) {
    for (Document* document : documents()) {
        if (document->path().isEmpty() && document->name() == name && document->editor()->text() == text) {
            setCurrentIndex(pages_->indexOf(document));
            return document;
        }
    }
    auto document = std::make_unique<Document>(recoveryFolder_);
    document->startUntitled(name, text);
    return add(std::move(document));
}

void EditorTabs::openViewer(const QString& path, QWidget* viewer) {
    viewer->setWindowFilePath(QFileInfo(path).absoluteFilePath());
    addPage(viewer);
}

bool EditorTabs::showFile(const QString& path) {
    const int index = indexOf(path);
    if (index >= 0) {
        setCurrentIndex(index);
    }
    return index >= 0;
}

int EditorTabs::indexOf(const QString& path) const {
    if (path.isEmpty()) {
        return -1;
    }
    const QString absolute = QFileInfo(path).absoluteFilePath();
    for (int index = 0; index < count(); ++index) {
        if (pathAt(index) == absolute || isSameFile(pathAt(index), path)) {
            return index;
        }
    }
    return -1;
}

Document* EditorTabs::add(std::unique_ptr<Document> document) {
    Document* added = document.release();
    connect(added, &Document::stateChanged, this, &EditorTabs::updateTitles);
    Q_EMIT documentAdded(added);
    addPage(added);
    return added;
}

void EditorTabs::addPage(QWidget* page) {
    pages_->addWidget(page);
    bar_->setCurrentIndex(bar_->addTab({}));
    updateTitles();
}

QStringList EditorTabs::recoverUnsaved() {
    if (recoveryFolder_.isEmpty()) {
        return {};
    }
    QStringList left;
    for (std::unique_ptr<RecoveryFile>& file : RecoveryFile::findOrphans(recoveryFolder_)) {
        const std::optional<UnsavedText> unsaved = file->read();
        if (!unsaved) {
            left << tr("Unsaved text was not recovered: its copy is damaged, or from a later version of "
                       "warpglass. "
                       "It stays in `%1`.")
                        .arg(file->path());
            continue;
        }
        if (!file->isHeldHere()) {
            left << tr("The unsaved text of `%1` was not recovered: its copy is locked, perhaps by a window "
                       "on "
                       "another machine. It stays in `%2`.")
                        .arg(unsaved->name, file->path());
            continue;
        }
        Document* document = nullptr;
        try {
            document = unsaved->path.isEmpty() ? nullptr : open(unsaved->path);
        } catch (const UserError&) {
            document = nullptr;  // its file is gone, or unreadable
        }
        // Two windows may have left texts of one file: the second gets a tab of its own.
        if (document == nullptr || document->isModified()) {
            document = add(std::make_unique<Document>(recoveryFolder_));
        }
        document->recover(*unsaved, std::move(file));
    }
    return left;
}

bool EditorTabs::save(Document* document) {
    return document->path().isEmpty() ? saveAs(document) : document->saveTo(document->path());
}

bool EditorTabs::saveAs(Document* document) {
    const QString path = QFileDialog::getSaveFileName(
        this, tr("Save As"), document->path().isEmpty() ? document->name() : document->path(),
        tr("Python files (*.py);;All files (*)"));
    if (const int index = indexOf(path); index >= 0 && documentAt(index) != document) {
        document->notice()->post(
            NoticeBar::Tone::Error,
            tr("`%1` is open in another tab. Close it first, or choose another name.").arg(path));
        return false;
    }
    return !path.isEmpty() && document->saveTo(path);
}

bool EditorTabs::mayClose(Document* document) {
    if (document == nullptr || !document->isModified()) {
        return true;
    }
    setCurrentIndex(pages_->indexOf(document));
    QMessageBox question(QMessageBox::NoIcon, tr("Unsaved Changes"),
                         tr("Save the changes to %1?").arg(document->name()), QMessageBox::NoButton, this);
    question.setTextFormat(Qt::PlainText);
    question.setStandardButtons(QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    question.button(QMessageBox::Save)->setText(tr("&Save"));
    question.button(QMessageBox::Discard)->setText(tr("&Discard"));
    question.button(QMessageBox::Cancel)->setText(tr("Cancel"));
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(document));
}

bool EditorTabs::closeTab(int index) {
    Document* document = documentAt(index);
    if (index < 0 || !mayClose(document)) {
        return false;
    }
    if (document != nullptr) {
        document->discardRecovery();
    }
    QWidget* page = pages_->widget(index);
    pages_->removeWidget(page);
    bar_->removeTab(index);
    showCurrent();
    delete page;
    Q_EMIT tabsChanged();
    return true;
}

bool EditorTabs::settleUnsaved() {
    const std::vector<Document*> all = documents();
    if (!std::all_of(all.begin(), all.end(), [this](Document* document) { return mayClose(document); })) {
        return false;
    }
    for (Document* document : all) {
        document->discardRecovery();
    }
    return true;
}

void EditorTabs::showCurrent() {
    QWidget* page = pages_->widget(currentIndex());
    if (std::exchange(shown_, page) == page) {
        return;
    }
    pages_->setCurrentIndex(currentIndex());
    findBar_->setEditor(currentDocument() != nullptr ? currentDocument()->editor() : nullptr);
    setFocusProxy(page);
    Q_EMIT currentChanged();
    setFocus();
}

void EditorTabs::updateTitles() {
    constexpr int widestTitle = 240;
    QStringList names;
    for (int index = 0; index < count(); ++index) {
        names << (documentAt(index) != nullptr ? documentAt(index)->name()
                                               : QFileInfo(pathAt(index)).fileName());
    }
    for (int index = 0; index < count(); ++index) {
        const Document* document = documentAt(index);
        QString title = names[index];
        if (names.count(title) > 1 && !pathAt(index).isEmpty()) {
            title.prepend(QFileInfo(pathAt(index)).dir().dirName() + '/');
        }
        title = bar_->fontMetrics().elidedText(title, Qt::ElideMiddle, widestTitle);
        title.replace('&', "&&");
        bar_->setTabText(index, document != nullptr && document->isModified() ? title + " •" : title);
        bar_->setTabToolTip(index,
                            toHtml(pathAt(index).isEmpty() ? tr("Not saved to a file yet") : pathAt(index)));
    }
    Q_EMIT tabsChanged();
}

int EditorTabs::count() const {
    return bar_->count();
}

int EditorTabs::currentIndex() const {
    return bar_->currentIndex();
}

void EditorTabs::setCurrentIndex(int index) {
    if (count() > 0) {
        bar_->setCurrentIndex(static_cast<int>(floor_mod(index, count())));
    }
}

QString EditorTabs::pathAt(int index) const {
    if (const Document* document = documentAt(index)) {
        return document->path();
    }
    const QWidget* viewer = pages_->widget(index);
    return viewer != nullptr ? viewer->windowFilePath() : QString();
}

Document* EditorTabs::documentAt(int index) const {
    return qobject_cast<Document*>(pages_->widget(index));
}

std::vector<Document*> EditorTabs::documents() const {
    std::vector<Document*> found;
    for (int index = 0; index < count(); ++index) {
        if (Document* document = documentAt(index)) {
            found.push_back(document);
        }
    }
    return found;
}

}  // namespace warpglass::views
