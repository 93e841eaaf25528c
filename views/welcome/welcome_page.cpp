#include "views/welcome/welcome_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

#include <algorithm>
#include <utility>

#include "views/panel/action_title.h"
#include "views/panel/card.h"
#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int columns = 3;
constexpr int recentFilesShown = 4;

Card* makeExampleCard(const Example& example) {
    auto* card = new Card(example.title, example.summary);
    card->addFooter(example.fileName, Theme::codeFont(11), Token::Accent);
    return card;
}

}  // namespace

WelcomePage::WelcomePage(QWidget* parent)
    : QScrollArea(parent), recent_(new QWidget), offers_(new QGridLayout) {
    auto* content = new QWidget;
    content->setMaximumWidth(1080);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(32, 36, 32, 32);
    column->setSpacing(12);
    column->addLayout(makeHeading());
    column->addSpacing(8);
    column->addLayout(makeStartRow());
    column->addSpacing(4);
    offers_->setSpacing(12);
    column->addLayout(offers_);
    column->addSpacing(12);
    column->addWidget(makeLabel(tr("Examples"), Theme::uiFont(15, true), Token::Text));
    column->addLayout(makeExampleGrid());
    column->addStretch(1);

    setAccessibleName(tr("Welcome"));
    setFrameShape(QFrame::NoFrame);
    setAlignment(Qt::AlignHCenter);
    setWidgetResizable(true);
    setWidget(content);
}

QLayout* WelcomePage::makeHeading() {
    auto* logo = new QLabel;
    QPixmap mark = icon("warpglass").pixmap(QSize(192, 192), 1);
    mark.setDevicePixelRatio(3);
    logo->setPixmap(mark);
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(makeLabel("warpglass", Theme::uiFont(28, true), Token::Text));
    words->addWidget(
        makeLabel(tr("Write a TileLang kernel, and see which instruction runs, which thread holds each "
                     "element, and whether the result is right."),
                  Theme::uiFont(14), Token::Muted));
    auto* row = new QHBoxLayout;
    row->setSpacing(18);
    row->addWidget(logo);
    row->addLayout(words, 1);
    return row;
}

QLayout* WelcomePage::makeStartRow() {
    auto* create = new QPushButton(icon("new", Token::Accent), ' ' + tr("New Kernel"));
    auto* open = new QPushButton(icon("open", Token::Accent), ' ' + tr("Open a File…"));
    connect(create, &QPushButton::clicked, this, &WelcomePage::newRequested);
    connect(open, &QPushButton::clicked, this, &WelcomePage::openRequested);
    (new QHBoxLayout(recent_))->setContentsMargins(12, 0, 0, 0);
    auto* row = new QHBoxLayout;
    for (QPushButton* button : {create, open}) {
        button->setMinimumSize(132, 34);
        row->addWidget(button);
    }
    row->addWidget(recent_);
    row->addStretch();
    return row;
}

QLayout* WelcomePage::makeExampleGrid() {
    auto* grid = new QGridLayout;
    grid->setSpacing(12);
    int place = 0;
    for (const Example& example : allExamples()) {
        Card* card = makeExampleCard(example);
        connect(card, &Card::clicked, this, [this, example] { Q_EMIT exampleChosen(example); });
        grid->addWidget(card, place / columns, place % columns);
        ++place;
    }
    for (int column = 0; column < columns; ++column) {
        grid->setColumnStretch(column, 1);
    }
    return grid;
}

void WelcomePage::offer(const QList<QAction*>& actions) {
    QList<QAction*> offered = actions;
    offered.removeIf([](const QAction* action) { return !action->property("welcome").isValid(); });
    std::sort(offered.begin(), offered.end(), [](const QAction* left, const QAction* right) {
        return std::pair(!left->property("welcomesFirst").toBool(), left->objectName()) <
               std::pair(!right->property("welcomesFirst").toBool(), right->objectName());
    });
    // Four in one row, but five or six in two.
    const int perRow = offered.size() <= 4 ? static_cast<int>(offered.size()) : columns;
    for (int place = 0; place < offered.size(); ++place) {
        QAction* action = offered[place];
        auto* card =
            new Card(plainTitle(action).remove(u'…'), action->property("welcome").toString(), action->icon());
        connect(card, &Card::clicked, action, &QAction::trigger);
        offers_->addWidget(card, place / perRow, place % perRow);
        offers_->setColumnStretch(place % perRow, 1);
    }
}

void WelcomePage::setRecentFiles(const QStringList& paths) {
    for (QWidget* old : recent_->findChildren<QWidget*>()) {
        old->hide();
        old->deleteLater();
    }
    for (const QString& path : paths.mid(0, recentFilesShown)) {
        QToolButton* button = makeToolButton("file", path, [this, path] { Q_EMIT fileChosen(path); });
        const QString name = fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 130);
        button->setText(QString(name).replace('&', "&&"));
        button->setToolTip(toHtml(path));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        recent_->layout()->addWidget(button);
    }
}

}  // namespace warpglass::views
