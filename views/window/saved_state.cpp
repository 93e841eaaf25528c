#include "views/window/saved_state.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>

#include <algorithm>

#include "views/session/text.h"
#include "views/session/user_files.h"
#include "views/window/state_merge.h"

namespace warpglass::views {
namespace {

constexpr int formatVersion = 1;
constexpr int longestLockMilliseconds = 2000;

QString stateFile(const QString& folder) {
    return QDir(folder).filePath(QString("state-%1.json").arg(formatVersion));
}

QJsonObject toJson(const OpenFile& file) {
    QJsonObject settings;
    for (const auto& [name, value] : file.choices.settings) {
        settings[toText(name)] = toText(value);
    }
    return {{"path", file.path},
            {"line", file.line},
            {"name", file.name},
            {"text", file.text ? QJsonValue(*file.text) : QJsonValue()},
            {"digest", file.digest},
            {"current", file.isCurrent},
            {"kernel", toText(file.choices.kernel)},
            {"settings", settings},
            {"arch", file.choices.arch ? toText(name_of(*file.choices.arch)) : QString()}};
}

// A rule that was switched off is not kept: nobody should come back to wrong code unawares.
OpenFile openFileFrom(const QJsonObject& json) {
    OpenFile file{.path = json["path"].toString(),
                  .line = json["line"].toInt(1),
                  .name = json["name"].toString(),
                  .digest = json["digest"].toString(),
                  .isCurrent = json["current"].toBool()};
    if (json["text"].isString()) {
        file.text = json["text"].toString();
    }
    file.choices.kernel = json["kernel"].toString().toStdString();
    file.choices.arch = find_arch(json["arch"].toString().toStdString());
    const QJsonObject settings = json["settings"].toObject();
    for (const QString& name : settings.keys()) {
        file.choices.settings[name.toStdString()] = settings[name].toString().toStdString();
    }
    return file;
}

QJsonObject toJson(const Preferences& preferences) {
    return {{"theme", themeModeNames().at(static_cast<int>(preferences.theme))},
            {"language", preferences.language},
            {"compile_while_typing", preferences.compileWhileTyping},
            {"run_on_save", preferences.runOnSave},
            {"wrap_lines", preferences.wrapLines},
            {"zoom", preferences.zoom}};
}

Preferences preferencesFrom(const QJsonObject& json) {
    const Preferences usual;
    const qsizetype theme = themeModeNames().indexOf(json["theme"].toString());
    return {.theme = theme < 0 ? usual.theme : static_cast<ThemeMode>(theme),
            .language = json["language"].toString(),
            .compileWhileTyping = json["compile_while_typing"].toBool(usual.compileWhileTyping),
            .runOnSave = json["run_on_save"].toBool(usual.runOnSave),
            .wrapLines = json["wrap_lines"].toBool(usual.wrapLines),
            .zoom = json["zoom"].toInt()};
}

SavedState stateFrom(const QJsonObject& json) {
    SavedState state{.preferences = preferencesFrom(json["preferences"].toObject()),
                     .currentFile = json["current_file"].toString(),
                     .recentFiles = json["recent_files"].toVariant().toStringList(),
                     .geometry = QByteArray::fromBase64(json["geometry"].toString().toLatin1()),
                     .arrangement = QByteArray::fromBase64(json["arrangement"].toString().toLatin1()),
                     .sections = json["sections"].toObject()};
    for (const auto& entry : json["files"].toArray()) {
        if (OpenFile file = openFileFrom(entry.toObject()); !file.path.isEmpty() || !file.name.isEmpty()) {
            state.files.push_back(std::move(file));
        }
    }
    return state;
}

QJsonObject toJson(const SavedState& state) {
    QJsonArray files;
    for (const OpenFile& file : state.files) {
        files.append(toJson(file));
    }
    return {{"version", formatVersion},
            {"preferences", toJson(state.preferences)},
            {"files", files},
            {"current_file", state.currentFile},
            {"recent_files", QJsonArray::fromStringList(state.recentFiles)},
            {"geometry", QString::fromLatin1(state.geometry.toBase64())},
            {"arrangement", QString::fromLatin1(state.arrangement.toBase64())},
            {"sections", state.sections}};
}

// Whether reading it passes over nothing. Keys that we do not know are carried along by each write.
bool isSound(const QJsonObject& json) {
    const QJsonObject understood = toJson(stateFrom(json));
    const QStringList keys = understood.keys();
    return json["version"] == understood["version"] &&
           json["files"].toArray().size() == understood["files"].toArray().size() &&
           std::ranges::all_of(keys, [&](const QString& key) {
               return !json.contains(key) || json[key].type() == understood[key].type();
           });
}

// The state file, which no other window reads or writes while this lives.
class LockedFile {
public:
    explicit LockedFile(const QString& folder) : path_(stateFile(folder)), lock_(path_ + ".lock") {
        lock_.setStaleLockTime(longestLockMilliseconds);
        lock_.tryLock(2 * longestLockMilliseconds);
    }

    // What can be understood of it. One that is not sound is moved aside.
    QJsonObject read() {
        if (!QFileInfo::exists(path_)) {
            return {};
        }
        QFile file(path_);
        const QJsonObject json =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        if (!isSound(json)) {
            const QString backup =
                path_ + QDateTime::currentDateTime().toString(".yyyyMMdd-HHmmss-zzz") + ".bak";
            isInTheWay_ = !QDir().rename(path_, backup);
            backup_ = isInTheWay_ ? QString() : backup;
        }
        return json["version"] == formatVersion ? json : QJsonObject();
    }

    void write(const QJsonObject& json) const {
        if (!lock_.isLocked()) {
            refuse(Code::usage, {}, say("`{0}` cannot be locked.", path_.toStdString()));
        }
        if (isInTheWay_) {
            refuse(Code::usage, {}, say("`{0}` is damaged, and cannot be moved aside.", path_.toStdString()));
        }
        writeFile(path_, QJsonDocument(json).toJson());
    }

    const QString& backup() const { return backup_; }

private:
    QString path_;
    QLockFile lock_;
    QString backup_;
    bool isInTheWay_ = false;
};

}  // namespace

LoadedState loadState(const QString& folder) {
    if (folder.isEmpty()) {
        return {};
    }
    LockedFile file(folder);
    const QJsonObject json = file.read();
    return {stateFrom(json), file.backup()};
}

QString storeState(const QString& folder, const SavedState& before, const SavedState& now) {
    QDir().mkpath(folder);
    LockedFile file(folder);
    QJsonObject merged = toJson(now);
    if (const QJsonObject theirs = file.read(); !theirs.isEmpty() && file.backup().isEmpty()) {
        const QJsonObject base = toJson(before);
        const QJsonArray tabs =
            mergeTabs(base["files"].toArray(), merged["files"].toArray(), theirs["files"].toArray());
        merged = mergeChanges(base, merged, theirs).toObject();
        merged["files"] = tabs;
        merged["recent_files"] =
            QJsonArray::fromStringList(stateFrom(merged).recentFiles.mid(0, recentFilesKept));
    }
    file.write(merged);
    return file.backup();
}

}  // namespace warpglass::views
