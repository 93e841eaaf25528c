// The features that bring their own panels, pages and commands. Each is tied to the window in a file of its
// own.
#pragma once

#include <array>

namespace warpglass::views {

class MainWindow;

void addDebugger(MainWindow& window);
void addTuning(MainWindow& window);
void addExports(MainWindow& window);
void addSharing(MainWindow& window);
void addAtlas(MainWindow& window);
void addLessons(MainWindow& window);
void addHosts(MainWindow& window);

inline constexpr std::array features{addDebugger, addTuning,  addExports, addSharing,
                                     addAtlas,    addLessons, addHosts};

}  // namespace warpglass::views
