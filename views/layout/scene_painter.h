// Paints the visible part of a scene. Labels and marks appear as the cells grow large enough for them.
#pragma once

#include <QFont>
#include <QImage>
#include <QRectF>

#include "views/layout/scene.h"

class QPainter;

namespace warpglass::views {

// Where the cells lie in the widget.
struct Viewport {
    QRectF clip;     // the room for cells; the rulers lie outside it
    QPointF origin;  // of the first cell
    QSizeF cell;

    QRectF cellRect(int row, int column, int columns = 1) const;
    QRect visibleCells(const Picture& picture) const;  // x counts columns and y rows
};

class ScenePainter {
public:
    static constexpr int rulerHeight = 16;
    static constexpr int histogramHeight = 26;

    // The scene must outlive this. Its colours are those of the theme at this time.
    explicit ScenePainter(const Scene& scene);

    int rulerWidth() const { return rulerWidth_; }
    double labelWidth() const;  // of a cell that any label fits in
    void paint(QPainter& painter, const Viewport& viewport, int hovered) const;

private:
    void paintGaps(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintLabels(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintLabel(QPainter& painter, const QRectF& area, int cell, bool isRun) const;
    void paintFolds(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintConflicts(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintValues(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintChanges(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintCursor(QPainter& painter, const Viewport& viewport, int cell, bool strong) const;
    void paintRulers(QPainter& painter, const Viewport& viewport, const QRect& cells) const;
    void paintHistogram(QPainter& painter, const Viewport& viewport) const;
    QString labelOf(const PictureCell& cell) const;
    QString subLabelOf(const PictureCell& cell) const;
    QColor inkOf(int cell) const;

    const Scene& scene_;
    const Picture& picture_;
    QImage fills_;  // a pixel for each cell
    QFont font_;
    QFont smallFont_;
    int rulerWidth_ = 0;
    int longestLabel_ = 0;  // in characters
};

}  // namespace warpglass::views
