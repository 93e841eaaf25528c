#include "views/window/features.h"

namespace warpglass::views {

void addLessons(MainWindow& /*window*/) {}

}  // namespace warpglass::views
