#include "views/lessons/lesson_panel.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>

#include "views/lessons/lesson_player.h"
#include "views/lessons/prose_label.h"
#include "views/lessons/question_box.h"
#include "views/lessons/step_strip.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int margin = 14;

}  // namespace

LessonPanel::LessonPanel(Session& session, Selection& selection, LessonPlayer& player)
    : Panel(session, selection),
      player_(player),
      place_(new ProseLabel(Theme::uiFont(12))),
      strip_(new StepStrip),
      strayed_(new NoticeBar),
      scroll_(new QScrollArea),
      title_(new ProseLabel(Theme::uiFont(17, true))),
      text_(new ProseLabel(Theme::uiFont(13))),
      question_(new QuestionBox(player)),
      giveAway_(new QPushButton(tr("Show Me"))),
      next_(new QPushButton) {
    setTextColor(place_, Token::Muted);
    controls()->setContentsMargins(margin, 4, 6, 0);
    controls()->addWidget(place_, 1);
    controls()->addWidget(makeToolButton("list", tr("All lessons"), [this] { Q_EMIT listWanted(); }));

    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setWidgetResizable(true);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll_->setWidget(makeBody());
    auto* stripRow = new QHBoxLayout;
    stripRow->setContentsMargins(margin, 0, margin, 2);
    stripRow->addWidget(strip_);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(stripRow);
    column->addWidget(strayed_);
    column->addWidget(scroll_, 1);
    column->addLayout(makeButtons());
    setContent(content);
    setFocusProxy(scroll_);

    connect(&player, &LessonPlayer::stepChanged, this, &LessonPanel::showStep);
    connect(&player, &LessonPlayer::posed, this, &LessonPanel::showStep);
    connect(&player, &LessonPlayer::replied, this, &LessonPanel::showReply);
    connect(strip_, &StepStrip::chosen, &player, &LessonPlayer::goTo);
    connect(scroll_->verticalScrollBar(), &QScrollBar::rangeChanged, this, [this](int /*least*/, int most) {
        scroll_->verticalScrollBar()->setValue(followsEnd_ ? most : 0);
    });
}

QWidget* LessonPanel::makeBody() {
    auto* body = new QWidget;
    setFillColor(body, Token::Surface);
    body->setMinimumHeight(1);  // so that its height follows only from its width
    auto* column = new QVBoxLayout(body);
    column->setContentsMargins(margin, 8, margin, 8);
    column->setSpacing(8);
    column->addWidget(title_);
    column->addWidget(text_);
    column->addSpacing(2);
    column->addWidget(question_);
    column->addStretch(1);
    return body;
}

QLayout* LessonPanel::makeButtons() {
    back_ =
        makeToolButton("chevron-left", tr("Previous step"), [this] { player_.goTo(player_.index() - 1); });
    giveAway_->setAccessibleName(giveAway_->text());
    giveAway_->setToolTip(tr("Gives the answer, and explains it"));
    next_->setObjectName("lesson-next");
    next_->setAutoDefault(true);  // so that Enter presses it
    connect(giveAway_, &QPushButton::clicked, &player_, &LessonPlayer::giveAway);
    connect(next_, &QPushButton::clicked, this, &LessonPanel::advance);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 6, margin, 8);
    row->setSpacing(4);
    row->addWidget(back_);
    row->addWidget(
        makeToolButton("reset", tr("Start the step again"), [this] { player_.goTo(player_.index()); }));
    row->addStretch(1);
    row->addWidget(giveAway_);
    row->addWidget(next_);
    return row;
}

bool LessonPanel::isBusy() const {
    return player_.isBusy();
}

void LessonPanel::refresh() {
    if (!player_.isPlaying()) {
        place_->setProse({});
        showEmpty(tr("No lesson is open. The button above lists them."));
        return;
    }
    showContent();
    if (player_.hasStrayed()) {
        strayed_->post(NoticeBar::Tone::Warning,
                       tr("You have changed the kernel that this question is about."));
        strayed_->addChoice(tr("Put It Back"), [this] { player_.goTo(player_.index()); });
    } else {
        strayed_->hide();
    }
}

void LessonPanel::showStep() {
    followsEnd_ = false;
    refresh();
    if (!player_.isPlaying()) {
        return;
    }
    const lessons::Question question = player_.question().value_or(lessons::Question());
    title_->setMarkdown(question.title);
    text_->setMarkdown(question.text, player_.images());
    // Or a second Enter would skip the new step.
    if (next_->hasFocus()) {
        scroll_->setFocus();
    }
    question_->showQuestion();
    scroll_->verticalScrollBar()->setValue(0);
    showPlace();
}

void LessonPanel::showReply() {
    followsEnd_ = player_.step().task != lessons::Task::read;
    question_->showReply();
    scroll_->verticalScrollBar()->setValue(followsEnd_ ? scroll_->verticalScrollBar()->maximum() : 0);
    refresh();
    showPlace();
    // Whoever has just solved an edit may still be typing.
    if (player_.isSolved() && player_.step().task != lessons::Task::edit) {
        next_->setFocus();
    }
}

void LessonPanel::showPlace() {
    const LessonEntry& entry = player_.entry();
    const int count = static_cast<int>(entry.lesson->steps.size());
    const QString title = toText(entry.lesson->title.in(player_.language()).text());
    place_->setProse(title + QString("  ·  %1 / %2").arg(player_.index() + 1).arg(count));
    strip_->setSteps(count, player_.progress().solved(entry), player_.index());
    back_->setEnabled(player_.index() > 0);
    giveAway_->setVisible(!player_.isSolved());
    const QString onward = player_.index() + 1 == count ? tr("Finish") : tr("Next");
    next_->setText(player_.isSolved() ? onward : tr("Skip"));
    next_->setAccessibleName(next_->text());
    next_->setDefault(player_.isSolved());
}

void LessonPanel::advance() {
    if (player_.index() + 1 < std::ssize(player_.entry().lesson->steps)) {
        player_.goTo(player_.index() + 1);
    } else {
        Q_EMIT finished();
    }
}

}  // namespace warpglass::views
