#include "views/window/features.h"

namespace warpglass::views {

void addDebugger(MainWindow& /*window*/) {}

}  // namespace warpglass::views
