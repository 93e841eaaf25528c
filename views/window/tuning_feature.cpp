#include "views/window/features.h"

namespace warpglass::views {

void addTuning(MainWindow& /*window*/) {}

}  // namespace warpglass::views
