// The layout panel's controls in a debugging session: the stage on view, and whether to follow the steps.
#pragma once

#include <QWidget>

#include "views/layout/layout_model.h"

class QCheckBox;
class QTabBar;

namespace warpglass::views {

class LayoutCanvas;
class LineLabel;

class LiveBar : public QWidget {
    Q_OBJECT

public:
    LiveBar(LayoutModel& model, LayoutCanvas& canvas, QWidget* parent = nullptr);

    // Whether each step turns to the buffer and the stage that it changed.
    bool follows() const;
    void setFollows(bool follows);

private:
    void refresh();

    LayoutModel& model_;
    QTabBar* stages_;
    LineLabel* summary_;
    QCheckBox* follows_;
};

}  // namespace warpglass::views
