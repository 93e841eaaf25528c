// The timeline: a row for each warp and each mbarrier. A click or a drag goes to that moment.
#pragma once

#include <QAbstractScrollArea>

#include <memory>
#include <optional>

#include "core/debug/replay.h"
#include "views/debugger/timeline_painter.h"

namespace warpglass::views {

class DebugSession;

class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TimelineView(DebugSession& debug, QWidget* parent = nullptr);

    void refresh();
    void zoomBy(double factor);  // around the present moment
    void fit();

    QPoint pointOf(int row, int64_t round) const;  // in the viewport
    QString describe(const QPoint& point) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void arrange();
    void showRounds(double first, double count);
    void zoomAround(double round, double factor);
    void revealMoment();
    void seek(const QPoint& point, bool choosesWarp);
    TimeScale scale() const;
    int rowsTop() const;
    void paintTitles(QPainter& painter, int row) const;
    void paintRuler(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintFaults(QPainter& painter) const;
    void paintPresent(QPainter& painter) const;

    DebugSession& debug_;
    std::shared_ptr<const debug::Replay> replay_;
    std::optional<TimelinePainter> painter_;
    int titleWidth_ = 0;
    double first_ = 0;  // the rounds on view
    double count_ = 1;
    std::optional<debug::Moment> framed_;  // the fault that the view was last fitted to
};

}  // namespace warpglass::views
