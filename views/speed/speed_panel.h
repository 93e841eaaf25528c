// The estimated time beside its floor, what could be gained, and a block's timeline as predicted and
// measured.
#pragma once

#include "views/panel/panel.h"
#include "views/run/timing_history.h"

class QComboBox;
class QLabel;
class QSplitter;
class QTabWidget;
class QToolButton;

namespace warpglass::views {

class NoticeBar;
class RooflineChart;
class TimeList;
class TimelineChart;

class SpeedPanel : public Panel {
    Q_OBJECT

public:
    SpeedPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    bool showView(const QString& name) override;
    bool isBusy() const override { return drawingJob_.isActive() || profileJob_.isActive(); }

    // On the GPU of the session's runs. Asked again, it stops.
    void measure();
    void saveTrace();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void refresh() override;
    void followSelection(Selection::Parts parts) override;

private:
    QWidget* makeHead();
    QWidget* makeCharts();
    void offerGpus();
    void startDrawing();
    void showSummary();
    void showTimelines();
    const profile::Profile* measured() const;  // of the report on show

    QComboBox* gpus_;
    QLabel* time_;
    QLabel* summary_;
    QLabel* details_;
    QToolButton* measure_ = nullptr;
    NoticeBar* notice_;
    QSplitter* parts_;
    TimeList* list_;
    QTabWidget* charts_;
    TimelineChart* timeline_;
    TimingHistory noRuns_;
    RooflineChart* roofline_;

    // What the timeline and the pinned time are of.
    std::tuple<ReportPtr, ReportPtr, double> drawn_;
    estimate::Timeline predicted_;
    std::optional<double> pinnedSeconds_;
    ReportPtr profiled_;
    profile::Profile profile_;
    BackgroundJob drawingJob_;
    BackgroundJob profileJob_;
};

}  // namespace warpglass::views
