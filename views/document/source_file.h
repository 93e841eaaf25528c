// Reading and writing the user's files. Each function throws a UserError that says why it could not.
#pragma once

#include <QByteArray>
#include <QString>

namespace warpglass::views {

QByteArray readFile(const QString& path);

// Atomic: on failure the file is as it was. It keeps its permissions, and a link stays a link.
void writeFile(const QString& path, const QByteArray& bytes);

}  // namespace warpglass::views
