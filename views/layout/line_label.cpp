#include "views/layout/line_label.h"

#include <QPainter>

#include "views/session/text.h"

namespace warpglass::views {

LineLabel::LineLabel(QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setFont(Theme::uiFont(12));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFixedHeight(20);
}

void LineLabel::setLine(const QString& text, Token ink) {
    ink_ = ink;
    setText(text);
    setToolTip(toHtml(text));
    update();
}

void LineLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(color(ink_));
    painter.drawText(contentsRect(), Qt::AlignVCenter,
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

}  // namespace warpglass::views
