#include "views/lessons/question_box.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>

#include <array>
#include <utility>

#include "core/lessons/markdown.h"
#include "views/lessons/lesson_player.h"
#include "views/lessons/prose_label.h"
#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using lessons::Task;

void drawBox(QWidget* widget, Token line, Token fill) {
    QPainter painter(widget);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(color(line));
    painter.setBrush(color(fill));
    painter.drawRoundedRect(QRectF(widget->rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
}

}  // namespace

class TintedBox : public QWidget {
public:
    TintedBox(ProseLabel* heading, ProseLabel* text) : column_(new QVBoxLayout(this)) {
        column_->setContentsMargins(12, 10, 12, 10);
        column_->setSpacing(5);
        column_->addWidget(heading);
        column_->addWidget(text);
    }

    QVBoxLayout* column() const { return column_; }
    void setFill(Token fill) {
        fill_ = fill;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { drawBox(this, fill_, fill_); }

private:
    QVBoxLayout* column_;
    Token fill_ = Token::AccentSoft;
};

class OptionButton : public QAbstractButton {
public:
    OptionButton(const std::string& markdown, const lessons::ReadFile& images) {
        setAccessibleName(toText(markdown));
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        auto* label = new ProseLabel(Theme::uiFont(13));
        label->setMarkdown(markdown, images);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(10, 7, 10, 5);
        row->addWidget(label);
    }

    void setVerdict(bool isRight) {
        isRight_ = isRight;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (isRight_) {
            drawBox(this, *isRight_ ? Token::Success : Token::Warning,
                    *isRight_ ? Token::SuccessSoft : Token::WarningSoft);
        } else {
            drawBox(this, underMouse() || hasFocus() ? Token::Accent : Token::Border, Token::Surface);
        }
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            click();
        } else {
            QAbstractButton::keyPressEvent(event);
        }
    }

private:
    std::optional<bool> isRight_;
};

QuestionBox::QuestionBox(LessonPlayer& player)
    : player_(player),
      kind_(new ProseLabel(Theme::uiFont(11, true))),
      question_(new ProseLabel(Theme::uiFont(13, true))),
      guess_(new QLineEdit),
      check_(new QPushButton(tr("Check"))),
      optionColumn_(new QVBoxLayout),
      verdict_(new ProseLabel(Theme::uiFont(12, true))),
      reply_(new ProseLabel(Theme::uiFont(13))) {
    asking_ = new TintedBox(kind_, question_);
    replying_ = new TintedBox(verdict_, reply_);
    setTextColor(kind_, Token::Accent);
    guess_->setAccessibleName(tr("Your answer"));
    guess_->setPlaceholderText(tr("A whole number"));
    check_->setAccessibleName(check_->text());
    reply_->setObjectName("lesson-reply");
    auto* row = new QHBoxLayout;
    row->addWidget(guess_, 1);
    row->addWidget(check_, 0, Qt::AlignLeft);
    asking_->column()->addLayout(optionColumn_);
    asking_->column()->addLayout(row);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(8);
    column->addWidget(asking_);
    column->addWidget(replying_);
    connect(guess_, &QLineEdit::returnPressed, this, &QuestionBox::check);
    connect(check_, &QPushButton::clicked, this, &QuestionBox::check);
}

void QuestionBox::showQuestion() {
    qDeleteAll(std::exchange(options_, {}));
    replying_->hide();
    const bool asks = player_.question() && player_.step().task != Task::read;
    asking_->setVisible(asks);
    if (!asks) {
        return;
    }
    const Task task = player_.step().task;
    const std::array kinds{tr("Predict"), tr("Choose"), tr("Click in the Layout panel"),
                           tr("Edit the kernel")};
    kind_->setProse(kinds.at(static_cast<size_t>(task)));
    question_->setMarkdown(player_.question()->question, player_.images());
    guess_->clear();
    guess_->setReadOnly(false);
    guess_->setVisible(task == Task::predict);
    check_->setVisible(task == Task::predict || task == Task::edit);
    for (const std::string& label : player_.question()->options) {
        auto* option = new OptionButton(label, player_.images());
        connect(option, &OptionButton::clicked, this,
                [this, index = std::ssize(options_)] { player_.answer(index); });
        optionColumn_->addWidget(option);
        option->show();
        setTabOrder(options_.empty() ? static_cast<QWidget*>(check_) : options_.back(), option);
        options_.push_back(option);
    }
    if (task == Task::predict) {
        guess_->setFocus();
    }
}

// A Chinese input method gives full-width digits, and people group thousands.
void QuestionBox::check() {
    if (player_.step().task == Task::edit) {
        player_.checkEdit();
        return;
    }
    bool isNumber = false;
    const qlonglong number = guess_->text()
                                 .normalized(QString::NormalizationForm_KC)
                                 .remove(',')
                                 .remove(' ')
                                 .toLongLong(&isNumber);
    if (isNumber) {
        player_.answer(number);
    } else if (!player_.isSolved()) {
        post(tr("Not yet"), tr("Type a whole number, in digits.").toStdString(), false);
    }
}

void QuestionBox::showReply() {
    if (!player_.fault().isEmpty()) {
        post(tr("This step of the lesson is broken"), lessons::as_markdown(player_.fault().toStdString()),
             false);
        return;
    }
    const std::optional<LessonPlayer::Attempt>& attempt = player_.attempt();
    if (!attempt || player_.step().task == Task::read) {
        return;
    }
    const bool isRight = attempt->reply.is_right;
    const QString praise = attempt->wasGivenAway ? tr("The answer") : tr("Right");
    post(isRight ? praise : tr("Not yet"), attempt->reply.text, isRight);
    if (player_.step().task == Task::choose) {
        options_.at(static_cast<size_t>(attempt->number))->setVerdict(isRight);
    }
    guess_->setText(QString::number(attempt->number));
    guess_->setReadOnly(isRight);
    if (isRight) {
        check_->hide();
    } else {
        guess_->selectAll();
    }
}

void QuestionBox::post(const QString& heading, const std::string& markdown, bool isRight) {
    replying_->setFill(isRight ? Token::SuccessSoft : Token::WarningSoft);
    setTextColor(verdict_, isRight ? Token::Success : Token::Warning);
    verdict_->setProse(heading);
    reply_->setMarkdown(markdown, player_.images());
    replying_->show();
}

}  // namespace warpglass::views
