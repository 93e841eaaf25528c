#include "views/window/features.h"

namespace warpglass::views {

void addSharing(MainWindow& /*window*/) {}

}  // namespace warpglass::views
