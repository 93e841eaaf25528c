// The estimated time beside its floor, how busy each unit is, and the lines that the time goes to.
#pragma once

#include "core/estimate/estimate.h"
#include "views/panel/panel.h"
#include "views/session/background_job.h"

class QComboBox;
class QLabel;
class QTreeWidget;

namespace warpglass::views {

class SpeedPanel : public Panel {
    Q_OBJECT

public:
    SpeedPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    bool isBusy() const override { return job_.isActive(); }

protected:
    void refresh() override;
    void followSelection(Selection::Parts parts) override;

private:
    void offerGpus(Arch arch);
    void present(const estimate::Estimate& found, std::optional<double> pinnedSeconds);

    QComboBox* gpus_;
    QLabel* time_;
    QLabel* summary_;
    QLabel* caveats_;
    QTreeWidget* lines_;
    BackgroundJob job_;
};

}  // namespace warpglass::views
