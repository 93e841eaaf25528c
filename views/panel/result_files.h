// Where a result may be written: never over a file that is in use, and over another only if the user agrees.
#pragma once

#include <QStringList>

class QWidget;

namespace warpglass::views {

class Session;

// Throws a UserError for the kernel's file, a module that it imports, a loaded input and a file in a tab, by
// any name or link.
void checkResultPath(const Session& session, const QString& path);

// Asks, if any of these files exists.
bool mayReplace(QWidget* parent, const QStringList& paths);

// A name without a suffix gets the suggestion's. Empty if the user cancels; throws as `checkResultPath`.
QString chooseResultFile(QWidget* parent, const Session& session, const QString& title,
                         const QString& suggestion);

}  // namespace warpglass::views
