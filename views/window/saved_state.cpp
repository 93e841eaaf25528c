#include "views/window/saved_state.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

#include "views/document/source_file.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int formatVersion = 1;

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

}  // namespace

SavedState loadState(const QString& folder) {
    QFile file(stateFile(folder));
    if (folder.isEmpty() || !file.open(QIODevice::ReadOnly)) {
        return {};
    }
    const QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
    if (json["version"].toInt() != formatVersion) {
        return {};
    }
    SavedState state{.preferences = preferencesFrom(json["preferences"].toObject()),
                     .currentFile = json["current_file"].toString(),
                     .recentFiles = json["recent_files"].toVariant().toStringList(),
                     .geometry = QByteArray::fromBase64(json["geometry"].toString().toLatin1()),
                     .arrangement = QByteArray::fromBase64(json["arrangement"].toString().toLatin1()),
                     .sections = json["sections"].toObject()};
    for (const auto& entry : json["files"].toArray()) {
        state.files.push_back(openFileFrom(entry.toObject()));
    }
    return state;
}

void storeState(const QString& folder, const SavedState& state) {
    QJsonArray files;
    for (const OpenFile& file : state.files) {
        files.append(toJson(file));
    }
    const QJsonObject json{{"version", formatVersion},
                           {"preferences", toJson(state.preferences)},
                           {"files", files},
                           {"current_file", state.currentFile},
                           {"recent_files", QJsonArray::fromStringList(state.recentFiles)},
                           {"geometry", QString::fromLatin1(state.geometry.toBase64())},
                           {"arrangement", QString::fromLatin1(state.arrangement.toBase64())},
                           {"sections", state.sections}};
    QDir().mkpath(folder);
    writeFile(stateFile(folder), QJsonDocument(json).toJson());
}

}  // namespace warpglass::views
