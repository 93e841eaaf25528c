#include "views/panel/card.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

#include "views/session/text.h"

namespace warpglass::views {
namespace {

constexpr int margin = 16;
constexpr int pictureSide = 22;

}  // namespace

QLabel* makeLabel(const QString& text, const QFont& font, Token token) {
    auto* label = new QLabel(toHtml(text));
    label->setFont(font);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::NoTextInteraction);
    setTextColor(label, token);
    return label;
}

Card::Card(const QString& title, const QString& summary, const QIcon& picture) {
    setAccessibleName(title);
    setAccessibleDescription(summary);
    setIcon(picture);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(picture.isNull() ? margin : margin + pictureSide + 12, 14, margin, 12);
    column->addWidget(makeLabel(title, Theme::uiFont(14, true), Token::Text));
    column->addWidget(makeLabel(summary, Theme::uiFont(12), Token::Muted));
    column->addStretch();
}

void Card::addFooter(const QString& text, const QFont& font, Token token) {
    layout()->addWidget(makeLabel(text, font, token));
}

void Card::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(color(underMouse() || hasFocus() ? Token::Accent : Token::Border));
    painter.setBrush(color(isDown() ? Token::AccentSoft : Token::Surface));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    icon().paint(&painter, {margin, 13, pictureSide, pictureSide}, Qt::AlignCenter, QIcon::Normal, QIcon::On);
}

}  // namespace warpglass::views
