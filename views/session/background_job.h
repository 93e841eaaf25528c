// Work off the UI thread, of which only the newest counts.
#pragma once

#include <QObject>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "core/support/progress.h"

class QThread;

namespace warpglass::views {

class BackgroundJob : public QObject {
    Q_OBJECT

public:
    // The work runs on a thread of its own. What it returns is then called on the UI thread, unless the job
    // was cancelled or started again in the meantime.
    using Delivery = std::function<void()>;
    using Work = std::function<Delivery(const Progress&)>;

    using QObject::QObject;
    ~BackgroundJob() override;  // cancels, and waits

    void start(Work work);
    void cancel();
    bool isActive() const { return cancelled_ != nullptr; }
    bool hasThreads() const { return !threads_.empty(); }  // cancelled ones too

Q_SIGNALS:
    void advanced(const QString& activity, double fraction);
    void failed(const QString& reason);  // the work threw something other than Cancelled

private:
    using Flag = std::shared_ptr<std::atomic<bool>>;

    Progress progressFor(const Flag& cancelled);
    void post(const Flag& cancelled, Delivery delivery);

    Flag cancelled_;  // of the job that counts; null while there is none
    std::vector<QThread*> threads_;
};

}  // namespace warpglass::views
