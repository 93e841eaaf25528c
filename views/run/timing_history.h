// The timings of one kernel's runs, each with what had changed since the one before.
#pragma once

#include <QCoreApplication>
#include <QString>

#include <vector>

#include "views/session/session.h"

namespace warpglass::views {

class TimingHistory {
    Q_DECLARE_TR_FUNCTIONS(TimingHistory)

public:
    struct Entry {
        Timing timing;
        QString change;
    };

    // Ignores a run that was not timed, or is already here. Another file or kernel starts afresh.
    void record(const QString& path, const Outcome& outcome);

    const std::vector<Entry>& entries() const { return entries_; }

    // What is missing and how to get it, if the last run wanted a GPU and found none.
    const QString& whyNoGpu() const { return whyNoGpu_; }

private:
    QString changeTo(const Report& report) const;

    QString path_;
    QString whyNoGpu_;
    ReportPtr report_;
    std::weak_ptr<const RunReport> run_;
    std::vector<Entry> entries_;
};

}  // namespace warpglass::views
