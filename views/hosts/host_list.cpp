#include "views/hosts/host_list.h"

#include <QJsonArray>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/device/launcher.h"

namespace warpglass::views {

Launcher Host::launcher() const {
    try {
        return split_launcher(command.toStdString());
    } catch (const UserError&) {
        return {};
    }
}

QString Host::title() const {
    return (name.trimmed().isEmpty() ? command : name).trimmed();
}

std::vector<Host> HostList::hosts() const {
    std::vector<Host> usable;
    std::ranges::copy_if(entries_, std::back_inserter(usable),
                         [](const Host& host) { return !host.launcher().empty(); });
    return usable;
}

void HostList::setEntries(std::vector<Host> entries) {
    entries_ = std::move(entries);
    Q_EMIT changed();
}

Host HostList::hostOf(const Launcher& launcher) const {
    const std::vector<Host> usable = hosts();
    const auto found = std::ranges::find(usable, launcher, &Host::launcher);
    return found != usable.end() ? *found : Host{.command = QString::fromStdString(launcher_text(launcher))};
}

Launcher HostList::chosen() const {
    const Launcher launcher = Host{.command = chosenCommand_}.launcher();
    const std::vector<Host> usable = hosts();
    return std::ranges::find(usable, launcher, &Host::launcher) != usable.end() ? launcher : Launcher();
}

void HostList::choose(const Launcher& launcher) {
    chosenCommand_ = hostOf(launcher).command;
    Q_EMIT changed();
}

QJsonObject HostList::toJson() const {
    QJsonArray saved;
    for (const Host& host : entries_) {
        saved.append(QJsonObject{{"name", host.name}, {"command", host.command}});
    }
    return {{"saved", saved}, {"chosen", chosenCommand_}};
}

void HostList::restore(const QJsonObject& saved) {
    entries_.clear();
    const QJsonArray list = saved["saved"].toArray();
    for (const auto& entry : list) {
        const QJsonObject host = entry.toObject();
        entries_.push_back({host["name"].toString(), host["command"].toString()});
    }
    chosenCommand_ = saved["chosen"].toString();
    Q_EMIT changed();
}

}  // namespace warpglass::views
