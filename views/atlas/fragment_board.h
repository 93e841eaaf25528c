// A row's operands side by side. Each run of cells that one thread holds is a block with that thread's
// number.
#pragma once

#include <QWidget>

#include "core/atlas/questions.h"

namespace warpglass::views {

class FragmentBoard : public QWidget {
    Q_OBJECT

public:
    explicit FragmentBoard(QWidget* parent = nullptr);

    void setRow(const Instruction& row);

    // At a zoom of 1 everything fits in `room`.
    void fitTo(QSize room, double zoom);

    // The thread's cells stand out, and the cell is outlined.
    void mark(std::optional<int> thread, const atlas::Question& question);

    QRectF areaOf(size_t sheet, Cell cell) const;

Q_SIGNALS:
    void hovered(const std::optional<warpglass::atlas::Question>& question);
    void chosen(const std::optional<warpglass::atlas::Question>& question);  // by a click or an arrow key

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Placed {
        atlas::Sheet sheet;
        std::vector<int> holders;
        QRectF area;

        QRectF areaOf(Cell first, Cell extent) const;
    };

    std::optional<atlas::Question> questionAt(QPointF point) const;
    void paintHeld(QPainter& painter, const Placed& placed, const QRect& exposed) const;
    void paintUnheld(QPainter& painter, const Placed& placed) const;
    static void paintHeadings(QPainter& painter, const Placed& placed, double room);
    void paintMark(QPainter& painter) const;

    const Instruction* row_ = nullptr;
    std::vector<Placed> placed_;
    std::optional<int> thread_;
    atlas::Question question_;
};

}  // namespace warpglass::views
