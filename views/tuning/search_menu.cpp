#include "views/tuning/search_menu.h"

#include <array>

namespace warpglass::views {
namespace {

constexpr std::array<size_t, 5> budgets{0, 32, tune::default_budget, 256, 4096};

}  // namespace

SearchMenu::SearchMenu(Session& session, Tuner& tuner, QWidget* parent)
    : QMenu(parent), session_(session), tuner_(tuner) {
    connect(this, &QMenu::aboutToShow, this, &SearchMenu::fill);
}

std::vector<NamedLauncher> SearchMenu::otherHosts() const {
    std::vector<NamedLauncher> hosts = hosts_ ? hosts_() : std::vector<NamedLauncher>();
    hosts.insert(hosts.begin(), {tr("this machine"), {}});
    std::erase_if(hosts,
                  [this](const NamedLauncher& host) { return host.launcher == session_.runOptions().via; });
    return hosts;
}

Launchers SearchMenu::launchers() const {
    Launchers launchers{session_.runOptions().via};
    for (const NamedLauncher& host : otherHosts()) {
        if (extra_.contains(host.launcher)) {
            launchers.push_back(host.launcher);
        }
    }
    return launchers;
}

void SearchMenu::addChoice(const QString& text, bool checked, const std::function<void(bool)>& choose) {
    QAction* action = addAction(text);
    action->setCheckable(true);
    action->setChecked(checked);
    connect(action, &QAction::triggered, this, [this, choose](bool on) {
        choose(on);
        Q_EMIT chosen();
    });
}

void SearchMenu::fill() {
    clear();
    for (const size_t budget : budgets) {
        addChoice(budget > 0 ? tr("Time at Most %1").arg(budget) : tr("Time the Best Quarter"),
                  budget == budget_, [this, budget](bool) { budget_ = budget; });
    }
    addSeparator();
    if (const size_t count = tuner_.space().configurations; count > 1) {
        addChoice(tr("Use the File's %1 Configurations").arg(count), usesConfigurations_, [this](bool on) {
            usesConfigurations_ = on;
            tuner_.setUsesConfigurations(on);
        });
        addSeparator();
    }
    for (const NamedLauncher& host : otherHosts()) {
        addChoice(tr("Also Use %1").arg(QString(host.name).replace("&", "&&")),
                  extra_.contains(host.launcher), [this, host](bool on) {
                      extra_.erase(host.launcher);
                      if (on) {
                          extra_.insert(host.launcher);
                      }
                  });
    }
}

}  // namespace warpglass::views
