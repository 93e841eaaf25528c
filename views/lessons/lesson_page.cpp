#include "views/lessons/lesson_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>

#include "views/lessons/step_strip.h"
#include "views/panel/card.h"
#include "views/panel/notice_bar.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int columns = 3;

}  // namespace

LessonPage::LessonPage(QWidget* parent) : QScrollArea(parent) {
    setAccessibleName(tr("Lessons"));
    setFrameShape(QFrame::NoFrame);
    setAlignment(Qt::AlignHCenter);
    setWidgetResizable(true);
}

void LessonPage::showShelves(const std::vector<Shelf>& shelves, const LessonProgress& progress,
                             const std::string& language) {
    upNext_ = nullptr;
    auto* content = new QWidget;
    content->setMaximumWidth(1080);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(32, 22, 32, 20);
    column->setSpacing(12);
    column->addLayout(makeHeading());
    for (const Shelf& shelf : shelves) {
        if (shelf.folder != bundledLessons) {
            column->addLayout(makeShelfTitle(shelf));
        }
        column->addLayout(makeGrid(shelf, progress, language));
        for (const LessonEntry& entry : shelf.entries) {
            if (!entry.lesson) {
                auto* fault = new NoticeBar;
                column->addWidget(fault);
                fault->post(NoticeBar::Tone::Error, entry.failure);
            }
        }
    }
    column->addLayout(makeFooter(progress, language));
    column->addStretch(1);

    // The old page may be the one whose button is being clicked.
    if (QWidget* old = takeWidget()) {
        old->deleteLater();
    }
    setWidget(content);
    setFocusProxy(upNext_);
}

QLayout* LessonPage::makeHeading() {
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(makeLabel(tr("Lessons"), Theme::uiFont(24, true), Token::Text));
    words->addWidget(
        makeLabel(tr("Predict, click or edit, and the compiler checks your answer. No GPU is needed."),
                  Theme::uiFont(14), Token::Muted));
    auto* row = new QHBoxLayout;
    row->addLayout(words, 1);
    row->addWidget(makeToolButton("close", tr("Close the list of lessons"), [this] { Q_EMIT closed(); }), 0,
                   Qt::AlignTop);
    return row;
}

QLayout* LessonPage::makeShelfTitle(const Shelf& shelf) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 8, 0, 0);
    row->addWidget(makeLabel(shelf.folder, Theme::uiFont(14, true), Token::Text), 1);
    if (shelf.isRemovable) {
        row->addWidget(makeToolButton("close", tr("Take this folder off the list"),
                                      [this, folder = shelf.folder] { Q_EMIT folderRemoved(folder); }));
    }
    return row;
}

QLayout* LessonPage::makeGrid(const Shelf& shelf, const LessonProgress& progress,
                              const std::string& language) {
    auto* grid = new QGridLayout;
    grid->setSpacing(12);
    for (int column = 0; column < columns; ++column) {
        grid->setColumnStretch(column, 1);
    }
    int place = 0;
    for (const LessonEntry& entry : shelf.entries) {
        if (!entry.lesson) {
            continue;
        }
        const int count = static_cast<int>(entry.lesson->steps.size());
        const std::set<int> solved = progress.solved(entry);
        const bool isFinished = std::ssize(solved) == count;
        const QString title =
            QString::number(place + 1) + ". " + toText(entry.lesson->title.in(language).text());
        auto* card =
            new Card(isFinished ? title + "  ✓" : title, toText(entry.lesson->summary.in(language).text()));
        card->setObjectName(toText(entry.lesson->name));
        auto* strip = new StepStrip;
        strip->setSteps(count, solved);
        strip->setAttribute(Qt::WA_TransparentForMouseEvents);
        card->layout()->addWidget(strip);
        connect(card, &Card::clicked, this, [this, entry] { Q_EMIT lessonChosen(entry); });
        grid->addWidget(card, place / columns, place % columns);
        upNext_ = upNext_ == nullptr && !isFinished ? card : upNext_;
        ++place;
    }
    return grid;
}

QLayout* LessonPage::makeFooter(const LessonProgress& progress, const std::string& language) {
    auto* add = new QPushButton(icon("open", Token::Accent), ' ' + tr("Add a Folder of Lessons…"));
    auto* forget = new QPushButton(tr("Forget My Progress"));
    forget->setEnabled(!progress.toJson().isEmpty());
    connect(add, &QPushButton::clicked, this, &LessonPage::folderWanted);
    connect(forget, &QPushButton::clicked, this, [this] {
        if (QMessageBox::question(this, tr("Lessons"),
                                  tr("Mark every step of every lesson as not yet solved?")) ==
            QMessageBox::Yes) {
            Q_EMIT progressForgotten();
        }
    });
    auto* row = new QHBoxLayout;
    row->addWidget(add);
    row->addWidget(forget);
    row->addSpacing(8);
    const QString credit =
        language == "zh_CN" ? tr("The Chinese text of the built-in lessons is model-translated.") : QString();
    row->addWidget(makeLabel(credit, Theme::uiFont(12), Token::Muted), 1);
    return row;
}

}  // namespace warpglass::views
