// The key to a picture's colours. A click on one isolates it.
#pragma once

#include <QWidget>

#include "views/layout/layout_model.h"

namespace warpglass::views {

class LegendStrip : public QWidget {
    Q_OBJECT

public:
    explicit LegendStrip(LayoutModel& model, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    double entryWidth() const;

    LayoutModel& model_;
    std::vector<LegendEntry> entries_;
};

}  // namespace warpglass::views
