// One debugging session: the replay of a block, and the moment of it that is on view. Everything here is
// called on the UI thread and returns at once; the replay runs elsewhere.
#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <set>

#include "core/debug/replay.h"
#include "views/session/session.h"

namespace warpglass::views {

class DebugSession : public QObject {
    Q_OBJECT

public:
    explicit DebugSession(Session& session, QObject* parent = nullptr);

    // These begin a session, after the compile in progress. `start` runs to the first breakpoint, if any.
    void start();
    void start(const debug::Course& course, size_t launch);
    void findMoment(const Diagnostic& diagnostic);

    // These begin one if there is none.
    void step(debug::Stride stride, debug::Direction direction);
    void findFirstDifference();
    void showNextFault();

    // In a session it looks onwards in that block, and else in all. A history always looks in all.
    void ask(const debug::Question& question);

    void restart();
    void seekRound(int64_t round, int warp);
    void showFault(size_t fault, std::optional<size_t> witness = {});
    void followThread(int warp, int lane);
    void setBreakpoints(std::set<int> lines) { breakpoints_ = std::move(lines); }

    void cancel();  // the work in progress; the session stays where it was
    void stop();
    void interrupt(const QString& reason);  // ends it, but says why

    bool isOpen() const { return isOpen_; }  // from its start until `stop`
    bool isBusy() const { return job_.isActive() || whenCompiled_; }
    const QString& notice() const { return notice_; }  // why it ended, or what a search came to

    // Null and absent unless a block has been recorded.
    const std::shared_ptr<debug::Replay>& replay() const { return replay_; }
    const std::optional<debug::Snapshot>& snapshot() const { return snapshot_; }
    int lane() const { return lane_; }

    // The replay's, then the first difference once it is found.
    const std::vector<debug::Fault>& faults() const { return faults_; }
    const debug::Fault* currentFault() const;      // the last one shown, until another is
    const debug::Witness* currentWitness() const;  // whose moment this is, if any
    bool isAtFault() const;

Q_SIGNALS:
    void aboutToStart();  // the editor's text should be compiled now, if it has not been
    void changed();       // the replay, the faults, the notice, or whether it is open or busy
    void moved();         // the snapshot, or the thread
    void advanced(const QString& activity);

private:
    struct Result {
        std::shared_ptr<debug::Replay> replay;
        std::optional<debug::Snapshot> snapshot;
        std::optional<debug::Fault> fault;
        Message notice;
    };
    using Work = std::function<Result(const Progress&)>;

    void begin(std::function<void()> launch);
    void run(Work work);
    void accept(const Result& result);
    void followCompile();
    void then(std::function<void()> act);
    void noteInputs();
    void followInputs();

    Session& session_;
    BackgroundJob job_;
    std::function<void()> whenCompiled_;
    std::deque<std::function<void()>> queued_;  // steps that were asked for during another
    ReportPtr report_;                          // and the inputs, as they were when it began
    RunOptions inputs_;
    bool isOpen_ = false;
    QString notice_;
    std::set<int> breakpoints_;
    debug::Course course_;  // the last one, which the next session starts from
    size_t launch_ = 0;
    std::shared_ptr<debug::Replay> replay_;
    std::optional<debug::Snapshot> snapshot_;
    int lane_ = 0;
    std::vector<debug::Fault> faults_;
    std::optional<size_t> fault_;
};

}  // namespace warpglass::views
