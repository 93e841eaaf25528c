// The features that bring their own panels, pages and commands. Each is tied to the window in a file of its
// own.
#pragma once

#include <array>

namespace warpglass::views {

class MainWindow;

void addProject(MainWindow& window);
void addLaunchers(MainWindow& window);
void addDefinitions(MainWindow& window);
void addCapture(MainWindow& window);
void addTileLang(MainWindow& window);
void addForeignKernels(MainWindow& window);
void addFormulas(MainWindow& window);
void addDebugger(MainWindow& window);
void addTuning(MainWindow& window);
void addSpeed(MainWindow& window);
void addExports(MainWindow& window);
void addSharing(MainWindow& window);
void addAtlas(MainWindow& window);
void addSideBySide(MainWindow& window);
void addLessons(MainWindow& window);
void addHosts(MainWindow& window);

inline constexpr std::array features{addDebugger, addTuning,   addSpeed,          addExports,
                                     addSharing,  addAtlas,    addSideBySide,     addLessons,
                                     addHosts,    addProject,  addLaunchers,      addDefinitions,
                                     addCapture,  addTileLang, addForeignKernels, addFormulas};

}  // namespace warpglass::views
