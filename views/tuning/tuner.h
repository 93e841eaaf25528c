// Plans and runs searches for the session's kernel, off the UI thread.
#pragma once

#include <QObject>

#include <atomic>
#include <set>

#include "core/tune/tuning.h"
#include "views/session/session.h"

namespace warpglass::views {

using TuningPtr = std::shared_ptr<const tune::Tuning>;
using Launchers = std::vector<std::vector<std::string>>;

class Tuner : public QObject {
    Q_OBJECT

public:
    // Tests replace the search.
    using Search = std::function<tune::Tuning(const std::string& source, const tune::TuneOptions&)>;

    explicit Tuner(Session& session, QObject* parent = nullptr);
    void setSearch(Search search) { search_ = std::move(search); }

    // What a search would try now. It is made again by `plan`, and by each of the three choices below.
    void plan();
    const tune::Space& space() const { return space_; }
    const std::optional<Message>& obstacle() const { return obstacle_; }

    void giveValues(const std::string& name, const std::string& list);  // an empty list takes them back
    void setKept(const std::string& name, bool kept);                   // at the value that it has
    void setUsesConfigurations(bool uses);

    void start(size_t budget, Launchers launchers);  // after the compile in progress, if there is one
    void stop();
    bool isSearching() const { return searchJob_.isActive() || waiting_.has_value(); }
    bool isBusy() const { return isSearching() || planJob_.isActive(); }

    // Of the latest search; may be null.
    const TuningPtr& tuning() const { return tuning_; }
    bool isForThisKernel() const;
    bool isForThisVersion() const;  // nothing that it was compiled from has changed since

    // Gives the session the candidate's values, as one change. False if it has them already.
    bool apply(size_t candidate);

Q_SIGNALS:
    void planned();
    void changed();
    void advanced(const QString& activity, double fraction);
    void finished();

private:
    tune::TuneOptions optionsNow();
    void startWaiting();
    void accept(TuningPtr tuning, bool isLast);

    Session& session_;
    Search search_ = tune::tune_kernel;
    std::pair<QString, std::string> chosenFor_;  // the file and the kernel that the choices belong to
    std::map<std::string, std::vector<std::string>> given_;
    std::set<std::string> kept_;
    bool usesConfigurations_ = true;
    tune::Space space_;
    std::optional<Message> obstacle_;

    std::optional<std::pair<size_t, Launchers>> waiting_;
    QString searchedPath_;
    ReportPtr searchedReport_;
    TuningPtr tuning_;
    std::atomic<bool> stopping_ = false;
    BackgroundJob planJob_;
    BackgroundJob searchJob_;
};

}  // namespace warpglass::views
