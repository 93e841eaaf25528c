// The Tune panel: what is searched, the search's progress, and its candidates.
#pragma once

#include "views/panel/panel.h"
#include "views/tuning/tuner.h"

class QLabel;
class QProgressBar;
class QTableView;
class QToolButton;

namespace warpglass::views {

class NoticeBar;
class RankingModel;
class SearchChart;
class SearchMenu;

class TuningPanel : public Panel {
    Q_OBJECT

public:
    TuningPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    Tuner& tuner() const { return *tuner_; }
    SearchMenu& searchMenu() const { return *menu_; }
    void start();

    bool isBusy() const override { return tuner_->isBusy(); }
    QString status() const;

Q_SIGNALS:
    void startWanted();  // the window compiles the editor's text, and then calls `start`

protected:
    void refresh() override;
    bool isStale() const override { return false; }

private:
    void buildControls();
    void buildContent();
    void showSearch();
    void showState();
    void conclude();
    void use(size_t candidate, const QString& gain);

    Tuner* tuner_;
    SearchMenu* menu_;
    RankingModel* ranking_;
    QToolButton* button_;
    QToolButton* menuButton_;
    QLabel* status_;
    QProgressBar* progress_;
    NoticeBar* notice_;
    QTableView* knobsTable_ = nullptr;
    QTableView* rankingTable_ = nullptr;
    SearchChart* chart_;
    TuningPtr shown_;
    QString activity_;
};

}  // namespace warpglass::views
