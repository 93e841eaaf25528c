#include "views/lessons/lesson_player.h"

#include <QCoreApplication>

#include <algorithm>

#include "core/lessons/markdown.h"
#include "views/session/text.h"

namespace warpglass::views {

using lessons::Task;
using lessons::Tutor;

LessonPlayer::LessonPlayer(Session& session, Selection& selection, const QString& language, QObject* parent)
    : QObject(parent), session_(session), selection_(selection), language_(language.toStdString()) {
    connect(&selection, &Selection::changed, this, &LessonPlayer::followClick);
    connect(&session, &Session::compiled, this, [this] {
        if (awaits(Task::edit) && (attempt_ || !showsStart())) {
            checkEdit();
        }
    });
    connect(&job_, &BackgroundJob::failed, this, [this](const QString& reason) {
        fault_ = toText(say("A fault in warpglass itself: {0}", reason.toStdString()));
        Q_EMIT replied();
    });
}

void LessonPlayer::start(const LessonEntry& entry, int step) {
    entry_ = entry;
    goTo(step);
}

void LessonPlayer::goTo(int step) {
    index_ = std::clamp(step, 0, static_cast<int>(entry_.lesson->steps.size()) - 1);
    question_.reset();
    attempt_.reset();
    fault_.clear();
    consult([this](Tutor& tutor) {
        return [this, question = tutor.pose()] {
            question_ = question;
            Q_EMIT posed();
            if (this->step().task == Task::read) {
                accept({.reply = {.is_right = true}});
            }
        };
    });
    Q_EMIT setupWanted(this->step().before);
    Q_EMIT stepChanged();
}

void LessonPlayer::stop() {
    job_.cancel();
    entry_ = {};
    question_.reset();
    attempt_.reset();
    fault_.clear();
    Q_EMIT stepChanged();
}

void LessonPlayer::consult(std::function<Delivery(Tutor&)> work) {
    job_.start([this, work = std::move(work), entry = entry_, index = index_,
                language = language_](const Progress& progress) -> Delivery {
        Tutor tutor(entry.lesson->steps.at(index), language, progress, [](const std::string& id) {
            return QCoreApplication::translate("core", id.c_str()).toStdString();
        });
        try {
            return work(tutor);
        } catch (const UserError& error) {
            return [this, folder = entry.folder, fault = error.diagnostic()] {
                fault_ = faultText(folder, fault);
                Q_EMIT replied();
            };
        }
    });
}

bool LessonPlayer::awaits(Task task) const {
    return listening_ && question_ && !isSolved() && step().task == task;
}

bool LessonPlayer::showsStart() const {
    const ReportPtr& latest = session_.latest();
    const lessons::Setup& start = step().before;
    return !latest || session_.isCompiling() ||
           (latest->text == start.source && latest->arch == start.arch && latest->rules == start.rules &&
            session_.options().settings == start.settings);
}

bool LessonPlayer::hasStrayed() const {
    return listening_ && isPlaying() && !isSolved() && step().task != Task::edit && !showsStart();
}

void LessonPlayer::answer(int64_t number) {
    if (awaits(Task::predict) || awaits(Task::choose)) {
        judge({.number = number});
    }
}

void LessonPlayer::checkEdit() {
    if (awaits(Task::edit) && session_.latest()) {
        judge({.report = session_.latest()});
    }
}

void LessonPlayer::followClick(Selection::Parts parts, const QObject* origin) {
    const Selected& selected = selection_.current();
    if (!awaits(Task::click) || origin == this || !selected.element || !session_.report() ||
        !parts.testAnyFlags(Selection::Element | Selection::Buffer)) {
        return;
    }
    const std::string wanted = lessons::full_buffer_name(*session_.report(), step().before.buffer);
    if (selected.buffer == wanted) {
        judge({.number = *selected.element, .report = session_.report()});
        return;
    }
    const Message elsewhere = say("That is an element of `{0}`. Choose `{1}` at the top of the Layout panel.",
                                  selected.buffer, wanted.empty() ? step().before.buffer : wanted);
    job_.cancel();
    accept({.reply = {.text = lessons::as_markdown(toText(elsewhere).toStdString())}});
}

void LessonPlayer::judge(const lessons::Answer& answer) {
    consult([this, answer](Tutor& tutor) {
        return [this, attempt = Attempt{answer.number, tutor.judge(answer)}] { accept(attempt); };
    });
}

void LessonPlayer::giveAway() {
    if (!question_ || isSolved()) {
        return;
    }
    consult([this](Tutor& tutor) {
        const lessons::Answer answer = tutor.solution();
        return [this, attempt = Attempt{answer.number, tutor.judge(answer), true}] { accept(attempt); };
    });
}

void LessonPlayer::accept(const Attempt& attempt) {
    attempt_ = attempt;
    fault_.clear();
    if (isSolved()) {
        progress_.markSolved(entry_, index_);
        lessons::Setup shown = step().after;
        if (step().task == Task::click && shown.element.empty() && shown.buffer == step().before.buffer) {
            shown.element = {attempt.number};
        }
        // The learner's own edit, or own click, stays on show.
        const bool isOwn =
            !attempt.wasGivenAway && (step().task == Task::edit || step().task == Task::read ||
                                      (step().task == Task::click && step().after == step().before));
        if (!isOwn && listening_) {
            Q_EMIT setupWanted(shown);
        }
    }
    Q_EMIT replied();
}

}  // namespace warpglass::views
