#include "views/window/features.h"

namespace warpglass::views {

void addAtlas(MainWindow& /*window*/) {}

}  // namespace warpglass::views
