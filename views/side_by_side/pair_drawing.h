// Both layouts whole, however they are zoomed on screen, with their titles and what moves between them.
#pragma once

#include <array>

#include "views/atlas/picture_file.h"
#include "views/layout/scene.h"

namespace warpglass::views {

struct TitledScene {
    QString title;
    QString summary;
    Scene scene;  // left out if it has no view
};

Drawing pairDrawing(const std::array<TitledScene, 2>& sides, const QString& verdict);

}  // namespace warpglass::views
