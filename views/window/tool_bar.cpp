#include "views/window/tool_bar.h"

#include <QToolButton>

namespace warpglass::views {

ToolBar::ToolBar(const QString& title) : QToolBar(title) {
    setObjectName("toolbar");
    setMovable(false);
    setContentsMargins(4, 0, 4, 3);
}

void ToolBar::addButton(QAction* action, bool hasWords, QAction* before) {
    insertAction(before, action);
    widgetForAction(action)->setAccessibleName(action->iconText());
    if (hasWords) {
        worded_ << action;
    }
}

void ToolBar::resizeEvent(QResizeEvent* event) {
    QToolBar::resizeEvent(event);
    QList<QToolButton*> buttons;
    for (QAction* action : actions()) {
        if (auto* button = qobject_cast<QToolButton*>(widgetForAction(action)); worded_.contains(action)) {
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            buttons << button;
        }
    }
    while (!buttons.isEmpty() && sizeHint().width() > width()) {
        buttons.takeLast()->setToolButtonStyle(Qt::ToolButtonIconOnly);
    }
}

}  // namespace warpglass::views
