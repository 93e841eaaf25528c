#include "views/window/features.h"

namespace warpglass::views {

void addHosts(MainWindow& /*window*/) {}

}  // namespace warpglass::views
