// The debugger's panel: its commands, the faults of the block, the timeline, and one thread's values.
#pragma once

#include <QSet>
#include <QTimer>

#include "views/debugger/values_model.h"
#include "views/panel/panel.h"

class QSpinBox;
class QSplitter;
class QToolButton;
class QTreeView;

namespace warpglass::views {

class CoursePicker;
class DebugSession;
class FaultList;
class LineLabel;
class TimelineView;
struct DebugActions;

class DebuggerPanel : public Panel {
    Q_OBJECT

public:
    DebuggerPanel(Session& session, Selection& selection, DebugSession& debug, const DebugActions& actions,
                  QWidget* parent = nullptr);

    bool isBusy() const override;

protected:
    void refresh() override;
    bool isStale() const override { return false; }
    void resizeEvent(QResizeEvent* event) override;

private:
    void makeBar(const DebugActions& actions);
    QWidget* makeMiddle();
    QWidget* makeValues();
    void showState();
    void showMoment();
    void showStatus();
    void showActivity(const QString& activity);
    void shareRoom();

    DebugSession& debug_;
    CoursePicker* picker_;
    QToolButton* cancel_;
    NoticeBar* notice_;
    QSplitter* splitter_;
    FaultList* faults_;
    LineLabel* status_;
    TimelineView* timeline_;
    QSpinBox* thread_;
    QTreeView* tree_;
    ValuesModel values_;
    QSet<QString> expanded_;
    QTimer slowTimer_;  // work that ends before it fires is never announced
    QString activity_;
};

}  // namespace warpglass::views
