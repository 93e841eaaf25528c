// The way to the page of two layouts, for the features that offer it.
#pragma once

#include "core/isa/catalogue.h"

namespace warpglass::views {

class MainWindow;

void showSideBySide(MainWindow& window, const Instruction& row);

}  // namespace warpglass::views
