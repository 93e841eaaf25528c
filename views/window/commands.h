// All that the user can ask of the window: its menus, its toolbar, its shortcuts and the command palette.
#pragma once

class QAction;

namespace warpglass::views {

class MainWindow;

void installCommands(MainWindow& window);
void addToToolBar(MainWindow& window, QAction* action);

}  // namespace warpglass::views
