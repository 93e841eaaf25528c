// A folder's Python files as a tree, with their kernels and the state of each. All reading is off the UI
// thread.
#pragma once

#include <QStandardItemModel>

#include <deque>
#include <map>

#include "core/project/index.h"
#include "views/session/background_job.h"

namespace warpglass::views {

class ProjectModel : public QStandardItemModel {
    Q_OBJECT

public:
    // A kernel's row has all three, and a file's the first. `HealthRole` is absent until the kernel is
    // compiled.
    enum Role : uint16_t { PathRole = Qt::UserRole, KernelRole, LineRole, HealthRole, HasKernelsRole };

    explicit ProjectModel(QObject* parent = nullptr);

    void open(const QString& folder, Arch arch);  // an empty one closes it
    const QString& folder() const { return folder_; }

    // After a save: its kernels may be others now.
    void reread(const QString& path);
    void setState(const QString& path, const QString& kernel, const projects::KernelState& state);

    QModelIndex indexOf(const QString& path, const QString& kernel = {}) const;
    QModelIndex firstKernel() const;
    QString summary() const;  // "41 kernels: 38 compile"
    bool isIndexing() const { return indexJob_.isActive(); }
    bool isBusy() const { return isIndexing() || checkJob_.isActive(); }

Q_SIGNALS:
    void indexed();
    void summaryChanged();

private:
    QStandardItem* itemFor(const QString& path, bool isFile);
    void show(const projects::File& file);
    void checkNext();

    QString folder_;
    Arch arch_ = Arch::sm_90a;
    bool isComplete_ = true;
    std::map<QString, QStandardItem*> items_;  // of files and folders, by path
    std::map<std::pair<QString, QString>, std::optional<projects::Health>> kernels_;
    std::deque<std::pair<QString, QString>> unchecked_;
    BackgroundJob indexJob_;
    BackgroundJob checkJob_;
};

}  // namespace warpglass::views
