#include "views/welcome/welcome_page.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "views/panel/tool_button.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int columns = 3;
constexpr int recentFilesShown = 4;

QLabel* makeLabel(const QString& text, const QFont& font, Token token) {
    auto* label = new QLabel(toHtml(text));
    label->setFont(font);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::NoTextInteraction);
    setTextColor(label, token);
    return label;
}

class ExampleCard : public QAbstractButton {
public:
    explicit ExampleCard(const Example& example) {
        setAccessibleName(example.title);
        setAccessibleDescription(example.summary);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(16, 14, 16, 12);
        column->addWidget(makeLabel(example.title, Theme::uiFont(14, true), Token::Text));
        column->addWidget(makeLabel(example.summary, Theme::uiFont(12), Token::Muted));
        column->addStretch();
        column->addWidget(makeLabel(example.fileName, Theme::codeFont(11), Token::Accent));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(color(underMouse() || hasFocus() ? Token::Accent : Token::Border));
        painter.setBrush(color(isDown() ? Token::AccentSoft : Token::Surface));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    }
};

}  // namespace

WelcomePage::WelcomePage(QWidget* parent) : QScrollArea(parent), recent_(new QWidget) {
    auto* content = new QWidget;
    content->setMaximumWidth(1080);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(32, 36, 32, 32);
    column->setSpacing(12);
    column->addLayout(makeHeading());
    column->addSpacing(8);
    column->addLayout(makeStartRow());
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
        auto* card = new ExampleCard(example);
        connect(card, &ExampleCard::clicked, this, [this, example] { Q_EMIT exampleChosen(example); });
        grid->addWidget(card, place / columns, place % columns);
        ++place;
    }
    for (int column = 0; column < columns; ++column) {
        grid->setColumnStretch(column, 1);
    }
    return grid;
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
