#include "views/document/document.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QVBoxLayout>

#include <utility>
#include "views/editor/annotated_edit.h"
#include "views/panel/notice_bar.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

using Sci = QsciScintillaBase;
using Tone = NoticeBar::Tone;

constexpr int recoveryDelayMilliseconds = 250;

QByteArray digestOf(const QByteArray& bytes) {
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

QString reasonOf(const UserError& error) {
    const QString reason = toText(error.diagnostic().message);
    const Span& span = error.diagnostic().span;
    return span.line > 0 ? Document::tr("Line %1, column %2").arg(span.line).arg(span.column) + ": " + reason
                         : reason;
}

// The edits in the editor's own lines, or nothing if one of those lines has been changed since.
std::optional<std::vector<TextEdit>> relocated(std::vector<TextEdit> edits, const LineMap& lines) {
    for (TextEdit& edit : edits) {
        const int shift = lines.toEdited(edit.span.line) - edit.span.line;
        for (int line = edit.span.line; line <= edit.span.end_line; ++line) {
            if (lines.toEdited(line) == 0 || lines.toEdited(line) != line + shift) {
                return std::nullopt;
            }
        }
        edit.span.line += shift;
        edit.span.end_line += shift;
    }
    return edits;
}

}  // namespace

Document::Document(const QString& recoveryFolder, QWidget* parent)
    : QWidget(parent), editor_(new AnnotatedEdit), notice_(new NoticeBar) {
    if (!recoveryFolder.isEmpty()) {
        recovery_ = std::make_unique<RecoveryFile>(recoveryFolder);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(notice_);
    column->addWidget(editor_, 1);
    setFocusProxy(editor_);

    recoveryTimer_.setSingleShot(true);
    diskTimer_.setSingleShot(true);
    diskTimer_.setInterval(diskDelayMilliseconds);
    connect(&recoveryTimer_, &QTimer::timeout, this, &Document::writeRecovery);
    connect(&diskTimer_, &QTimer::timeout, this, &Document::checkDisk);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &diskTimer_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        // The folder is watched only for the file to come back.
        if (watcher_.files().isEmpty() && QFileInfo::exists(path_)) {
            diskTimer_.start();
        }
    });
    connect(editor_, &QsciScintilla::textChanged, this, &Document::updateModified);
    connect(editor_, &Sci::SCN_MODIFIED, this,
            [this](int, int modification, const char*, int, int, int, int, int, int step, int) {
                replayUndoStep(modification, step);
            });
}

void Document::load(const QString& path) {
    const QByteArray bytes = readFile(path);
    ptx_ = path.endsWith(".ptx") ? std::optional(bytes) : std::nullopt;
    const SourceText source = ptx_ ? SourceText() : decode_source(bytes.toStdString());
    startUntitled({}, toText(source.text));
    editor_->setReadOnly(isPtx());
    adopt(bytes, source);
    setPath(path);
}

void Document::showSource(const QString& text, const QString& path) {
    editor_->setPython(path.endsWith(".py"));
    if (text != editor_->text()) {
        editor_->setReadOnly(false);
        editor_->replaceAllText(text);
        editor_->SendScintilla(Sci::SCI_EMPTYUNDOBUFFER);
        editor_->setReadOnly(true);
    }
}

void Document::startUntitled(const QString& name, const QString& text) {
    name_ = name;
    savedText_ = text;
    editor_->setText(text);
    editor_->SendScintilla(Sci::SCI_EMPTYUNDOBUFFER);
    editor_->setIndentationsUseTabs(text.count("\n\t") > text.count("\n  "));
    editor_->setAccessibleName(tr("Source editor"));
    updateModified();
}

void Document::adopt(const QByteArray& diskBytes, const SourceText& source) {
    diskDigest_ = digestOf(diskBytes);
    format_ = source.format;
    savedText_ = toText(source.text);
    question_.clear();
    notice_->hide();
    updateModified();
}

void Document::setPath(const QString& path) {
    const QFileInfo file(path);
    path_ = file.absoluteFilePath();
    name_ = file.fileName();
    editor_->setPython(file.suffix() != "cu");
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
        watcher_.removePaths(watched);
    }
    watcher_.addPaths({path_, file.absolutePath()});
    Q_EMIT stateChanged();
}

void Document::replaceUntitled(const QString& text) {
    savedText_ = text;
    editor_->replaceAllText(text);
    updateModified();
}

void Document::recover(const UnsavedText& unsaved, std::unique_ptr<RecoveryFile> file) {
    recovery_ = std::move(file);
    if (path_.isEmpty()) {
        name_ = unsaved.name.isEmpty() ? tr("untitled.py") : unsaved.name;
        savedText_.reset();
        if (!unsaved.path.isEmpty() && !QFileInfo::exists(unsaved.path)) {
            setPath(unsaved.path);
        }
    }
    editor_->replaceAllText(unsaved.text);
    updateModified();
    Q_EMIT stateChanged();
    if (!modified_) {
        discardRecovery();
        return;
    }
    const QByteArray onDisk = std::exchange(diskDigest_, unsaved.diskDigest);
    if (!onDisk.isEmpty() && onDisk != diskDigest_) {
        askWhoseText(tr("Your unsaved text was recovered, but the file has changed on disk since."), onDisk);
    } else {
        notice_->post(Tone::Information, tr("Your unsaved text was recovered."));
        notice_->addChoice(tr("Keep"), {});
        if (QFileInfo::exists(path_)) {
            notice_->addChoice(tr("Load the File"), [this] { reload(); });
        }
    }
    Q_EMIT needsCompile();
}

std::string Document::bytes() const {
    if (ptx_) {
        return ptx_->toStdString();
    }
    std::string text = editor_->text().toStdString();
    try {
        return encode_source(text, format_);
    } catch (const UserError&) {
        return text;  // a save reports this
    }
}

bool Document::saveTo(const QString& path) {
    if (isSameFile(path, path_) && !checkDisk()) {
        notice_->restate(Tone::Error, tr("Not saved.") + ' ' + notice_->text());
        return false;
    }
    try {
        const std::string text = editor_->text().toStdString();
        const QByteArray bytes = ptx_ ? *ptx_ : QByteArray::fromStdString(encode_source(text, format_));
        writeFile(path, bytes);
        adopt(bytes, {text, format_});
    } catch (const UserError& error) {
        if (const Span& span = error.diagnostic().span; span.line > 0) {
            editor_->goTo(span.line, span.column);
        }
        notice_->post(Tone::Error,
                      tr("`%1` was not saved. %2 Your text is still here.").arg(path, reasonOf(error)));
        notice_->addChoice(tr("Dismiss"), {});
        writeRecovery();
        return false;
    }
    setPath(path);
    discardRecovery();
    Q_EMIT saved();
    return true;
}

void Document::updateModified() {
    const bool modified = !ptx_ && savedText_ != editor_->text();
    // Not restarted, so that steady typing is copied too.
    if (!recoveryTimer_.isActive()) {
        recoveryTimer_.start(recoveryDelayMilliseconds);
    }
    if (std::exchange(modified_, modified) != modified) {
        Q_EMIT stateChanged();
    }
}

bool Document::writeRecovery() {
    if (!modified_ || !recovery_) {
        discardRecovery();
        return !modified_;
    }
    try {
        recovery_->write({path_, name_, editor_->text(), diskDigest_});
    } catch (const UserError& error) {
        if (notice_->isHidden()) {
            notice_->post(Tone::Warning, tr("No recovery copy could be written. %1").arg(reasonOf(error)));
        }
        return false;
    }
    return true;
}

void Document::discardRecovery() {
    recoveryTimer_.stop();
    if (recovery_) {
        recovery_->discard();
    }
}

bool Document::checkDisk() {
    if (path_.isEmpty()) {
        return true;
    }
    if (!QFileInfo::exists(path_)) {
        if (savedText_) {
            savedText_.reset();
            diskDigest_ = digestOf({});
            question_.clear();
            updateModified();
            notice_->post(Tone::Warning, tr("The file was removed from disk. Save to write it again."));
        }
        return true;
    }
    // A save by renaming ends the watch on the old file.
    watcher_.removePath(path_);
    watcher_.addPath(path_);
    QByteArray digest;  // stays empty if the file cannot be read
    try {
        const QByteArray bytes = readFile(path_);
        digest = digestOf(bytes);
        if (digest != diskDigest_ &&
            (!modified_ || toText(decode_source(bytes.toStdString()).text) == editor_->text())) {
            return reload();
        }
    } catch (const UserError&) {  // NOLINT(bugprone-empty-catch): loading it says what is wrong with it
    }
    if (digest == diskDigest_) {
        if (const QString asked = std::exchange(question_, {});
            !asked.isEmpty() && notice_->text().endsWith(asked)) {
            notice_->hide();
        }
        return true;
    }
    askWhoseText(!question_.isEmpty() ? question_
                 : digest.isEmpty()   ? tr("The file can no longer be read, and may have been changed.")
                                      : tr("Another program changed this file, and you have edits here."),
                 digest);
    return false;
}

void Document::askWhoseText(const QString& reason, const QByteArray& theirDigest) {
    question_ = reason;
    notice_->post(Tone::Warning, reason);
    notice_->addChoice(tr("Load Theirs"), [this] { reload(); });
    notice_->addChoice(tr("Keep Mine"), [this, theirDigest] {
        diskDigest_ = theirDigest;
        savedText_.reset();
        question_.clear();
        updateModified();
    });
}

// What was here before stays one undo away.
bool Document::reload() {
    try {
        const QByteArray bytes = readFile(path_);
        const SourceText source = ptx_ ? SourceText() : decode_source(bytes.toStdString());
        if (ptx_) {
            ptx_ = bytes;
        } else {
            editor_->replaceAllText(toText(source.text));
        }
        adopt(bytes, source);
        Q_EMIT stateChanged();
        Q_EMIT needsCompile();
        return true;
    } catch (const UserError& error) {
        savedText_.reset();
        updateModified();
        notice_->post(Tone::Error,
                      tr("The file changed on disk and cannot be loaded. %1").arg(reasonOf(error)));
        return false;
    }
}

void Document::changeChoices(const Choices& choices) {
    if (choices.kernel != choices_.kernel || choices.settings != choices_.settings) {
        recordUndoStep(choices);
    }
    choices_ = choices;
}

void Document::applyFix(const Fix& fix) {
    if (const auto edits = relocated(fix.edits, editor_->diagnosedLines())) {
        Choices after = choices_;
        for (const auto& [name, value] : fix.set) {
            after.settings[name] = value;
        }
        editor_->beginUndoAction();
        recordUndoStep(after);
        editor_->applyEdits(*edits);
        editor_->endUndoAction();
        choices_ = after;
    } else {
        notice_->post(Tone::Information,
                      tr("That fix was for lines that you have changed since, so it was not "
                         "applied. The problems are now up to date."));
        notice_->addChoice(tr("Dismiss"), {});
    }
    editor_->setFocus();
    Q_EMIT needsCompile();
}

// Scintilla keeps the step's number among its own edits, and hands it back on undo and redo.
void Document::recordUndoStep(const Choices& after) {
    editor_->SendScintilla(Sci::SCI_ADDUNDOACTION, undoSteps_.size(), 0L);
    undoSteps_.emplace_back(choices_, after);
}

void Document::replayUndoStep(int modification, int step) {
    if ((modification & Sci::SC_MOD_CONTAINER) == 0) {
        return;
    }
    const auto& [before, after] = undoSteps_.at(static_cast<size_t>(step));
    const Choices& restored = (modification & Sci::SC_PERFORMED_UNDO) != 0 ? before : after;
    choices_.kernel = restored.kernel;
    choices_.settings = restored.settings;
    // Queued, because the edits of the same step may be yet to come.
    QMetaObject::invokeMethod(this, &Document::needsCompile, Qt::QueuedConnection);
}

}  // namespace warpglass::views
