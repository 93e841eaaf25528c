// A dock's title bar. Where docks share a place, it holds the tabs of them all.
#pragma once

#include <QWidget>

#include <vector>

class QDockWidget;
class QLabel;
class QTabBar;

namespace warpglass::views {

// Brings a dock before those that share its place.
void bringToFront(QDockWidget* dock);

class DockTitle : public QWidget {
public:
    DockTitle(QDockWidget* dock, const QString& iconName);

    void addButton(QWidget* button);
    void showTabs(const std::vector<QDockWidget*>& group);  // which includes its own dock

private:
    void turnTo(int tab);

    QDockWidget* dock_;
    QWidget* heading_;
    QTabBar* tabs_;
    std::vector<QDockWidget*> group_;
};

}  // namespace warpglass::views
