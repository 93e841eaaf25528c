// Edits the JSON that says how a PTX or CUDA kernel is started.
#pragma once

#include <QString>

class QWidget;

namespace warpglass::views {

// It starts from the file, or from `draft` where there is none. Returns whether the file was written.
bool editLaunch(QWidget* parent, const QString& path, const QString& draft);

}  // namespace warpglass::views
