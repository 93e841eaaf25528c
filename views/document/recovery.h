// Unsaved text, kept on disk so that it outlives the process.
#pragma once

#include <QByteArray>
#include <QString>

#include <memory>
#include <optional>
#include <vector>

class QLockFile;

namespace warpglass::views {

struct UnsavedText {
    QString path;  // empty for a text that has no file yet
    QString name;
    QString text;
    QByteArray diskDigest;  // of the file that was edited, to tell whether it has changed since
};

// One document's copy. It is locked while its process lives, so that a second window leaves it alone.
// Destroying this leaves the copy on disk; only `discard` removes it.
class RecoveryFile {
public:
    explicit RecoveryFile(const QString& folder);
    ~RecoveryFile();

    // All copies but those of a window that runs on this machine. Those that nobody held are now held here.
    static std::vector<std::unique_ptr<RecoveryFile>> findOrphans(const QString& folder);

    const QString& path() const { return path_; }
    bool isHeldHere() const;

    std::optional<UnsavedText> read() const;  // nothing for a damaged copy, or one of a later version
    void write(const UnsavedText& unsaved);   // throws UserError
    void discard();

private:
    RecoveryFile(const QString& folder, const QString& name);
    bool claim();
    bool isHeldByALocalProcess() const;

    QString path_;
    std::unique_ptr<QLockFile> lock_;
};

}  // namespace warpglass::views
