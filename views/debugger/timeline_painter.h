// Lays the timeline's rows out, and paints the part of them that is on view.
#pragma once

#include <QRect>
#include <QStringList>

#include <optional>

#include "core/debug/timeline.h"

class QPainter;

namespace warpglass::views {

// The rounds that are on view, and where.
struct TimeScale {
    double first = 0;
    double pixelsPerRound = 1;
    int left = 0;
    int right = 0;

    double xOf(double round) const { return left + ((round - first) * pixelsPerRound); }
    double roundAt(double x) const { return first + ((x - left) / pixelsPerRound); }
};

class TimelinePainter {
public:
    // The timeline must outlive this. Rows grow to fill `height` if they can. `source` labels the statements.
    TimelinePainter(const debug::Timeline& timeline, QStringList source, int height);

    int height() const { return tops_.back(); }
    int topOf(int row) const { return tops_.at(row); }
    int rowAt(int y) const;  // -1 outside
    QRectF statementBand(int row) const;

    void paintRow(QPainter& painter, int row, const TimeScale& scale) const;
    QStringList describe(int row, const QPointF& point, const TimeScale& scale) const;  // a line for each bar

    static void paintSample(QPainter& painter, const QRectF& area, debug::Activity activity);

private:
    QRectF areaOf(int row, debug::Activity activity, const debug::Bar& bar, const TimeScale& scale) const;
    QStringList labelsOf(debug::Activity activity, const debug::Bar& bar) const;
    void paintLabel(QPainter& painter, QRectF area, debug::Activity activity, const debug::Bar& bar,
                    const TimeScale& scale) const;

    const debug::Timeline& timeline_;
    QStringList source_;
    int band_ = 0;  // the height of a statement
    int lane_ = 0;  // of a copy, or of multiplies
    std::vector<int> tops_;
};

}  // namespace warpglass::views
