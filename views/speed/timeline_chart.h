// Timelines of one block, one under another, on one axis of time.
#pragma once

#include <QWidget>

#include "core/estimate/timeline.h"

namespace warpglass::views {

class TimelineChart : public QWidget {
    Q_OBJECT

public:
    struct Part {
        QString title;
        estimate::Timeline timeline;
    };

    explicit TimelineChart(QWidget* parent = nullptr);

    void setParts(std::vector<Part> parts);
    const std::vector<Part>& parts() const { return parts_; }
    void markLine(int line);
    void zoom(double factor, double around = 0.5);  // a fraction of the width
    void fit();

    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void lineChosen(int line);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Row {
        const Part* part = nullptr;
        const estimate::Lane* lane = nullptr;  // null for the part's title
        QRectF box;
    };

    std::vector<Row> rows() const;
    QRectF plot() const;
    double longest() const;
    double xOf(double seconds) const;
    void pan(double seconds);
    std::pair<const estimate::Stretch*, Row> stretchAt(QPointF point) const;
    void paintAxis(QPainter& painter) const;
    void paintLane(QPainter& painter, const Row& row) const;

    std::vector<Part> parts_;
    double from_ = 0;  // in seconds
    double span_ = 1;
    int line_ = 0;
    QPointF pressed_;
    QPointF dragged_;
};

}  // namespace warpglass::views
