// The Run panel: where the kernel ran, whether it matches the source, its tensors and its speed.
#pragma once

#include "views/panel/panel.h"
#include "views/run/timing_history.h"

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace warpglass::views {

class InputsMenu;
class NoticeBar;
class SizesPage;
class SummaryCard;
class TensorView;

class RunPanel : public Panel {
    Q_OBJECT

public:
    RunPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    // "tensors", "error", "history", "roofline", "sizes" or "printed".
    bool showView(const QString& name) override;
    bool isBusy() const override;

    const TimingHistory& history() const { return history_; }

    // It stands in for the last run until the one in progress ends.
    void showFirstResult(const Outcome& outcome);

protected:
    void refresh() override;
    void followSelection(Selection::Parts parts) override;
    bool isStale() const override { return false; }  // the card itself says which version ran

private:
    void buildControls();
    QWidget* buildProgress();
    QLayout* buildLinks();
    void buildContent();
    void showOffer();
    void showPrinted(const RunReport* run);
    void showDebugLink(const Diagnostic* fault);
    void judgeEveryBlock();
    const Outcome& shownRun() const { return firstResult_.run ? firstResult_ : session().lastRun(); }
    void choosePlace(int index);
    void showProgress(const QString& activity, double fraction);

    TimingHistory history_;
    Outcome firstResult_;
    QComboBox* place_;
    QToolButton* inputsButton_;
    InputsMenu* inputs_;
    QTabBar* tabs_;
    NoticeBar* notice_;
    NoticeBar* offer_;
    SizesPage* sizes_;
    QWidget* progress_ = nullptr;
    QLabel* activity_;
    QProgressBar* progressBar_;
    SummaryCard* card_;
    QToolButton* debugButton_;
    QToolButton* everyBlockButton_;
    QStackedWidget* pages_;
    TensorView* tensors_;
    QPlainTextEdit* printed_;
};

}  // namespace warpglass::views
