// Every command of the menus, found by typing. A colon and a number goes to that line.
#pragma once

#include <QFrame>
#include <QPointer>

#include <vector>

#include "views/panel/action_title.h"

class QLineEdit;
class QMenuBar;
class QTreeWidget;

namespace warpglass::views {

class CommandPalette : public QFrame {
    Q_OBJECT

public:
    CommandPalette(QMenuBar* menus, QWidget* parent);

    void open(const QString& query = {});

Q_SIGNALS:
    void lineChosen(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Command {
        QString title;  // with the menus that lead to it
        QPointer<QAction> action;
    };

    void collect(const QList<QAction*>& actions, const QString& path);
    void filter();
    void dismiss();
    void choose();

    QMenuBar* menus_;
    QLineEdit* query_;
    QTreeWidget* list_;
    std::vector<Command> commands_;
    QPointer<QWidget> focusBefore_;
};

}  // namespace warpglass::views
