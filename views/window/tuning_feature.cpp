// The Tune button and its panel.
#include <QAction>
#include <QCoreApplication>
#include <QMenu>

#include "views/document/editor_link.h"
#include "views/hosts/host_list.h"
#include "views/theme/icons.h"
#include "views/tuning/search_menu.h"
#include "views/tuning/tuning_panel.h"
#include "views/window/features.h"
#include "views/window/main_window.h"
#include "views/window/workbench.h"

namespace warpglass::views {
namespace {

struct TuningFeature {
    Q_DECLARE_TR_FUNCTIONS(TuningFeature)
};

std::vector<NamedLauncher> savedHosts(const MainWindow& window) {
    std::vector<NamedLauncher> hosts;
    if (const HostList* list = window.findChild<HostList*>()) {
        for (const Host& host : list->hosts()) {
            hosts.push_back({host.title(), host.launcher()});
        }
    }
    return hosts;
}

}  // namespace

void addTuning(MainWindow& window) {
    auto* panel = new TuningPanel(window.session(), window.selection());
    QDockWidget* dock = window.workbench().addHiddenPanel("tune", TuningFeature::tr("Tune"), "tune", panel,
                                                          Qt::TopDockWidgetArea);

    panel->searchMenu().setHosts([&window] { return savedHosts(window); });

    QMenu* menu = window.menu("kernel");
    menu->addSeparator();
    QAction* start = menu->addAction(icon("tune", Token::Accent), TuningFeature::tr("&Tune"));
    start->setObjectName("tune.start");
    start->setShortcut(QKeySequence("Ctrl+T"));
    start->setToolTip(TuningFeature::tr("Search for the parameters that are fastest on the GPU"));
    QAction* stop = menu->addAction(TuningFeature::tr("Stop Tuning"));
    stop->setObjectName("tune.stop");
    window.addTool(start);

    QObject::connect(start, &QAction::triggered, panel, [&window, panel, dock] {
        window.workbench().reveal(dock);
        if (!panel->tuner().isSearching()) {
            window.link().refresh();
            panel->start();
        }
    });
    QObject::connect(panel, &TuningPanel::startWanted, start, &QAction::trigger);
    QObject::connect(stop, &QAction::triggered, &panel->tuner(), &Tuner::stop);
    const auto enable = [&window, panel, start, stop] {
        start->setEnabled(window.document() != nullptr && !window.session().isForeign());
        stop->setEnabled(panel->tuner().isSearching());
    };
    QObject::connect(&window, &MainWindow::documentChanged, start, enable);
    QObject::connect(&window.session(), &Session::compiled, start, enable);
    QObject::connect(&panel->tuner(), &Tuner::changed, start, enable);
    enable();
}

}  // namespace warpglass::views
