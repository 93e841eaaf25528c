// What the selection leads to: the element's journey through the kernel, and its thread's registers.
#pragma once

#include <QWidget>

#include "views/layout/layout_model.h"

class QListView;
class QTabBar;

namespace warpglass::views {

class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(LayoutModel& model, QWidget* parent = nullptr);

    bool hasContent() const;

Q_SIGNALS:
    void lineChosen(int line);
    void elementChosen(int element);  // of the buffer on view
    void closed();

private:
    void refresh();
    void goToStop(const QModelIndex& index);
    void goToRegister(const QModelIndex& index);

    LayoutModel& model_;
    QTabBar* tabs_;
    QListView* stops_;
    QListView* registers_;
    bool following_ = false;  // the lists are being changed by us, not by the user
};

}  // namespace warpglass::views
