// The lesson in progress: its step, the question, and the reply to the last answer. It has no widgets.
#pragma once

#include <QObject>

#include <functional>
#include <optional>

#include "core/lessons/tutor.h"
#include "views/lessons/lesson_library.h"
#include "views/session/selection.h"
#include "views/session/session.h"

namespace warpglass::views {

class LessonPlayer : public QObject {
    Q_OBJECT

public:
    LessonPlayer(Session& session, Selection& selection, const QString& language, QObject* parent = nullptr);

    void start(const LessonEntry& entry, int step);
    void goTo(int step);
    void stop();

    // While the window shows another file, its compiles and clicks are no answers.
    void setListening(bool listening) { listening_ = listening; }

    void answer(int64_t number);  // a prediction, or an option's index
    void checkEdit();
    void giveAway();

    bool isPlaying() const { return entry_.lesson != nullptr; }
    bool isBusy() const { return job_.isActive(); }
    const LessonEntry& entry() const { return entry_; }
    int index() const { return index_; }
    const lessons::Step& step() const { return entry_.lesson->steps.at(index_); }
    const std::string& language() const { return language_; }
    const lessons::ReadFile& images() const { return entry_.lesson->files; }
    LessonProgress& progress() { return progress_; }

    struct Attempt {
        int64_t number = 0;
        lessons::Reply reply;
        bool wasGivenAway = false;
    };
    const std::optional<lessons::Question>& question() const { return question_; }
    const std::optional<Attempt>& attempt() const { return attempt_; }
    bool isSolved() const { return attempt_ && attempt_->reply.is_right; }
    const QString& fault() const { return fault_; }  // of the lesson itself

    // Whether the learner has changed the kernel that a question is about.
    bool hasStrayed() const;

Q_SIGNALS:
    void setupWanted(const warpglass::lessons::Setup& setup);
    void stepChanged();  // also when the lesson starts or stops
    void posed();
    void replied();

private:
    using Delivery = BackgroundJob::Delivery;

    void consult(std::function<Delivery(lessons::Tutor&)> work);
    void judge(const lessons::Answer& answer);
    void accept(const Attempt& attempt);
    bool awaits(lessons::Task task) const;
    bool showsStart() const;
    void followClick(Selection::Parts parts, const QObject* origin);

    Session& session_;
    Selection& selection_;
    std::string language_;
    LessonProgress progress_;
    LessonEntry entry_;
    int index_ = 0;
    bool listening_ = false;
    std::optional<lessons::Question> question_;
    std::optional<Attempt> attempt_;
    QString fault_;
    BackgroundJob job_;
};

}  // namespace warpglass::views
