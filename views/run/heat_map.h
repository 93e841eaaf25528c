// A tensor, or its error, as a zoomable picture. Values are written in once their cells are large enough.
#pragma once

#include <QImage>
#include <QWidget>

#include <optional>

#include "views/run/tensor_sheet.h"

namespace warpglass::views {

class HeatMap : public QWidget {
    Q_OBJECT

public:
    enum class Shows : uint8_t { Values, Error };

    explicit HeatMap(QWidget* parent = nullptr);

    // Keeps the zoom if the new sheet has the old one's shape.
    void setSheet(TensorSheet sheet, Shows shows);
    const std::optional<TensorSheet>& sheet() const { return sheet_; }
    Shows shows() const { return shows_; }

    QRectF cellRect(int64_t element) const;
    std::optional<int64_t> elementAt(QPointF point) const;
    void zoomBy(double factor, QPointF fixed);
    void fit();

    // Makes it the current element, brings it into view, and tells of it.
    void choose(int64_t element);
    std::optional<int64_t> current() const { return current_; }

    // The colour at this fraction of the scale that is in use.
    QColor shade(double fraction) const;

Q_SIGNALS:
    void pointedAt(std::optional<int64_t> element);
    void chosen(int64_t element);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QSizeF cellSize() const;
    void moveTo(QPointF origin);
    QColor fillOf(int64_t element) const;
    int64_t nearestWrong(QPointF point, int64_t otherwise) const;
    void paintPixels(QPainter& painter) const;
    void paintCells(QPainter& painter) const;
    void paintLabel(QPainter& painter, const QRectF& cell, int64_t element) const;

    std::optional<TensorSheet> sheet_;
    Shows shows_ = Shows::Values;
    double zoom_ = 1;
    QPointF origin_;  // of the first cell
    std::optional<int64_t> current_;
    QPointF pressedAt_;
    QPointF originWhenPressed_;
};

}  // namespace warpglass::views
