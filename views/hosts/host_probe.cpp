#include "views/hosts/host_probe.h"

#include <QStringList>

#include <utility>

#include "core/device/launcher.h"
#include "core/device/worker.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

using Link = HostState::Link;

HostState reach(const Launcher& launcher, bool copiesFirst, const Progress& progress) {
    try {
        if (copiesFirst) {
            copy_worker(launcher, progress);
        }
        Worker worker(launcher, progress);
        return {launcher, Link::Connected, worker.machine(), toText(last_line_of(worker.banner()))};
    } catch (const WorkerLacking& lack) {
        return {.launcher = launcher,
                .link = Link::Failed,
                .failure = toText(lack.finding()),
                .lacksWorker = true};
    } catch (const UserError& error) {
        return {.launcher = launcher, .link = Link::Failed, .failure = toText(error.diagnostic().message)};
    }
}

}  // namespace

HostProbe::HostProbe(QObject* parent) : QObject(parent) {
    connect(&job_, &BackgroundJob::failed, this, [this](const QString& reason) {
        setState({.launcher = state_.launcher, .link = Link::Failed, .failure = reason});
    });
}

void HostProbe::start(const Launcher& launcher, Link link) {
    job_.start([this, launcher, link](const Progress& progress) {
        return [this, found = reach(launcher, link == Link::Copying, progress)] { setState(found); };
    });
    setState({launcher, link});
}

void HostProbe::forget(const Launcher& launcher) {
    job_.cancel();
    setState({launcher});
}

void HostProbe::setState(HostState state) {
    state_ = std::move(state);
    Q_EMIT changed();
}

QString HostProbe::summary() const {
    switch (state_.link) {
    case Link::Connecting:
        return tr("Connecting…");
    case Link::Copying:
        return tr("Copying the worker…");
    case Link::Connected:
        return state_.machine.gpu ? toText(state_.machine.gpu->name) : tr("No GPU: runs use the simulator");
    case Link::Idle:
    case Link::Failed:
        break;
    }
    return tr("Not connected");
}

QString HostProbe::details() const {
    if (state_.link != Link::Connected) {
        return state_.failure;
    }
    const Machine& machine = state_.machine;
    QStringList lines;
    if (machine.gpu) {
        const std::optional<Arch> arch = best_arch(*machine.gpu);
        lines << tr("%1, %2 multiprocessors, %3 of memory.")
                     .arg(arch ? toText(name_of(*arch)) : tr("Too old for any target"))
                     .arg(machine.gpu->multiprocessors)
                     .arg(bytesText(machine.gpu->memory_bytes));
    }
    if (const std::optional<Message>& missing =
            machine.gpu ? machine.nvrtc.missing : machine.driver.missing) {
        lines << toText(*missing);
    }
    if (!state_.banner.isEmpty()) {
        lines << tr("A banner before the worker's greeting was passed over. It ends: %1").arg(state_.banner);
    }
    return lines.join('\n');
}

}  // namespace warpglass::views
