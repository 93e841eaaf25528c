#include "views/layout/live_bar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QTabBar>

#include <algorithm>

#include "views/layout/layout_canvas.h"
#include "views/layout/line_label.h"
#include "views/panel/tool_button.h"

namespace warpglass::views {

LiveBar::LiveBar(LayoutModel& model, LayoutCanvas& canvas, QWidget* parent)
    : QWidget(parent),
      model_(model),
      stages_(new QTabBar),
      summary_(new LineLabel),
      follows_(new QCheckBox(tr("Follow"))) {
    setFont(Theme::uiFont(12));
    stages_->setAccessibleName(tr("Stage of the pipeline"));
    stages_->setDrawBase(false);
    stages_->setExpanding(false);
    follows_->setChecked(true);
    follows_->setToolTip(tr("At each step, turn to the buffer and the stage that it changed"));
    QToolButton* numbers =
        makeToolButton({}, tr("Zoom in until the values can be read, or out again"),
                       [&canvas] { canvas.showsLabels() ? canvas.fit() : canvas.zoomToLabels(); });
    numbers->setText(tr("Numbers"));
    numbers->setFixedHeight(22);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 0, 6, 0);
    row->setSpacing(6);
    row->addWidget(stages_);
    row->addWidget(summary_, 1);
    row->addWidget(numbers);
    row->addWidget(follows_);
    hide();

    connect(&model, &LayoutModel::sceneChanged, this, &LiveBar::refresh);
    connect(stages_, &QTabBar::currentChanged, this, [this](int stage) { model_.setStage(stage); });
}

bool LiveBar::follows() const {
    return follows_->isChecked();
}

void LiveBar::setFollows(bool follows) {
    follows_->setChecked(follows);
}

void LiveBar::refresh() {
    setVisible(model_.snapshot().has_value());
    const std::optional<LiveCells>& live = model_.scene().live;
    if (!live) {
        return;
    }
    const QSignalBlocker quiet(stages_);
    while (stages_->count() > live->stages) {
        stages_->removeTab(stages_->count() - 1);
    }
    while (stages_->count() < live->stages) {
        stages_->addTab(stages_->count() == 0 ? tr("Stage %1").arg(0) : QString::number(stages_->count()));
    }
    stages_->setCurrentIndex(live->stage);
    stages_->setVisible(live->stages > 1);
    const auto count = [&](debug::Presence presence) {
        return std::ranges::count(live->values, presence, &debug::LiveValue::presence);
    };
    if (const auto flying = count(debug::Presence::in_flight); flying > 0) {
        summary_->setLine(tr("In flight: %1").arg(flying), Token::Keyword);
    } else if (live->changed > 0) {
        summary_->setLine(tr("Just written: %1").arg(live->changed), Token::Success);
    } else if (count(debug::Presence::written) > 0) {
        summary_->setLine(tr("Not changed by this step"));
    } else {
        summary_->setLine(count(debug::Presence::unwritten) > 0 ? tr("Not written yet")
                                                                : tr("Not held at this moment"));
    }
}

}  // namespace warpglass::views
