// The tree of an open folder: its files, their kernels, and whether each compiles.
#pragma once

#include "views/panel/panel.h"

class QLineEdit;
class QTreeView;

namespace warpglass::views {

class ProjectFilter;
class ProjectModel;

class ProjectPanel : public Panel {
    Q_OBJECT

public:
    ProjectPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    ProjectModel& model() const { return *model_; }
    bool isBusy() const override;

Q_SIGNALS:
    void chosen(const QString& path, const QString& kernel, int line);  // a file has no kernel and no line

protected:
    void refresh() override;
    bool isStale() const override { return false; }

private:
    void choose(const QModelIndex& index);
    void applyFilter();

    ProjectModel* model_;
    ProjectFilter* filter_;
    QLineEdit* search_;
    QAction* showsAll_;
    QTreeView* tree_;
};

}  // namespace warpglass::views
