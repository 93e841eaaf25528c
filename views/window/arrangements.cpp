#include "views/window/arrangements.h"

#include <QtGlobal>

#include <algorithm>

namespace warpglass::views {

bool PanelArrangement::has(const QString& panel) const {
    const auto holds = [&panel](const PanelGroup& group) { return group.panels.contains(panel); };
    return std::ranges::any_of(beside, holds) || std::ranges::any_of(below, holds);
}

const std::vector<PanelArrangement>& allArrangements() {
    static const std::vector<PanelArrangement> all{
        {.name = "writing",
         .title = QT_TRANSLATE_NOOP("Workbench", "Writing"),
         .editorPercent = 62,
         .beside = {{{"path", "code"}, 50}, {{"layout", "run"}, 50}},
         .belowPercent = 25,
         .below = {{{"problems"}, 72}, {{"parameters"}, 28}}},
        {.name = "layouts",
         .title = QT_TRANSLATE_NOOP("Workbench", "Layouts"),
         .editorPercent = 45,
         .beside = {{{"layout", "code", "run"}}},
         .belowPercent = 32,
         .below = {{{"path", "problems", "parameters"}}}},
        {.name = "speed",
         .title = QT_TRANSLATE_NOOP("Workbench", "Speed"),
         .editorPercent = 55,
         .beside = {{{"path", "problems", "run", "code", "layout", "parameters"}}},
         .belowPercent = 48,
         .below = {{{"speed", "tune"}}},
         .isBelowAll = true},
        {.name = "debugging",
         .title = QT_TRANSLATE_NOOP("Workbench", "Debugging"),
         .editorPercent = 55,
         .beside = {{{"problems", "layout", "run", "path", "code", "parameters"}}},
         .belowPercent = 42,
         .below = {{{"debugger"}}},
         .isBelowAll = true},
    };
    return all;
}

}  // namespace warpglass::views
