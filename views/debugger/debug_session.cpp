#include "views/debugger/debug_session.h"

#include <algorithm>
#include <utility>

#include "core/debug/hunt.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

using debug::Direction;
using debug::Stride;

// Enough for quick presses, and so few that a held key does not run on after it is let go.
constexpr size_t mostQueued = 4;

bool isSameKernel(const Report& left, const Report& right) {
    return left.text == right.text && left.cuda.text == right.cuda.text && left.foreign == right.foreign &&
           left.arch == right.arch && left.scalar_values == right.scalar_values;
}

debug::Snapshot atFault(debug::Replay& replay, const debug::Fault& fault, const Progress& progress) {
    const bool isOfStatement = fault.diagnostic.code == Code::mismatch;
    return replay.at(fault.moment, fault.warp, isOfStatement ? Stride::statement : Stride::instruction,
                     progress);
}

Message agreement(const debug::Replay& replay) {
    return say("Block {0} matches the source when its warps run in this order.",
               replay.setting()->block_name(replay.course().block));
}

}  // namespace

DebugSession::DebugSession(Session& session, QObject* parent) : QObject(parent), session_(session) {
    connect(&session, &Session::compiled, this, &DebugSession::followCompile);
    connect(&session, &Session::runStarted, this, &DebugSession::followInputs);
    connect(&job_, &BackgroundJob::advanced, this, &DebugSession::advanced);
    connect(&job_, &BackgroundJob::failed, this, [this](const QString& reason) {
        interrupt(tr("A fault in warpglass itself ended the session: %1").arg(reason));
    });
}

void DebugSession::begin(std::function<void()> launch) {
    cancel();
    Q_EMIT aboutToStart();
    isOpen_ = true;
    notice_.clear();
    if (session_.isCompiling()) {
        whenCompiled_ = std::move(launch);
        Q_EMIT changed();
    } else {
        noteInputs();
        launch();
    }
}

void DebugSession::noteInputs() {
    report_ = session_.latest();
    inputs_ = {.inputs = session_.runOptions().inputs, .seed = session_.runOptions().seed};
}

void DebugSession::followInputs() {
    const RunOptions& now = session_.runOptions();
    const auto isSame = [](const auto& left, const auto& right) {
        return left.first == right.first && left.second.shape == right.second.shape &&
               left.second.bytes == right.second.bytes;
    };
    if (now.seed != inputs_.seed || !std::ranges::equal(now.inputs, inputs_.inputs, isSame)) {
        interrupt(tr("The inputs were changed, so the session has ended."));
    }
}

void DebugSession::followCompile() {
    const ReportPtr& latest = session_.latest();
    if (!latest) {
        stop();
        course_ = {};
        launch_ = 0;
    } else if (whenCompiled_ && !session_.isCompiling()) {
        noteInputs();
        std::exchange(whenCompiled_, {})();
    } else if (report_ && !isSameKernel(*report_, *latest)) {
        interrupt(tr("The kernel was compiled differently, so the session has ended."));
    }
}

void DebugSession::start() {
    start(course_, launch_);
}

void DebugSession::start(const debug::Course& course, size_t launch) {
    begin([this, course, launch] {
        const bool keepsSetting = replay_ && replay_->setting()->launch == launch && report_ &&
                                  isSameKernel(*replay_->setting()->report, *report_);
        run([report = report_, options = inputs_, course = course, launch, breakpoints = breakpoints_,
             setting = keepsSetting ? replay_->setting() : nullptr](const Progress& progress) mutable {
            options.progress = progress;
            setting = setting ? setting : debug::prepare(report, options, launch);
            course.block = course.block < setting->block_count() ? course.block : 0;
            const auto replay = std::make_shared<debug::Replay>(setting, course, progress);
            const debug::Snapshot first = replay->start();
            const bool stays = breakpoints.empty() || breakpoints.contains(first.status(first.warp).line);
            return Result{replay, stays ? first
                                        : replay->step(first, Stride::breakpoint, Direction::forwards,
                                                       breakpoints, progress)};
        });
    });
}

void DebugSession::findMoment(const Diagnostic& diagnostic) {
    begin([this, diagnostic] {
        run([report = report_, options = inputs_, diagnostic,
             outcome = session_.lastRun()](const Progress& progress) mutable {
            options.progress = progress;
            const auto [replay, fault] = debug::find_moment(report, options, diagnostic, outcome.run.get());
            if (fault) {
                return Result{replay, atFault(*replay, *fault, progress), fault};
            }
            return Result{replay, replay->start(), std::nullopt,
                          diagnostic.code == Code::mismatch
                              ? say("No block differs from the source when the simulator runs it alone. "
                                    "Look for a race between blocks, or compare with a run on the GPU.")
                              : say("The simulator does not meet this fault when it runs the block alone, "
                                    "with the present inputs.")};
        });
    });
}

void DebugSession::then(std::function<void()> act) {
    if (!replay_ && !isBusy()) {
        start();
    }
    if (!isBusy()) {
        act();
    } else if (queued_.size() < mostQueued) {
        queued_.push_back(std::move(act));
    }
}

void DebugSession::step(Stride stride, Direction direction) {
    if (!replay_ && !isBusy()) {
        start();
        return;
    }
    then([this, stride, direction] {
        run([replay = replay_, from = snapshot_.value(), stride, direction,
             breakpoints = breakpoints_](const Progress& progress) {
            return Result{replay, replay->step(from, stride, direction, breakpoints, progress)};
        });
    });
}

// With no session, a run that went wrong tells which block to look at, and in which order.
void DebugSession::findFirstDifference() {
    const std::vector<Diagnostic> known = session_.diagnostics();
    const auto mismatch = std::ranges::find(known, Code::mismatch, &Diagnostic::code);
    if (!replay_ && mismatch != known.end()) {
        findMoment(*mismatch);
        return;
    }
    then([this] {
        run([replay = replay_](const Progress& progress) {
            const std::optional<debug::Fault> fault = replay->first_difference(progress);
            return fault ? Result{replay, atFault(*replay, *fault, progress), fault}
                         : Result{.replay = replay, .notice = agreement(*replay)};
        });
    });
}

void DebugSession::ask(const debug::Question& question) {
    const bool isOfTensor = report_ && report_->program &&
                            std::ranges::any_of(report_->program->tensors, [&](const BufferRef& tensor) {
                                return question.subject.starts_with(tensor->name + "[");
                            });
    if (replay_ && !(question.kind == debug::Question::Kind::history && isOfTensor)) {
        then([this, question] {
            run([replay = replay_, question,
                 now = snapshot_.value().moment().tick](const Progress& progress) {
                try {
                    const std::optional<debug::Fault> found = replay->answer(question, now, progress);
                    return found ? Result{replay, atFault(*replay, *found, progress), found}
                                 : Result{.replay = replay,
                                          .notice = say("{0} That is in this block, from here on.",
                                                        no_answer_to(question))};
                } catch (const UserError& error) {
                    return Result{.replay = replay, .notice = error.diagnostic().message};
                }
            });
        });
        return;
    }
    begin([this, question] {
        run([report = report_, options = inputs_, question,
             outcome = session_.lastRun()](const Progress& progress) mutable {
            options.progress = progress;
            const auto [replay, found] = debug::ask(report, options, question, {},
                                                    outcome.report == report ? outcome.run.get() : nullptr);
            return found ? Result{replay, atFault(*replay, *found, progress), found}
                         : Result{replay, replay->start(), std::nullopt, no_answer_to(question)};
        });
    });
}

void DebugSession::showNextFault() {
    then([this] {
        if (faults_.empty()) {
            accept({.replay = replay_,
                    .notice = say("This block has no race, deadlock, overrun or uninitialised read.")});
        } else {
            showFault(!fault_ ? 0 : (*fault_ + (isAtFault() ? 1 : 0)) % faults_.size());
        }
    });
}

void DebugSession::restart() {
    if (!replay_) {
        start();
        return;
    }
    cancel();
    accept({replay_, replay_->start()});
}

void DebugSession::seekRound(int64_t round, int warp) {
    if (replay_) {
        queued_.clear();
        run([replay = replay_, round, warp](const Progress& progress) {
            return Result{replay, replay->after_round(round, warp, progress)};
        });
    }
}

void DebugSession::showFault(size_t index, std::optional<size_t> side) {
    if (index >= faults_.size()) {
        return;
    }
    const debug::Fault fault = faults_[index];
    const debug::Witness* witness =
        side && *side < fault.witnesses.size() ? &fault.witnesses[*side] : nullptr;
    queued_.clear();
    if (witness != nullptr && witness->other_block) {
        // There, this block's access is the earlier one.
        start({.block = *witness->other_block,
               .order = course_.order,
               .seed = course_.seed,
               .blocks_before = {course_.block}},
              launch_);
        showNextFault();
        return;
    }
    debug::Fault place = fault;
    if (witness != nullptr && witness->moment) {
        place.moment = *witness->moment;
        place.warp = std::max(witness->warp, 0);
    }
    run([replay = replay_, fault, place](const Progress& progress) {
        return Result{replay, atFault(*replay, place, progress), fault};
    });
}

void DebugSession::followThread(int warp, int lane) {
    if (snapshot_ && warp >= 0 && warp < snapshot_->warp_count() &&
        (snapshot_->warp != warp || lane_ != lane)) {
        snapshot_->warp = warp;
        lane_ = lane;
        Q_EMIT moved();
    }
}

void DebugSession::run(Work work) {
    job_.start([this, work = std::move(work)](const Progress& progress) -> BackgroundJob::Delivery {
        try {
            return [this, result = work(progress)] { accept(result); };
        } catch (const UserError& error) {
            return [this, why = error.diagnostic().message] { accept({.notice = why}); };
        }
    });
    Q_EMIT changed();
}

void DebugSession::accept(const Result& result) {
    notice_ = toText(result.notice);
    if (!result.replay) {
        queued_.clear();
    } else if (result.replay != replay_) {
        replay_ = result.replay;
        course_ = replay_->course();
        launch_ = replay_->setting()->launch;
        faults_ = replay_->faults();
        fault_.reset();
    }
    // Only the latest answer is kept.
    if (result.fault && result.fault->title) {
        std::erase_if(faults_, [](const debug::Fault& fault) { return fault.title.has_value(); });
    }
    snapshot_ = result.snapshot ? result.snapshot : snapshot_;
    const auto found = std::ranges::find_if(faults_, [&](const debug::Fault& fault) {
        return result.fault ? fault.diagnostic.message == result.fault->diagnostic.message &&
                                  fault.title == result.fault->title
                            : result.snapshot && fault.moment == result.snapshot->moment();
    });
    if (found != faults_.end() || result.fault) {
        fault_ = found - faults_.begin();
        if (found == faults_.end()) {
            faults_.push_back(*result.fault);
        }
    }
    if (const debug::Witness* witness = currentWitness(); witness != nullptr && witness->thread) {
        lane_ = *witness->thread % warp_size;
    }
    Q_EMIT changed();
    if (result.snapshot) {
        Q_EMIT moved();
    }
    while (!queued_.empty() && !isBusy()) {
        const std::function<void()> act = std::move(queued_.front());
        queued_.pop_front();
        act();
    }
}

const debug::Fault* DebugSession::currentFault() const {
    return fault_ ? &faults_.at(*fault_) : nullptr;
}

const debug::Witness* DebugSession::currentWitness() const {
    if (!fault_ || !snapshot_) {
        return nullptr;
    }
    const std::vector<debug::Witness>& witnesses = faults_.at(*fault_).witnesses;
    const auto found =
        std::find_if(witnesses.rbegin(), witnesses.rend(),
                     [this](const debug::Witness& witness) { return witness.moment == snapshot_->moment(); });
    return found == witnesses.rend() ? nullptr : &*found;
}

bool DebugSession::isAtFault() const {
    return fault_ && snapshot_ && faults_.at(*fault_).moment == snapshot_->moment();
}

void DebugSession::cancel() {
    const bool wasBusy = isBusy();
    job_.cancel();
    whenCompiled_ = {};
    queued_.clear();
    if (wasBusy) {
        Q_EMIT changed();
    }
}

void DebugSession::interrupt(const QString& reason) {
    if (!isOpen_ || (!replay_ && !isBusy() && !reason.isEmpty())) {
        return;
    }
    cancel();
    report_.reset();
    replay_.reset();
    snapshot_.reset();
    faults_.clear();
    fault_.reset();
    course_.blocks_before.clear();
    notice_ = reason;
    isOpen_ = !reason.isEmpty();
    Q_EMIT changed();
    Q_EMIT moved();
}

void DebugSession::stop() {
    interrupt({});
    course_.order = debug::Order::in_step;
}

}  // namespace warpglass::views
