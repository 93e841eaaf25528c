#include "views/session/module_watch.h"

#include <QFileInfo>
#include <QSet>

#include <utility>

#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {

ModuleWatch::ModuleWatch() {
    timer_.setSingleShot(true);
    timer_.setInterval(diskDelayMilliseconds);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &timer_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &timer_, qOverload<>(&QTimer::start));
    connect(&timer_, &QTimer::timeout, this, [this] {
        renew();
        Q_EMIT touched();
    });
}

void ModuleWatch::watch(ModuleFiles modules) {
    modules_ = std::move(modules);
    renew();
}

// A save by renaming ends the watch on the old file. One that is not there is awaited in the nearest folder.
void ModuleWatch::renew() {
    QSet<QString> paths;
    for (const auto& module : modules_) {
        QFileInfo place(toText(module.first));
        while (!place.exists() && place.path() != place.filePath()) {
            place.setFile(place.path());
        }
        paths << place.filePath();
    }
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
        watcher_.removePaths(watched);
    }
    if (!paths.isEmpty()) {
        watcher_.addPaths(paths.values());
    }
}

}  // namespace warpglass::views
