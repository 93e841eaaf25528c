// The instruction path panel.
#pragma once

#include "views/panel/panel.h"
#include "views/path/path_model.h"

class QLabel;
class QListView;
class QTabBar;

namespace warpglass::views {

class PathPanel : public Panel {
    Q_OBJECT

public:
    PathPanel(Session& session, Selection& selection, QWidget* parent = nullptr);

    // Its views are the kernel's variants, by name.
    bool showView(const QString& name) override;

    bool isBusy() const override { return ledger_.isBusy(); }
    const PathModel& model() const { return model_; }

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;
    void followSelection(Selection::Parts parts) override;
    bool isStale() const override;

private:
    QWidget* makeVariantBar();
    void addActions();
    void showVariant();
    void showFirstOfInterest();
    void publish(const QModelIndex& current);
    void applyFirstFix();
    void showInAtlas();

    RuleLedger ledger_;
    PathModel model_;
    QListView* list_;
    QWidget* variantBar_ = nullptr;
    QTabBar* variants_;
    QLabel* guard_;
    NoticeBar* caveat_;
    bool following_ = false;  // the list is being changed by us, not by the user
};

}  // namespace warpglass::views
