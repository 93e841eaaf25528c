// Tells when a module of the kernel may have been changed, removed or made.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include "core/eval/module_files.h"

namespace warpglass::views {

class ModuleWatch : public QObject {
    Q_OBJECT

public:
    ModuleWatch();

    void watch(ModuleFiles modules);  // in place of the earlier ones

Q_SIGNALS:
    void touched();

private:
    void renew();

    ModuleFiles modules_;
    QFileSystemWatcher watcher_;
    QTimer timer_;
};

}  // namespace warpglass::views
