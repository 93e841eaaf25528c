// The choices of a search beside its parameters: its budget, the file's configurations, and its GPUs.
#pragma once

#include <QMenu>

#include <set>

#include "views/tuning/tuner.h"

namespace warpglass::views {

struct NamedLauncher {
    QString name;
    std::vector<std::string> launcher;
};

class SearchMenu : public QMenu {
    Q_OBJECT

public:
    SearchMenu(Session& session, Tuner& tuner, QWidget* parent = nullptr);

    // Asked each time that they are needed.
    void setHosts(std::function<std::vector<NamedLauncher>()> hosts) { hosts_ = std::move(hosts); }

    size_t budget() const { return budget_; }  // 0 for the usual share

    // That of the session's runs first: it times the finalists.
    Launchers launchers() const;

Q_SIGNALS:
    void chosen();

private:
    std::vector<NamedLauncher> otherHosts() const;
    void addChoice(const QString& text, bool checked, const std::function<void(bool)>& choose);
    void fill();

    Session& session_;
    Tuner& tuner_;
    std::function<std::vector<NamedLauncher>()> hosts_;
    size_t budget_ = 0;
    bool usesConfigurations_ = true;
    std::set<std::vector<std::string>> extra_;
};

}  // namespace warpglass::views
