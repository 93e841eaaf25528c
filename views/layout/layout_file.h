// Saves a buffer's picture or table, as the command line exports it.
#pragma once

#include <QString>

#include "views/layout/scene.h"

namespace warpglass::views {

// The format is the path's suffix: svg, png or csv. Returns why it failed, or nothing. A failed save leaves
// an older file as it was.
QString saveLayout(const BufferView& view, const PictureOptions& options, const QString& path);

}  // namespace warpglass::views
