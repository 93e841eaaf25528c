// All that the user can ask of the window: its menus, its toolbar, its shortcuts and the command palette.
#pragma once

namespace warpglass::views {

class MainWindow;

void installCommands(MainWindow& window);

}  // namespace warpglass::views
