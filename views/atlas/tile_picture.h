// A shared tile twice: by its coordinates, and as its chunks lie in the lines of shared memory. A column of
// the tile keeps its colour, so the second picture is the swizzle. Below them are the descriptor's 64 bits.
#pragma once

#include <QWidget>

#include "core/atlas/shared_tile.h"

namespace warpglass::views {

class TilePicture : public QWidget {
    Q_OBJECT

public:
    explicit TilePicture(QWidget* parent = nullptr);

    void setTile(atlas::SharedTile tile);

    // `cell` is a row and a chunk.
    QRectF areaOf(Cell cell, bool inMemory) const;

Q_SIGNALS:
    void hovered(const QString& sentence);  // empty where the mouse is on no chunk

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF gridCell(bool inMemory, int row, int column) const;
    void paintHeadings(QPainter& painter) const;
    void paintDescriptor(QPainter& painter) const;
    void hover(std::optional<Cell> cell);

    atlas::SharedTile tile_;
    std::vector<Cell> shown_;     // the tile's top left corner
    std::vector<int64_t> lines_;  // of 128 bytes, that hold any of it
    std::optional<Cell> hovered_;
};

}  // namespace warpglass::views
