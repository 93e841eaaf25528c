// The machines that the user has saved, each as the launcher that reaches it.
#pragma once

#include <QJsonObject>
#include <QObject>

#include <optional>
#include <string>
#include <vector>

namespace warpglass::views {

using Launcher = std::vector<std::string>;

struct Host {
    QString name;
    QString command;  // as typed

    Launcher launcher() const;  // empty while the command is not one
    QString title() const;      // the name, else the command

    bool operator==(const Host&) const = default;
};

class HostList : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    // Those that can be used. `entries` also has the ones whose command is half typed.
    std::vector<Host> hosts() const;
    const std::vector<Host>& entries() const { return entries_; }
    void setEntries(std::vector<Host> entries);

    // The saved host with this launcher, else one that is named by it.
    Host hostOf(const Launcher& launcher) const;

    // Where runs took place last; empty for this machine. Only a saved host is remembered.
    Launcher chosen() const;
    void choose(const Launcher& launcher);

    QJsonObject toJson() const;
    void restore(const QJsonObject& saved);

Q_SIGNALS:
    void changed();

private:
    std::vector<Host> entries_;
    QString chosenCommand_;
};

}  // namespace warpglass::views
