// A search's progress: a dot for each candidate in the order of its trial, under the line of the best so far.
#pragma once

#include <QWidget>

#include "views/tuning/tuner.h"

namespace warpglass::views {

class SearchChart : public QWidget {
    Q_OBJECT

public:
    explicit SearchChart(QWidget* parent = nullptr);

    // `expected` is how many dots the finished chart may have. `tuning` may be null.
    void setTuning(TuningPtr tuning, size_t expected);
    void setMarked(std::optional<size_t> candidate);

    // Where a candidate is drawn; nothing for one that never ran.
    std::optional<QPointF> placeOf(size_t candidate) const;

Q_SIGNALS:
    void candidateChosen(size_t candidate);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF plotRect() const;
    double speedOf(const tune::Candidate& candidate) const;
    double heightOf(double speed) const;
    void paintLevels(QPainter& painter) const;
    void paintBest(QPainter& painter) const;
    void paintDots(QPainter& painter) const;
    QString caption() const;

    TuningPtr tuning_;
    std::vector<size_t> tried_;
    size_t slots_ = 1;
    double unitSeconds_ = 0;  // the start's time, or without one the first that was timed
    double step_ = 1;
    int levels_ = 1;
    std::optional<size_t> marked_;
    std::optional<size_t> pointedAt_;
};

}  // namespace warpglass::views
