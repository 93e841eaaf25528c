// What the selection leads to: the element's journey through the kernel, and its thread's registers.
#pragma once

#include <QWidget>

#include "views/layout/layout_model.h"

class QListView;
class QTabBar;
class QToolButton;

namespace warpglass::views {

class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(LayoutModel& model, QWidget* parent = nullptr);

    bool hasContent() const;

    // Folded, it is only its row of tabs. A click on one unfolds it.
    void setFolded(bool folded);
    bool isFolded() const { return folded_; }

Q_SIGNALS:
    void lineChosen(int line);
    void elementChosen(int element);  // of the buffer on view
    void closed();
    void foldChosen(bool folded);

private:
    void refresh();
    void goToStop(const QModelIndex& index);
    void goToRegister(const QModelIndex& index);

    LayoutModel& model_;
    QTabBar* tabs_;
    QToolButton* fold_;
    QListView* stops_;
    QListView* registers_;
    bool folded_ = false;
    bool following_ = false;  // the lists are being changed by us, not by the user
};

}  // namespace warpglass::views
