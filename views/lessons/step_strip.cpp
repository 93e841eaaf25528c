#include "views/lessons/step_strip.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

#include "views/theme/theme.h"

namespace warpglass::views {

StepStrip::StepStrip() {
    setFixedHeight(14);
    setCursor(Qt::PointingHandCursor);
}

void StepStrip::setSteps(int count, std::set<int> solved, int current) {
    count_ = count;
    solved_ = std::move(solved);
    current_ = current;
    update();
}

void StepStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    const double gap = std::min(4.0, width() / (4.0 * std::max(count_, 1)));
    const double pitch = (width() + gap) / std::max(count_, 1);
    for (int step = 0; step < count_; ++step) {
        const double thickness = step == current_ ? 8 : 4;
        const Token unsolved = step == current_ ? Token::Accent : Token::Border;
        painter.setBrush(color(solved_.contains(step) ? Token::Success : unsolved));
        painter.drawRoundedRect(QRectF(step * pitch, (height() - thickness) / 2, pitch - gap, thickness), 2,
                                2);
    }
}

void StepStrip::mousePressEvent(QMouseEvent* event) {
    Q_EMIT chosen(event->position().toPoint().x() * count_ / width());
}

}  // namespace warpglass::views
