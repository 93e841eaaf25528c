// What the window remembers between starts, as versioned JSON.
#pragma once

#include <QByteArray>
#include <QJsonObject>
#include <QStringList>

#include <optional>
#include <vector>

#include "views/document/choices.h"
#include "views/theme/theme.h"

namespace warpglass::views {

// In the order of ThemeMode.
inline QStringList themeModeNames() {
    return {"system", "light", "dark"};
}

struct Preferences {
    ThemeMode theme = ThemeMode::System;
    QString language;  // empty: the system's
    bool compileWhileTyping = false;
    bool runOnSave = false;
    bool wrapLines = true;
    int zoom = 0;
};

struct OpenFile {
    QString path;
    Choices choices;
    int line = 1;

    // Of a tab with no file. The text of an edited one is in its recovery copy, and only its digest is here.
    QString name;
    std::optional<QString> text;
    QString digest;
    bool isCurrent = false;
};

struct SavedState {
    Preferences preferences;
    std::vector<OpenFile> files;
    QString currentFile;
    QStringList recentFiles;
    QByteArray geometry;
    QByteArray arrangement;  // of the docks; empty for the default one
    QJsonObject sections;    // what each feature keeps, under its own name
};

inline constexpr int recentFilesKept = 10;

struct LoadedState {
    SavedState state;
    QString backup;  // where the file was moved, if it was damaged or of another version
};

// Each version of the format has its own file in the folder, so that an older program never spoils a newer
// one's. What is missing or damaged gives the defaults.
LoadedState loadState(const QString& folder);

// Several windows share the file, so each writes only what it has changed since `before`, the state that it
// last loaded or stored. Returns the path of a backup, if it had to make one. Throws UserError.
QString storeState(const QString& folder, const SavedState& before, const SavedState& now);

}  // namespace warpglass::views
