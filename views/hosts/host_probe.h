// Asks a machine what it has, off the UI thread, and keeps the answer.
#pragma once

#include <QObject>

#include <cstdint>

#include "core/device/machine.h"
#include "views/hosts/host_list.h"
#include "views/session/background_job.h"

namespace warpglass::views {

struct HostState {
    enum class Link : uint8_t { Idle, Connecting, Copying, Connected, Failed };

    Launcher launcher;  // empty for this machine
    Link link = Link::Idle;
    Machine machine;           // once connected
    QString banner;            // likewise
    QString failure;           // why it failed
    bool lacksWorker = false;  // and whether a copy of ours would mend that

    bool isBusy() const { return link == Link::Connecting || link == Link::Copying; }
};

class HostProbe : public QObject {
    Q_OBJECT

public:
    explicit HostProbe(QObject* parent = nullptr);

    // Each drops the answer that is still awaited, if there is one.
    void probe(const Launcher& launcher) { start(launcher, HostState::Link::Connecting); }
    void copyWorker(const Launcher& launcher) { start(launcher, HostState::Link::Copying); }
    void forget(const Launcher& launcher);

    const HostState& state() const { return state_; }

    QString summary() const;  // a few words, such as the GPU's name
    QString details() const;  // whole sentences, one to a line

Q_SIGNALS:
    void changed();

private:
    void start(const Launcher& launcher, HostState::Link link);
    void setState(HostState state);

    HostState state_;
    BackgroundJob job_;
};

}  // namespace warpglass::views
