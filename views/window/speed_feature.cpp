#include <QDockWidget>
#include <QMenu>

#include "views/speed/speed_panel.h"
#include "views/theme/icons.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {

void addSpeed(MainWindow& window) {
    auto* panel = new SpeedPanel(window.session(), window.selection());
    QDockWidget* dock = window.workbench().addHiddenPanel("speed", SpeedPanel::tr("Speed"), "chart", panel,
                                                          Qt::TopDockWidgetArea);
    QAction* show = window.menu("kernel")->addAction(icon("chart"), SpeedPanel::tr("Estimate the Time"));
    show->setObjectName("speed.show");
    QObject::connect(show, &QAction::triggered, dock, [&window, dock] { window.workbench().reveal(dock); });
    QAction* measure = window.menu("kernel")->addAction(SpeedPanel::tr("Measure the Timeline"));
    measure->setObjectName("speed.measure");
    QObject::connect(measure, &QAction::triggered, panel, [show, panel] {
        show->trigger();
        panel->measure();
    });
}

}  // namespace warpglass::views
