// A kernel's four figures, each with a gauge, above the map of its shared memory.
#pragma once

#include <QWidget>

#include "views/code/footprint.h"

namespace warpglass::views {

class FootprintPicture : public QWidget {
    Q_OBJECT

public:
    explicit FootprintPicture(QWidget* parent = nullptr);

    void setFootprint(Footprint footprint);
    void setMarkedRegion(int region);  // -1 for none
    QRectF boxOf(const SharedRegion& region) const;

Q_SIGNALS:
    void regionChosen(int region);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Figure;

    std::vector<Figure> figures() const;
    static void paintFigure(QPainter& painter, const Figure& figure, const QRectF& box);
    void paintRegion(QPainter& painter, int index) const;

    Footprint footprint_;
    int lanes_ = 0;
    int marked_ = -1;
};

}  // namespace warpglass::views
