// `--screenshot`: the window as it looks once the compile and the run have ended.
#pragma once

#include "app/ide/arguments.h"

namespace warpglass::views {
class MainWindow;
}

namespace warpglass::ide {

// Throws a `usage` UserError for an unknown panel, view or action, or a file that cannot be written.
void saveScreenshot(views::MainWindow& window, const Arguments& arguments);

}  // namespace warpglass::ide
