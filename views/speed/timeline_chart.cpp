#include "views/speed/timeline_chart.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using estimate::Activity;

constexpr double labelWidth = 104;
constexpr double axisHeight = 20;
constexpr double legendHeight = 22;
constexpr double leastRowHeight = 14;
constexpr double mostRowHeight = 24;
constexpr size_t firstStretches = 60;

QColor fillOf(Activity activity) {
    constexpr std::array hues{0, 1, 2};
    return activity == Activity::warps ? color(Token::Faint)
                                       : Theme::category(hues.at(static_cast<size_t>(activity)));
}

// A wait is a thin bar, so that it reads as a gap.
QRectF barIn(QRectF box, Activity activity) {
    const double inset = activity == Activity::work ? 1.5 : box.height() * 0.34;
    return box.adjusted(0, inset, 0, -inset);
}

}  // namespace

TimelineChart::TimelineChart(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Timeline of one block"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void TimelineChart::setParts(std::vector<Part> parts) {
    parts_ = std::move(parts);
    from_ = 0;
    span_ = longest();
    for (const Row& row : rows()) {
        if (row.lane != nullptr && row.lane->stretches.size() > 2 * firstStretches) {
            span_ = std::min(span_, row.lane->stretches[firstStretches].end / row.part->timeline.hertz);
        }
    }
    updateGeometry();
    update();
}

void TimelineChart::markLine(int line) {
    line_ = line;
    update();
}

double TimelineChart::longest() const {
    double seconds = 1e-9;
    for (const Part& part : parts_) {
        seconds = std::max(seconds, part.timeline.cycles() / std::max(part.timeline.hertz, 1.0));
    }
    return seconds;
}

void TimelineChart::zoom(double factor, double around) {
    constexpr double shortest = 2e-8;
    const double wanted = std::min(std::max(span_ / factor, shortest), longest());
    const double shift = (span_ - wanted) * around;
    span_ = wanted;
    pan(shift);
}

void TimelineChart::fit() {
    span_ = longest();
    pan(0);
}

void TimelineChart::pan(double seconds) {
    from_ = std::clamp(from_ + seconds, 0.0, std::max(longest() - span_, 0.0));
    update();
}

QSize TimelineChart::minimumSizeHint() const {
    return {280, qRound(axisHeight + legendHeight + (leastRowHeight * static_cast<double>(rows().size())))};
}

QRectF TimelineChart::plot() const {
    return QRectF(rect()).adjusted(labelWidth, axisHeight, -8, -legendHeight);
}

double TimelineChart::xOf(double seconds) const {
    return plot().left() + ((seconds - from_) / span_ * plot().width());
}

std::vector<TimelineChart::Row> TimelineChart::rows() const {
    std::vector<Row> all;
    for (const Part& part : parts_) {
        all.push_back({&part});
        for (const estimate::Lane& lane : part.timeline.lanes) {
            all.push_back({&part, &lane});
        }
    }
    const double each =
        std::clamp(std::floor(plot().height() / std::max<double>(static_cast<double>(all.size()), 1)),
                   leastRowHeight, mostRowHeight);
    for (double top = plot().top(); Row & row : all) {
        row.box = {plot().left(), top, plot().width(), each};
        top += each;
    }
    return all;
}

void TimelineChart::paintAxis(QPainter& painter) const {
    const double rough = span_ * 90 / plot().width();
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    const int digits = std::max(0, -static_cast<int>(std::floor(std::log10(step * 1e6) + 1e-6)));
    for (auto tick = static_cast<int64_t>(std::ceil(from_ / step));
         static_cast<double>(tick) * step <= from_ + span_; ++tick) {
        const double seconds = static_cast<double>(tick) * step;
        painter.fillRect(QRectF(xOf(seconds), axisHeight - 4, 1, plot().height() + 4), color(Token::Border));
        painter.drawText(QRectF(xOf(seconds) + 3, 0, 80, axisHeight), Qt::AlignVCenter,
                         QString("%1 µs").arg(seconds * 1e6, 0, 'f', digits));
    }
    double left = plot().left();
    for (const Activity activity :
         {Activity::work, Activity::memory, Activity::multiplies, Activity::warps}) {
        const QString text = toText(title_of(activity));
        painter.fillRect(barIn({left, plot().bottom() + 5, 14, 13}, activity), fillOf(activity));
        painter.drawText(QRectF(left + 19, plot().bottom(), 200, legendHeight), Qt::AlignVCenter, text);
        left += painter.fontMetrics().horizontalAdvance(text) + 34;
    }
}

void TimelineChart::paintLane(QPainter& painter, const Row& row) const {
    const double hertz = row.part->timeline.hertz;
    const auto& stretches = row.lane->stretches;
    double painted = 0;  // what is narrower than a pixel is drawn once for each
    for (auto each = std::ranges::lower_bound(stretches, from_ * hertz, {}, &estimate::Stretch::end);
         each != stretches.end() && each->start < (from_ + span_) * hertz; ++each) {
        const double left = std::max(xOf(each->start / hertz), row.box.left());
        const double right = std::min(xOf(each->end / hertz), row.box.right());
        const bool isMarked = each->line == line_;
        if (right - left < 1 && right < painted + 1) {
            continue;
        }
        painted = right;
        const QRectF bar = barIn({left, row.box.top(), std::max(right - left - 0.5, 0.75), row.box.height()},
                                 each->activity);
        painter.fillRect(bar, fillOf(each->activity));
        if (isMarked) {
            painter.fillRect(QRectF(left, row.box.bottom() - 2, bar.width(), 2), color(Token::Text));
        }
        if (each->activity == Activity::work && bar.width() > 24) {
            painter.setPen(Theme::inkOn(fillOf(each->activity)));
            painter.drawText(bar, Qt::AlignCenter, QString::number(each->line));
        }
    }
}

void TimelineChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setFont(Theme::uiFont(11));
    painter.setPen(color(Token::Muted));
    paintAxis(painter);
    for (const Row& row : rows()) {
        const bool isTitle = row.lane == nullptr;
        const QString cut = isTitle && row.part->timeline.is_cut ? ' ' + tr("(its first part)") : QString();
        painter.setFont(Theme::uiFont(11, isTitle));
        painter.setPen(color(isTitle ? Token::Text : Token::Muted));
        painter.drawText(QRectF(isTitle ? 4 : 10, row.box.top(), width(), row.box.height()), Qt::AlignVCenter,
                         isTitle ? row.part->title + cut : toText(row.lane->name));
        if (!isTitle) {
            painter.setFont(Theme::codeFont(10));
            paintLane(painter, row);
        }
    }
}

std::pair<const estimate::Stretch*, TimelineChart::Row> TimelineChart::stretchAt(QPointF point) const {
    for (const Row& row : rows()) {
        if (row.lane != nullptr && row.box.contains(point)) {
            const double cycle =
                (from_ + ((point.x() - plot().left()) / plot().width() * span_)) * row.part->timeline.hertz;
            const auto found =
                std::ranges::lower_bound(row.lane->stretches, cycle, {}, &estimate::Stretch::end);
            return {found != row.lane->stretches.end() && found->start <= cycle ? &*found : nullptr, row};
        }
    }
    return {};
}

void TimelineChart::wheelEvent(QWheelEvent* event) {
    constexpr double notch = 120;
    pan(-span_ * event->angleDelta().x() / notch / 10);
    zoom(std::pow(1.25, event->angleDelta().y() / notch),
         std::clamp((event->position().x() - plot().left()) / plot().width(), 0.0, 1.0));
}

void TimelineChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        pan(span_ / (key == Qt::Key_Left ? -4 : 4));
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 0.5 : 2);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void TimelineChart::mousePressEvent(QMouseEvent* event) {
    pressed_ = dragged_ = event->position();
}

void TimelineChart::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        pan((dragged_.x() - event->position().x()) / plot().width() * span_);
        dragged_ = event->position();
        return;
    }
    const auto [stretch, row] = stretchAt(event->position());
    QToolTip::showText(event->globalPosition().toPoint(),
                       stretch == nullptr
                           ? QString()
                           : tr("Line %1, %2: %3 for %4 cycles")
                                 .arg(stretch->line)
                                 .arg(toText(row.lane->name), toText(title_of(stretch->activity)))
                                 .arg(qRound64(stretch->end - stretch->start)),
                       this);
}

void TimelineChart::mouseReleaseEvent(QMouseEvent* event) {
    const estimate::Stretch* stretch = stretchAt(event->position()).first;
    if (stretch != nullptr && (event->position() - pressed_).manhattanLength() < 4) {
        Q_EMIT lineChosen(stretch->line);
    }
}

}  // namespace warpglass::views
