#include "views/debugger/timeline_painter.h"

#include <QCoreApplication>
#include <QPainter>

#include <algorithm>
#include <array>
#include <utility>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

using debug::Activity;
using debug::Bar;

struct TimelineText {
    Q_DECLARE_TR_FUNCTIONS(TimelineText)
};

constexpr int rowGap = 2;
constexpr int labelledHeight = 10;

// The heights of a statement and of a lane, from the roomiest down.
constexpr std::array<std::pair<int, int>, 6> heights{
    {{20, 12}, {17, 11}, {16, 6}, {14, 4}, {12, 3}, {11, 3}}};

constexpr std::array paintOrder{Activity::statement, Activity::phase,    Activity::wait,
                                Activity::copy,      Activity::multiply, Activity::arrival};

int lanesOf(const debug::Row& row) {
    return row.copy_lanes + (row.track(Activity::multiply).empty() ? 0 : 1);
}

QColor stageColor(int stage) {
    // Without the oranges and the yellow, which would look like waits.
    constexpr std::array hues{0, 2, 3, 4, 7};
    return Theme::category(hues.at(std::max(stage, 0) % hues.size()));
}

QColor withAlpha(QColor fill, int alpha) {
    fill.setAlpha(alpha);
    return fill;
}

void paintBar(QPainter& painter, const QRectF& area, Activity activity, const Bar& bar) {
    switch (activity) {
    case Activity::statement:
        painter.fillRect(area, bar.stage < 0 ? color(Token::Border) : withAlpha(stageColor(bar.stage), 110));
        break;
    case Activity::wait:
        painter.fillRect(area, color(Token::WarningSoft));
        painter.fillRect(area, QBrush(withAlpha(color(Token::Warning), 70), Qt::BDiagPattern));
        painter.fillRect(QRectF(area.left(), area.top(), 1, area.height()), color(Token::Warning));
        break;
    case Activity::copy:
        painter.fillRect(area, stageColor(bar.stage));
        break;
    case Activity::multiply:
        painter.fillRect(area, color(Token::Keyword));
        break;
    case Activity::phase:
        painter.fillRect(area, bar.phase % 2 == 0 ? color(Token::Raised) : color(Token::AccentSoft));
        break;
    case Activity::arrival: {
        const QPointF tip(area.center().x(), area.top() + 6);
        const std::array<QPointF, 3> corners{tip, tip + QPointF(-3.5, -6), tip + QPointF(3.5, -6)};
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color(Token::Success));
        painter.drawConvexPolygon(corners.data(), corners.size());
        painter.restore();
        break;
    }
    }
}

}  // namespace

TimelinePainter::TimelinePainter(const debug::Timeline& timeline, QStringList source, int height)
    : timeline_(timeline), source_(std::move(source)) {
    for (const auto& [band, lane] : heights) {
        band_ = band;
        lane_ = lane;
        tops_ = {0};
        for (const debug::Row& row : timeline.rows) {
            tops_.push_back(tops_.back() + band + (lanesOf(row) * lane) + rowGap);
        }
        if (tops_.back() <= height) {
            break;
        }
    }
}

int TimelinePainter::rowAt(int y) const {
    return y < 0 || y >= height() ? -1
                                  : static_cast<int>(std::ranges::upper_bound(tops_, y) - tops_.begin()) - 1;
}

QRectF TimelinePainter::statementBand(int row) const {
    return QRectF(0, tops_.at(row) + (rowGap / 2.0), 0, band_);
}

QRectF TimelinePainter::areaOf(int row, Activity activity, const Bar& bar, const TimeScale& scale) const {
    QRectF area = statementBand(row);
    if (activity == Activity::copy || activity == Activity::multiply) {
        const int lane = activity == Activity::copy ? bar.lane : timeline_.rows[row].copy_lanes;
        area = QRectF(0, area.bottom() + (lane * lane_) + 1, 0, lane_ - 1);
    }
    const double left = std::round(std::max(scale.xOf(static_cast<double>(bar.begin)), scale.left - 8.0));
    const double right = std::round(std::min(scale.xOf(static_cast<double>(bar.end)), scale.right + 8.0));
    return {left, area.top(), std::max(1.0, right - left - 1), area.height()};
}

void TimelinePainter::paintSample(QPainter& painter, const QRectF& area, Activity activity) {
    paintBar(painter, area, activity, {.phase = 1});
}

void TimelinePainter::paintRow(QPainter& painter, int row, const TimeScale& scale) const {
    const double last = scale.roundAt(scale.right);
    for (const Activity activity : paintOrder) {
        const std::vector<Bar>& bars = timeline_.rows[row].track(activity);
        QRectF painted;
        for (auto bar = std::ranges::lower_bound(bars, static_cast<int64_t>(scale.first), {}, &Bar::end);
             bar != bars.end(); ++bar) {
            const QRectF area = areaOf(row, activity, *bar, scale);
            if (static_cast<double>(bar->begin) <= last && std::exchange(painted, area) != area) {
                paintBar(painter, area, activity, *bar);
                paintLabel(painter, area, activity, *bar, scale);
            }
        }
    }
}

// From the fullest to the shortest.
QStringList TimelinePainter::labelsOf(Activity activity, const Bar& bar) const {
    const QString subject = toText(timeline_.subjects.at(bar.subject)).remove('`');
    const QString line = QString::number(bar.line);
    switch (activity) {
    case Activity::statement:
        return {line + ' ' + source_.value(bar.line - 1).trimmed(),
                line + ' ' + source_.value(bar.line - 1).section('(', 0, 0).trimmed(), line};
    case Activity::wait:
        return bar.phase < 0
                   ? QStringList{subject}
                   : QStringList{TimelineText::tr("%1, phase %2").arg(subject).arg(bar.phase), subject};
    case Activity::copy:
        return bar.stage < 0
                   ? QStringList{subject}
                   : QStringList{TimelineText::tr("%1 → stage %2").arg(subject).arg(bar.stage),
                                 TimelineText::tr("stage %1").arg(bar.stage), QString::number(bar.stage)};
    case Activity::multiply:
        return {"wgmma"};
    case Activity::phase:
        return {TimelineText::tr("phase %1").arg(bar.phase), QString::number(bar.phase)};
    default:
        return {};
    }
}

void TimelinePainter::paintLabel(QPainter& painter, QRectF area, Activity activity, const Bar& bar,
                                 const TimeScale& scale) const {
    area.setLeft(std::max<double>(area.left(), scale.left) + 3);
    if (area.height() < labelledHeight || area.width() < 6 || bar.count > 1) {
        return;
    }
    QColor ink = color(activity == Activity::wait ? Token::Warning : Token::Text);
    ink = activity == Activity::copy ? Theme::inkOn(stageColor(bar.stage)) : ink;
    painter.setPen(activity == Activity::multiply ? color(Token::Surface) : ink);
    for (const QString& label : labelsOf(activity, bar)) {
        if (painter.fontMetrics().horizontalAdvance(label) < area.width()) {
            painter.drawText(area, Qt::AlignVCenter | Qt::TextDontClip, label);
            return;
        }
    }
}

QStringList TimelinePainter::describe(int row, const QPointF& point, const TimeScale& scale) const {
    constexpr int mostLines = 6;
    QStringList lines;
    for (const Activity activity : paintOrder) {
        for (const Bar& bar : timeline_.rows[row].track(activity)) {
            const QRectF area = areaOf(row, activity, bar, scale);
            const bool isOnView = static_cast<double>(bar.end) >= scale.first && area.left() <= scale.right;
            if (isOnView && point.x() >= area.left() - 1 && point.x() <= area.right() + 1 &&
                lines.size() < mostLines) {
                lines << toText(debug::describe(timeline_, activity, bar));
            }
        }
    }
    return lines;
}

}  // namespace warpglass::views
