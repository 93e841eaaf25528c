#include "views/tuning/search_chart.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using tune::Candidate;
using tune::Standing;

constexpr double axisWidth = 42;
constexpr double captionHeight = 20;
constexpr double reach = 12;  // of the pointer

void drawLabel(QPainter& painter, const QRectF& box, int alignment, const QString& text, int pixels) {
    painter.setFont(Theme::uiFont(pixels));
    painter.setPen(color(Token::Muted));
    painter.drawText(box, alignment | Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

}  // namespace

SearchChart::SearchChart(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Speed of each candidate"));
    setMouseTracking(true);
    setMinimumSize(160, 80);
}

void SearchChart::setTuning(TuningPtr tuning, size_t expected) {
    tuning_ = std::move(tuning);
    tried_.clear();
    unitSeconds_ = 0;
    pointedAt_.reset();
    marked_.reset();
    double fastest = 1;
    for (size_t index = 0; tuning_ && index < tuning_->candidates.size(); ++index) {
        const Candidate& candidate = tuning_->candidates[index];
        if (candidate.standing != Standing::pruned) {
            tried_.push_back(index);
            unitSeconds_ = unitSeconds_ > 0 ? unitSeconds_ : candidate.quick_seconds;
            fastest = std::max(fastest, speedOf(candidate));
        }
    }
    slots_ = std::max({tried_.size(), expected, size_t{1}});
    // A power of two, so that one of the first levels is the start's.
    step_ = std::exp2(std::ceil(std::log2(fastest / 6)));
    levels_ = static_cast<int>(std::ceil(fastest * 1.02 / step_));
    update();
}

void SearchChart::setMarked(std::optional<size_t> candidate) {
    marked_ = candidate;
    update();
}

QRectF SearchChart::plotRect() const {
    return QRectF(rect()).adjusted(axisWidth, 10, -12, -captionHeight - 8);
}

// From the short timings alone, so that all dots are of one kind.
double SearchChart::speedOf(const Candidate& candidate) const {
    return candidate.standing == Standing::timed ? unitSeconds_ / candidate.quick_seconds : 0;
}

double SearchChart::heightOf(double speed) const {
    return plotRect().bottom() - (plotRect().height() * speed / (step_ * levels_));
}

std::optional<QPointF> SearchChart::placeOf(size_t candidate) const {
    const auto found = std::ranges::lower_bound(tried_, candidate);
    if (found == tried_.end() || *found != candidate) {
        return std::nullopt;
    }
    const double along = (static_cast<double>(found - tried_.begin()) + 0.5) / static_cast<double>(slots_);
    return QPointF(plotRect().left() + (plotRect().width() * along),
                   heightOf(speedOf(tuning_->candidates[candidate])));
}

void SearchChart::paintLevels(QPainter& painter) const {
    const QRectF plot = plotRect();
    const int stride = plot.height() / levels_ < 18 ? 2 : 1;
    for (int level = 0; level <= levels_; level += stride) {
        const double speed = level * step_;
        const double y = std::round(heightOf(speed));
        painter.fillRect(QRectF(plot.left(), y, plot.width(), 1),
                         color(speed == 1 ? Token::Faint : Token::Border));
        drawLabel(painter, {0, y - 7, plot.left() - 6, 14}, Qt::AlignRight,
                  level == 0 ? "0" : QString("%1×").arg(speed), 10);
    }
}

void SearchChart::paintBest(QPainter& painter) const {
    QPolygonF line;
    for (const size_t index : tried_) {
        const QPointF place = placeOf(index).value_or(QPointF());
        if (!line.isEmpty()) {
            line << QPointF(place.x(), line.back().y());
        }
        if (tuning_->candidates[index].standing == Standing::timed &&
            (line.isEmpty() || place.y() < line.back().y())) {
            line << place;
        }
    }
    painter.setPen(QPen(color(Token::Success), 1.6));
    painter.drawPolyline(line);
}

void SearchChart::paintDots(QPainter& painter) const {
    QColor dot = color(Token::Accent);
    dot.setAlpha(150);
    for (const size_t index : tried_) {
        const QPointF place = placeOf(index).value_or(QPointF());
        if (tuning_->candidates[index].standing == Standing::timed) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(dot);
            painter.drawEllipse(place, 2.6, 2.6);
        } else {
            painter.setPen(QPen(color(Token::Error), 1.4));
            painter.drawLine(place + QPointF(-2.5, -2.5), place + QPointF(2.5, 2.5));
            painter.drawLine(place + QPointF(-2.5, 2.5), place + QPointF(2.5, -2.5));
        }
    }
    if (const auto place = tuning_->winner ? placeOf(*tuning_->winner) : std::nullopt) {
        painter.setPen(QPen(color(Token::Surface), 1.5));
        painter.setBrush(color(Token::Success));
        painter.drawEllipse(*place, 5, 5);
    }
    const std::optional<size_t> ringed = pointedAt_ ? pointedAt_ : marked_;
    if (const auto place = ringed ? placeOf(*ringed) : std::nullopt) {
        painter.setPen(QPen(color(Token::Text), 1.2));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(*place, 6, 6);
    }
}

QString SearchChart::caption() const {
    if (!pointedAt_) {
        return tuning_->start ? tr("Speed beside the start's, in the order of trial")
                              : tr("Speed beside the first's, in the order of trial");
    }
    const Candidate& candidate = tuning_->candidates[*pointedAt_];
    return (candidate.reason ? toText(name_of(candidate.reason->code))
                             : secondsText(candidate.quick_seconds)) +
           " · " + toText(settings_text(tuning_->space, candidate.values));
}

void SearchChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (tried_.empty()) {
        painter.setPen(color(Token::Muted));
        painter.drawText(rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("Each candidate is compiled, checked against the source and timed on the GPU. "
                            "The fastest goes to the parameters."));
        return;
    }
    paintLevels(painter);
    paintBest(painter);
    paintDots(painter);
    drawLabel(painter, {8, height() - captionHeight, width() - 16.0, captionHeight - 2}, Qt::AlignLeft,
              caption(), 11);
}

void SearchChart::mouseMoveEvent(QMouseEvent* event) {
    pointedAt_.reset();
    double nearest = reach;
    for (const size_t index : tried_) {
        const double distance = QLineF(placeOf(index).value_or(QPointF()), event->position()).length();
        if (distance < nearest) {
            nearest = distance;
            pointedAt_ = index;
        }
    }
    update();
}

void SearchChart::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (pointedAt_) {
        Q_EMIT candidateChosen(*pointedAt_);
    }
}

void SearchChart::leaveEvent(QEvent* /*event*/) {
    pointedAt_.reset();
    update();
}

}  // namespace warpglass::views
