// One thread's registers, bit by bit: which element lies in which bits, with the highest bit on the left.
#pragma once

#include <QWidget>

#include "core/atlas/questions.h"

namespace warpglass::views {

class RegisterStrips : public QWidget {
    Q_OBJECT

public:
    explicit RegisterStrips(QWidget* parent = nullptr);

    void setRow(const Instruction& row);
    void showThread(int thread, const std::optional<atlas::Found>& marked);

    QRectF areaOf(size_t sheet, int slot) const;

Q_SIGNALS:
    void chosen(const std::optional<warpglass::atlas::Question>& question);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Strip {
        atlas::Sheet sheet;
        double top = 0;
        std::vector<QRectF> words;  // a register each, or a pair for a float64
    };

    void layOut();
    void paintWord(QPainter& painter, size_t index, int word) const;

    int threads_ = warp_size;
    std::vector<Strip> strips_;
    int thread_ = 0;
    std::optional<atlas::Found> marked_;
};

}  // namespace warpglass::views
