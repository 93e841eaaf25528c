#include "views/window/features.h"

namespace warpglass::views {

void addExports(MainWindow& /*window*/) {}

}  // namespace warpglass::views
