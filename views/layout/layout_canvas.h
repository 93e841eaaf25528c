// The zoomable picture of a buffer.
#pragma once

#include <QWidget>

#include "views/layout/scene_painter.h"

namespace warpglass::views {

class LayoutCanvas : public QWidget {
    Q_OBJECT

public:
    // The scene must outlive the canvas. Call `showScene` after each change to it or to the theme.
    explicit LayoutCanvas(const Scene& scene, QWidget* parent = nullptr);

    // The zoom stays while the grid is the same.
    void showScene();

    void zoomBy(double factor);  // around the cursor, else the middle
    void fit();
    void zoomToLabels();  // no further than they need; around the cursor, else the focus
    bool showsLabels() const;
    void panBy(const QPointF& pixels);

    const Viewport& viewport() const { return viewport_; }
    int cellAt(const QPointF& point) const;

    // Plain text, a line for each fact.
    QString describeCell(int cell) const;

Q_SIGNALS:
    void hovered(int cell);  // Scene::noCell on leaving
    void chosen(int cell);   // Scene::noCell for nothing

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QSizeF fittedCell() const;
    void place();
    void zoomAround(const QPointF& point, double factor);
    void reveal(int cell);
    void hover(int cell);
    void moveCursor(const QPoint& step);
    void paintScrollMarks(QPainter& painter) const;

    const Scene& scene_;
    std::optional<ScenePainter> painter_;
    Viewport viewport_;
    double zoom_ = 1;
    QPointF scroll_;  // the cells to the left of the view, and above it
    QString grid_;    // names the buffer and the grid that the zoom belongs to
    int revealed_ = Scene::noCell;
    int hovered_ = Scene::noCell;
    QPointF pressed_;
    bool dragging_ = false;
};

}  // namespace warpglass::views
