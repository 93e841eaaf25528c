#include "views/document/recovery.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QSysInfo>
#include <QUuid>

#include <csignal>

#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

constexpr int formatVersion = 1;

}  // namespace

RecoveryFile::RecoveryFile(const QString& folder)
    : RecoveryFile(folder, QUuid::createUuid().toString(QUuid::Id128) + ".json") {}

RecoveryFile::RecoveryFile(const QString& folder, const QString& name)
    : path_(QDir(folder).filePath(name)), lock_(std::make_unique<QLockFile>(path_ + ".lock")) {
    // A lock is stale when its process is gone, never by age.
    lock_->setStaleLockTime(0);
}

RecoveryFile::~RecoveryFile() = default;

std::vector<std::unique_ptr<RecoveryFile>> RecoveryFile::findOrphans(const QString& folder) {
    std::vector<std::unique_ptr<RecoveryFile>> orphans;
    for (const QString& name : QDir(folder).entryList({"*.json"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        std::unique_ptr<RecoveryFile> file(new RecoveryFile(folder, name));
        if (file->claim() || !file->isHeldByALocalProcess()) {
            orphans.push_back(std::move(file));
        }
    }
    return orphans;
}

// A lock that is empty, or names another machine, never looks stale. But a living holder also has the file
// system's own lock on it, and Qt removes none that has.
bool RecoveryFile::claim() {
    return lock_->tryLock() || (lock_->removeStaleLockFile() && lock_->tryLock());
}

bool RecoveryFile::isHeldByALocalProcess() const {
    qint64 process = 0;
    QString machine;
    return lock_->getLockInfo(&process, &machine, nullptr) && machine == QSysInfo::machineHostName() &&
           kill(static_cast<pid_t>(process), 0) == 0;
}

bool RecoveryFile::isHeldHere() const {
    return lock_->isLocked();
}

std::optional<UnsavedText> RecoveryFile::read() const {
    QFile file(path_);
    if (!file.open(QIODevice::ReadOnly)) {
        return std::nullopt;
    }
    const QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
    if (json["version"].toInt() != formatVersion || !json["text"].isString()) {
        return std::nullopt;
    }
    return UnsavedText{json["path"].toString(), json["name"].toString(), json["text"].toString(),
                       json["disk_digest"].toString().toLatin1()};
}

void RecoveryFile::write(const UnsavedText& unsaved) {
    if (!lock_->isLocked()) {
        const QString folder = QFileInfo(path_).path();
        QDir().mkpath(folder);
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        lock_->tryLock();
    }
    const QJsonObject json{{"version", formatVersion},
                           {"path", unsaved.path},
                           {"name", unsaved.name},
                           {"text", unsaved.text},
                           {"disk_digest", QString::fromLatin1(unsaved.diskDigest)}};
    writeFile(path_, QJsonDocument(json).toJson());
}

void RecoveryFile::discard() {
    if (lock_->isLocked()) {
        QFile::remove(path_);
        lock_->unlock();
    }
}

}  // namespace warpglass::views
