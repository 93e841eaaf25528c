// Timings drawn: run by run, and under the device's ceilings.
#pragma once

#include <QWidget>

#include "views/run/timing_history.h"

namespace warpglass::views {

// A bar for each of the latest runs, with the library's time as a tick.
class HistoryChart : public QWidget {
    Q_OBJECT

public:
    explicit HistoryChart(const TimingHistory& history, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF plotRect() const;
    size_t firstShown() const;
    QRectF slotRect(size_t entry) const;

    const TimingHistory& history_;
    std::optional<size_t> pointedAt_;
};

// FLOP/s over FLOP per byte, both logarithmic: the latest run, and the earlier ones faintly.
class RooflineChart : public QWidget {
    Q_OBJECT

public:
    explicit RooflineChart(const TimingHistory& history, QWidget* parent = nullptr);

    // Shown while no run has been timed.
    void setEstimate(const estimate::Estimate* found);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const TimingHistory& history_;
    std::optional<Timing> estimated_;
};

}  // namespace warpglass::views
