// The window's toolbar. Where it lacks room, its buttons give up their words, from the right, so that none is
// hidden.
#pragma once

#include <QToolBar>

namespace warpglass::views {

class ToolBar : public QToolBar {
public:
    explicit ToolBar(const QString& title);

    // Null puts it at the end.
    void addButton(QAction* action, bool hasWords, QAction* before = nullptr);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QList<QAction*> worded_;
};

}  // namespace warpglass::views
