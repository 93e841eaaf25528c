// Reading and writing the user's files. Each function throws a UserError that says why it could not.
#pragma once

#include <QByteArray>
#include <QString>

namespace warpglass::views {

// Another editor's save may be several steps: this lets it finish.
inline constexpr int diskDelayMilliseconds = 60;

// By any name or link. False if either is not there.
bool isSameFile(const QString& one, const QString& other);

QByteArray readFile(const QString& path);

// Atomic: on failure the file is as it was. It keeps its permissions, and a link stays a link.
void writeFile(const QString& path, const QByteArray& bytes);

}  // namespace warpglass::views
