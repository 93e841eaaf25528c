// One open text: its editor, its file, and all that keeps the text from being lost.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <QWidget>

#include <memory>
#include <optional>

#include "core/syntax/source.h"
#include "views/document/choices.h"
#include "views/document/recovery.h"

namespace warpglass::views {

class AnnotatedEdit;
class NoticeBar;

class Document : public QWidget {
    Q_OBJECT

public:
    // With no folder, unsaved text is not copied to disk.
    explicit Document(const QString& recoveryFolder, QWidget* parent = nullptr);

    void load(const QString& path);  // throws UserError
    void startUntitled(const QString& name, const QString& text);
    // Of a tab with no file: the new text counts as unmodified, and the old one is an undo away.
    void replaceUntitled(const QString& text);
    void recover(const UnsavedText& unsaved, std::unique_ptr<RecoveryFile> file);

    // Follows a change that another program made to the file, or asks whose text to keep. Returns whether a
    // save would now replace nothing that the user has not seen or given up.
    bool checkDisk();

    // On failure it says why in its notice bar, and the text stays.
    bool saveTo(const QString& path);
    bool writeRecovery();  // whether the text would now outlive the process
    void discardRecovery();

    const QString& path() const { return path_; }  // empty if it has no file
    const QString& name() const { return name_; }
    const SourceFormat& format() const { return format_; }
    bool isModified() const { return modified_; }
    std::string bytes() const;  // as a save would write them

    // A file of PTX cannot be edited. Its editor shows the source that the PTX was made from.
    bool isPtx() const { return ptx_.has_value(); }
    void showSource(const QString& text, const QString& path);

    AnnotatedEdit* editor() const { return editor_; }
    NoticeBar* notice() const { return notice_; }

    // A change of kernel or parameters is a step to undo, as an edit is.
    const Choices& choices() const { return choices_; }
    void resetChoices(const Choices& choices) { choices_ = choices; }
    void changeChoices(const Choices& choices);
    void applyFix(const Fix& fix);

Q_SIGNALS:
    void stateChanged();  // its name, or whether it is modified
    void saved();
    void needsCompile();  // the text or the choices changed other than by typing

private:
    void adopt(const QByteArray& diskBytes, const SourceText& source);
    void setPath(const QString& path);
    void updateModified();
    void askWhoseText(const QString& reason, const QByteArray& theirDigest);
    bool reload();
    void recordUndoStep(const Choices& after);
    void replayUndoStep(int modification, int step);

    AnnotatedEdit* editor_;
    NoticeBar* notice_;
    QString path_;
    QString name_;
    SourceFormat format_;
    std::optional<QByteArray> ptx_;
    std::optional<QString> savedText_;  // absent once the file no longer holds any text that we showed
    QByteArray diskDigest_;  // of the file that the text came from, or that the user chose to overwrite
    bool modified_ = false;
    QString question_;  // what the notice bar says while it asks whose text to keep
    Choices choices_;
    std::vector<std::pair<Choices, Choices>> undoSteps_;  // before and after
    std::unique_ptr<RecoveryFile> recovery_;
    QTimer recoveryTimer_;
    QFileSystemWatcher watcher_;
    QTimer diskTimer_;
};

}  // namespace warpglass::views
