#include "views/atlas/fragments_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QSplitter>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

#include "core/support/diagnostic.h"
#include "views/atlas/fragment_board.h"
#include "views/atlas/picture_file.h"
#include "views/atlas/register_strips.h"
#include "views/panel/card.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

QScrollArea* scrolled(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

}  // namespace

FragmentsView::FragmentsView(QWidget* parent)
    : QWidget(parent),
      question_(new QLineEdit),
      answer_(makeLabel({}, Theme::uiFont(13), Token::Muted)),
      threadTitle_(makeLabel({}, Theme::uiFont(12), Token::Muted)),
      board_(new FragmentBoard),
      strips_(new RegisterStrips),
      boardArea_(scrolled(board_)),
      stripsArea_(scrolled(strips_)) {
    auto* lower = new QWidget;
    auto* registers = new QVBoxLayout(lower);
    registers->setContentsMargins(0, 0, 0, 0);
    registers->setSpacing(0);
    threadTitle_->setContentsMargins(20, 8, 20, 4);
    registers->addWidget(threadTitle_);
    registers->addWidget(stripsArea_, 1);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(boardArea_);
    splitter->addWidget(lower);
    splitter->setSizes({7000, 3000});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(makeAskRow());
    column->addWidget(splitter, 1);
    boardArea_->installEventFilter(this);
    board_->installEventFilter(this);

    connect(question_, &QLineEdit::textEdited, this, [this] { ask(false); });
    connect(question_, &QLineEdit::returnPressed, this, [this] { ask(true); });
    connect(board_, &FragmentBoard::hovered, this, [this](const std::optional<atlas::Question>& question) {
        showAnswer(question ? question : asked_);
    });
    connect(board_, &FragmentBoard::chosen, this, &FragmentsView::choose);
    connect(strips_, &RegisterStrips::chosen, this, &FragmentsView::choose);
}

QLayout* FragmentsView::makeAskRow() {
    question_->setAccessibleName(tr("Question"));
    question_->setClearButtonEnabled(true);
    question_->setFixedWidth(330);
    question_->setTextMargins(6, 0, 0, 0);
    answer_->setAccessibleName(tr("Answer"));
    answer_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    answer_->setFixedHeight(36);
    answer_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(20, 8, 12, 0);
    row->setSpacing(0);
    row->addWidget(question_);
    row->addSpacing(14);
    row->addWidget(answer_, 1);
    row->addWidget(makeToolButton("zoom-out", tr("Zoom Out"), [this] { zoomBy(0.5); }));
    row->addWidget(makeToolButton("zoom-in", tr("Zoom In"), [this] { zoomBy(2); }));
    row->addWidget(makeSaveButton(
        [this] { return stackedDrawing(toText(row_->opcode), {board_, threadTitle_, strips_}); }));
    return row;
}

void FragmentsView::setRow(const Instruction& row) {
    row_ = &row;
    question_->setPlaceholderText(row.matrices > 0 ? tr("who supplies row 5?   what does lane 7 hold?")
                                                   : tr("who holds A[5, 9]?   what does lane 7 hold?"));
    board_->setRow(row);
    strips_->setRow(row);
    zoom_ = 1;
    zoomBy(1);
    ask(true);
}

// What is still being typed is not corrected.
void FragmentsView::ask(bool isFinal) {
    asked_.reset();
    try {
        if (!question_->text().trimmed().isEmpty()) {
            asked_ = atlas::read_question(*row_, question_->text().toStdString());
        }
        showAnswer(asked_);
        scrollToAnswer();
    } catch (const UserError& error) {
        showAnswer({});
        answer_->setText(toHtml(toText(error.diagnostic().message)));
        setTextColor(answer_, isFinal ? Token::Warning : Token::Muted);
    }
}

void FragmentsView::choose(const std::optional<atlas::Question>& question) {
    const std::vector<atlas::Sheet> sheets = atlas::sheets_of(*row_);
    question_->setText(question ? toText(atlas::cell_text(sheets[*question->sheet], *question->cell))
                                : QString());
    ask(true);
}

void FragmentsView::showAnswer(const std::optional<atlas::Question>& question) {
    const atlas::Answer answer = atlas::answer(*row_, question.value_or(atlas::Question{}));
    const bool isOfCell = question && question->cell;
    const std::optional<atlas::Found> found =
        isOfCell && !answer.found.empty() ? std::optional(answer.found.front()) : std::nullopt;
    const int thread = found ? found->holding.thread : question ? question->thread : 0;
    const bool marksThread = found || (question && !isOfCell);
    board_->mark(marksThread ? std::optional(thread) : std::nullopt, question.value_or(atlas::Question{}));
    strips_->showThread(thread, found);
    threadTitle_->setText(
        toHtml((row_->family == Family::tcgen05_mma ? tr("The columns of %1") : tr("The registers of %1"))
                   .arg(toText(atlas::thread_text(*row_, thread)))));
    answer_->setText(
        toHtml(question ? toText(answer.headline)
                        : tr("Ask, or point at an element. Its number is the thread that holds it.")));
    setTextColor(answer_, question ? Token::Text : Token::Muted);
}

void FragmentsView::scrollToAnswer() {
    if (!asked_ || !asked_->cell) {
        return;
    }
    const QPoint cell = board_->areaOf(*asked_->sheet, *asked_->cell).center().toPoint();
    boardArea_->ensureVisible(cell.x(), cell.y());
    for (const atlas::Found& found : atlas::answer(*row_, *asked_).found) {
        if (atlas::sheets_of(*row_)[found.sheet].has_words()) {
            stripsArea_->ensureVisible(
                0, qRound(strips_->areaOf(found.sheet, found.holding.slot).center().y()), 0, 28);
        }
    }
}

void FragmentsView::zoomBy(double factor) {
    zoom_ = std::clamp(zoom_ * factor, 1.0, 16.0);
    board_->fitTo(boardArea_->size(), zoom_);
}

bool FragmentsView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == boardArea_ && event->type() == QEvent::Resize) {
        zoomBy(1);
    }
    if (watched == board_ && event->type() == QEvent::Wheel) {
        if (const auto* wheel = static_cast<QWheelEvent*>(event);
            wheel->modifiers().testFlag(Qt::ControlModifier)) {
            zoomBy(std::pow(1.25, wheel->angleDelta().y() / 120.0));
            return true;
        }
    }
    return QWidget::eventFilter(watched, event);
}

}  // namespace warpglass::views
