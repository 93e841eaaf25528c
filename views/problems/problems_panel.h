// The diagnostics of the latest compile and of its run. A click on a fix applies it.
#pragma once

#include "views/panel/panel.h"

class QListView;

namespace warpglass::views {

class ProblemsModel;

class ProblemsPanel : public Panel {
    Q_OBJECT

public:
    ProblemsPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

Q_SIGNALS:
    void placeChosen(int line, int column);
    void otherFileChosen(const warpglass::FileSpan& place);

protected:
    void refresh() override;
    bool isStale() const override { return false; }
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void choose(const QModelIndex& index);

    ProblemsModel* model_;
    QListView* list_;
};

}  // namespace warpglass::views
